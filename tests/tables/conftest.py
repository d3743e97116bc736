from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pandas as pd
import pytest

from bernstein_ggm import simulate
from bernstein_ggm.cli import main


@dataclass
class Result:
    status: int
    error: str
    out: Path

    @property
    def table(self):
        assert self.status == 0, self.error
        names = {"source": str, "target": str}
        return pd.read_csv(self.out / "edges.csv", dtype=names, keep_default_na=False)

    @property
    def edges(self):
        return set(map(frozenset, zip(self.table.source, self.table.target, strict=True)))

    @property
    def report(self):
        assert self.status == 0, self.error
        return (self.out / "report.html").read_text(encoding="utf-8")

    def stopped(self, status, *named):
        """One short message that names the cause, and no output."""
        assert self.status == status, self.error
        assert self.error.count("\n") == 1 and len(self.error) < 500, self.error
        assert all(word in self.error for word in named), self.error
        return not self.out.exists()


@pytest.fixture
def frame():
    """30 samples in rows by 20 genes, with labels that prove no orientation."""
    values = 8 + simulate("hub", p=20, n=30, seed=3).data
    names = [f"{letter}x" for letter in "abcdefghijklmnopqrst"]
    return pd.DataFrame(values, [f"m{i}" for i in range(30)], names).round(4)


@pytest.fixture
def save(tmp_path):
    """Write a DataFrame, text or bytes to a new file."""
    numbers = count()

    def save(content, suffix=".csv"):
        path = tmp_path / f"input{next(numbers)}{suffix}"
        text = content.to_csv() if isinstance(content, pd.DataFrame) else content
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save


@pytest.fixture
def run(tmp_path, save, capsys):
    """`bernstein-ggm infer` on a file or its content; with the quick `mb` unless told otherwise."""
    numbers = count()

    def run(table, *options, genes_in="columns", estimator="mb", out=None):
        out = out or tmp_path / f"out{next(numbers)}"
        words = [table if isinstance(table, Path) else save(table), "--out", out, *options]
        words += ["--genes-in", genes_in] if genes_in else []
        words += ["--estimator", estimator] if estimator else []
        status = main(["infer", *map(str, words)])
        return Result(status, capsys.readouterr().err, out)

    return run


@pytest.fixture
def clean(run, frame):
    """The edges of the clean table."""
    edges = run(frame).edges
    assert len(edges) >= 10
    return edges
