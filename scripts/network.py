"""Entry point of the rule `network`. Arguments: ORDER_FILE THREADS."""

import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from bernstein_ggm.analysis.job import TableJob
from bernstein_ggm.analysis.run import run_job
from bernstein_ggm.study.job import run_final


def network(folder: str, job: dict[str, Any]) -> None:
    table_job = TypeAdapter(TableJob).validate_python(job)
    run_job(table_job, Path(folder), threads=int(sys.argv[2]), progress=False)


run_final(network)
