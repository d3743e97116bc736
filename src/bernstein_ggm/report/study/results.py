"""A study's result tables, as the reports read them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from bernstein_ggm.study import BASELINE

PAPER_OPERATORS = ("bernstein", "szasz", "bbh", "mkz")
_TEXT = ("protocol", "scenario", "condition", "measure", "operator", "estimator", "selector")


@dataclass(frozen=True)
class Results:
    means: pd.DataFrame
    differences: pd.DataFrame
    verdicts: pd.DataFrame
    curves: pd.DataFrame
    provenance: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> "Results":
        means, differences, verdicts, curves = (
            pd.read_csv(
                folder / f"{name}.csv",
                dtype=dict.fromkeys(_TEXT, str),
                keep_default_na=False,
                na_values=[""],
            )
            for name in ("tables", "differences", "verdicts", "curves")
        )
        provenance = json.loads((folder / "provenance.json").read_text(encoding="utf-8"))
        return cls(means, differences, verdicts, curves, provenance)

    @property
    def cells(self) -> list[dict[str, Any]]:
        return self.provenance["cells"]

    @cached_property
    def steps(self) -> dict[str, list[str]]:
        """The methods behind each transform's label."""
        chains = {
            label: chain for cell in self.cells for label, chain in cell["transforms"].items()
        }
        return {label: [name for name, _ in chain] for label, chain in chains.items()}

    def using(self, *methods: str) -> list[str]:
        """The transforms that consist of these methods alone."""
        return [label for label, names in self.steps.items() if set(names) <= set(methods)]

    @property
    def candidates(self) -> list[str]:
        """The transforms that are neither the baseline nor a control."""
        controls = self.using(BASELINE, "rescale")
        return [label for label in self.steps if label not in controls]


def where(table: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    """The rows that have these values; a list stands for any of its values."""
    keep = pd.Series(True, index=table.index)
    for column, value in wanted.items():
        keep &= table[column].isin(value if isinstance(value, list) else [value])
    return table[keep]
