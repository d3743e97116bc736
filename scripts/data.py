"""Entry point of the rule `data`."""

from bernstein_ggm.study.job import run_stage
from bernstein_ggm.study.stages.data import data

run_stage(data)
