"""Numbers and names as the reports write them."""

import math
from collections.abc import Iterable

import pandas as pd

NAMES = {
    "none": "No operator",
    "bernstein": "Bernstein",
    "szasz": "Szász",
    "bbh": "BBH",
    "mkz": "MKZ",
    "rescale": "Rescaling",
}
MEASURES = {
    "f": "F",
    "precision": "Precision",
    "aupr": "Area under the precision-recall curve",
    "f_equal_edges": "F at equal edge counts",
}


def name(label: str) -> str:
    return NAMES.get(label, label)


def number(value: float, digits: int = 3) -> str:
    return "–" if math.isnan(value) else f"{value:.{digits}f}"


def signed(value: float, digits: int = 3) -> str:
    return "–" if math.isnan(value) else f"{value:+z.{digits}f}".replace("-", "−")


def listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def span(values: pd.Series) -> str:
    low, high = number(values.min()), number(values.max())
    return low if low == high else f"{low} to {high}"


def tally(verdicts: pd.Series, subject: str) -> str:
    helps, harms, unclear = ((verdicts == v).sum() for v in ("helps", "harms", "no clear effect"))
    return (
        f"{subject} helps in {helps} of {len(verdicts)} comparisons, harms in {harms} and has no "
        f"clear effect in {unclear}"
    )
