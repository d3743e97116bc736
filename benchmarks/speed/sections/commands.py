"""Whole commands on simulated tables, by the clock, with imports and the default estimator on two
threads. The last rows time the readers and the report alone, on one thread.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed.measure import Row, Settings, duration, timed
from benchmarks.speed.processes import bernstein_ggm
from bernstein_ggm import simulate
from bernstein_ggm.analysis.job import TableJob
from bernstein_ggm.analysis.run import analyse, write_results
from bernstein_ggm.io.expression import read_table

# n, p and the limit in seconds
TABLES = [(20, 500, 5.0), (50, 20_000, 900.0)]
HELP_LIMIT, DRY_LIMIT = 0.3, 10.0


def run(settings: Settings) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fastest = min(bernstein_ggm("--help", folder=folder) for _ in range(5))
        yield {"Work": "`--help`", "Time (limit)": _limited(fastest.wall, HELP_LIMIT)}
        dry = bernstein_ggm("run", "--dry-run", "--config", "replicates=1000", folder=folder)
        yield {"Work": "Dry run of the full study", "Time (limit)": _limited(dry.wall, DRY_LIMIT)}
        infer = ["infer", "table.csv", "--genes-in", "rows", "--out", "out", "--threads", 2]
        _table(20, 50, settings.seed).to_csv(folder / "table.csv")
        bernstein_ggm(*infer, folder=folder)  # compiles
        for n, p, limit in TABLES[: 1 if settings.quick else None]:
            _table(n, p, settings.seed).to_csv(folder / "table.csv")
            used = bernstein_ggm(*infer, folder=folder)
            yield {
                "Work": f"`infer`, {n} × {p:,}",
                "Time (limit)": _limited(used.wall, limit),
                "Memory": f"{used.megabytes:,.0f} MB",
            }
        yield from _parts(folder, 600 if settings.quick else 60_000, settings.seed)


def _parts(folder: Path, genes: int, seed: int) -> Iterator[Row]:
    job = TableJob(folder / "table.csv", genes_in="rows", estimator="mb")
    analysis = analyse(job, folder / "out", threads=1, progress=False)
    seconds, _ = timed(partial(write_results, analysis, folder / "out"))
    yield {
        "Work": f"Report and files, {analysis.data.p:,} genes",
        "Time (limit)": duration(seconds),
    }
    for rows in (genes // 10, genes):
        counts = np.random.default_rng(seed).poisson(200, (rows, 24))
        table = pd.DataFrame(counts).add_prefix("sample").add_prefix("gene", axis=0)
        for name in ("counts.csv", "counts.csv.gz", "counts.xlsx"):
            (table.to_excel if name.endswith("xlsx") else table.to_csv)(folder / name)
            seconds, _ = timed(partial(read_table, folder / name))
            yield {"Work": f"Reading {name}, {rows:,} × 24", "Time (limit)": duration(seconds)}


def _table(n: int, p: int, seed: int) -> pd.DataFrame:
    values = simulate("hub", p, n, seed=seed).data.T.round(4)
    return pd.DataFrame(values).add_prefix("sample").add_prefix("gene", axis=0)


def _limited(seconds: float, limit: float) -> str:
    return f"{duration(seconds)} ({duration(limit)}{'' if seconds <= limit else ', **missed**'})"
