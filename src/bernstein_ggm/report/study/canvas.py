"""Drawing a figure that a page carries inside it."""

import base64
import io
from collections.abc import Iterable
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

from bernstein_ggm.study import BASELINE

# Okabe and Ito's colours, which colour-blind readers can tell apart
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900")
INK, GREY, RIGHT, WRONG = "#1c2430", "#8a93a1", "#0072b2", "#d55e00"

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "bernstein-ggm",
    "text.parse_math": False,  # users' names stay text
}


class Picture(NamedTuple):
    source: str
    caption: str


def styled() -> Any:
    return mpl.rc_context(STYLE)


def panels(rows: int, columns: int, height: float = 2.6, **sharing: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(max(4.5, min(10, 3.3 * columns)), height * rows), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def colours(labels: Iterable[str]) -> dict[str, str]:
    others = [label for label in labels if label != BASELINE]
    return {BASELINE: INK} | {label: PALETTE[k % len(PALETTE)] for k, label in enumerate(others)}


def picture(figure: Figure, caption: str, legend: bool = True) -> Picture:
    """The legend lists the labelled lines of all panels once."""
    lines = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if legend and lines:
        columns = min(len(lines), int(figure.get_figwidth() / 1.2))
        figure.legend(lines.values(), lines, loc="outside lower center", ncols=columns)
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return Picture(
        f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}", caption
    )
