"""Entry point of the rule `estimate`."""

from bernstein_ggm.study.job import run_stage
from bernstein_ggm.study.stages.estimate import estimate

run_stage(estimate)
