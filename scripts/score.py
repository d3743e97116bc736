"""Entry point of the rule `score`."""

from bernstein_ggm.study.job import run_stage
from bernstein_ggm.study.stages.score import score

run_stage(score)
