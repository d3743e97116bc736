"""Entry point of the rules that are named after a scenario or a study."""

from bernstein_ggm.report.study import write_report
from bernstein_ggm.study.job import run_final

run_final(write_report)
