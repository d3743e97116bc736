"""Entry point of the rule `aggregate`."""

from bernstein_ggm.study.aggregate import aggregate
from bernstein_ggm.study.job import run_final

run_final(aggregate)
