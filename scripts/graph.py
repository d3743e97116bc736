"""Entry point of the rule `graph`."""

from bernstein_ggm.study.job import run_stage
from bernstein_ggm.study.stages.graph import graph

run_stage(graph)
