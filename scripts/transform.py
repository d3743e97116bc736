"""Entry point of the rule `transform`."""

from bernstein_ggm.study.job import run_stage
from bernstein_ggm.study.stages.transform import transform

run_stage(transform)
