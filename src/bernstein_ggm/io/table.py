"""A table as its file or DataFrame has it, before anything is known about genes and samples."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bernstein_ggm.core.arrays import Floats, Mask
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.io.numbers import NumberFormat, is_missing

GenesIn = Literal["rows", "columns"]
Columns = dict[str, list[str]]  # cells of text, by the title of their column


@dataclass(eq=False)
class Table:
    """The cells below a header. Names and annotation are still among the columns."""

    header: list[Hashable]
    values: Floats  # NaN where a cell is missing or text
    text: dict[int, NDArray[np.object_]]  # by column: cells as written, or None for a number
    is_text: Mask  # neither a number nor a missing value
    row_names: Sequence[Hashable]  # row numbers, unless `named`
    named: bool = False
    corner: str = ""  # the title of the row names
    format: str = "table"
    genes_in: GenesIn | None = None  # if the format settles it
    annotation: Sequence[int] = ()  # columns that the format declares to be no data
    skipped: list[str] = field(default_factory=list)  # lines above the header
    about_rows: Columns = field(default_factory=dict)  # annotation that is stored apart
    about_columns: Columns = field(default_factory=dict)

    def written(self, row: int, column: int) -> str:
        """A cell as text."""
        if column in self.text and self.text[column][row] is not None:
            return self.text[column][row]
        value = float(self.values[row, column])
        return "" if value != value else repr(value).removesuffix(".0")

    def column(self, column: int) -> list[str]:
        if column in self.text and None not in (cells := self.text[column].tolist()):
            return cells
        return [self.written(row, column) for row in range(len(self.values))]

    def row(self, row: int) -> list[str]:
        return [self.written(row, column) for column in range(len(self.header))]

    @classmethod
    def of(cls, data: Any) -> "Table":
        """From a DataFrame or an array."""
        if isinstance(data, Table):
            return data
        import pandas as pd

        if not isinstance(data, pd.DataFrame) and np.ndim(data) != 2:
            raise InputError(f"Expected a DataFrame or a matrix, not {type(data).__name__}.")
        frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(np.asarray(data))
        if frame.index.nlevels > 1:
            frame = frame.reset_index()
        numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], dtype=bool)
        values = np.full(frame.shape, np.nan)
        values[:, numeric] = frame.loc[:, numeric].to_numpy(np.float64, na_value=np.nan)
        cells = _as_text(frame.loc[:, ~numeric])
        number = NumberFormat.of(cell for column in cells for cell in column[:200])
        text, is_text = {}, np.zeros(frame.shape, dtype=bool)
        for column, written in zip(np.flatnonzero(~numeric).tolist(), cells, strict=True):
            values[:, column] = number.read_all(written)
            text[column] = np.array(written, dtype=object)
            is_text[:, column] = np.isnan(values[:, column]) & [not is_missing(c) for c in written]
        named = frame.index.name is not None or frame.index.dtype.kind not in "iu"
        corner = str(frame.index.name or "")
        return cls(list(frame.columns), values, text, is_text, list(frame.index), named, corner)


def text_columns(frame: Any) -> Columns:
    """The columns of a DataFrame, as text."""
    return dict(zip(map(str, frame.columns), _as_text(frame), strict=True))


def _as_text(frame: Any) -> list[list[str]]:
    cells = np.where(frame.isna().to_numpy(bool), "", frame.to_numpy(object))
    return [[str(cell).strip() for cell in column] for column in cells.T]
