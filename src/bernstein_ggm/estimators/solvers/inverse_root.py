"""The inverse of a growing and shrinking positive definite matrix, as RᵀR with R lower triangular.

This form loses half as many digits as the inverse itself, and a new variable only adds a row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.jit import subroutine
from bernstein_ggm.estimators.solvers.rows import combined_lines, four_dots
from bernstein_ggm.estimators.solvers.simd import (
    Pointer,
    buffer,
    load,
    offset,
    padded,
    store,
    where,
)


class InverseRoot(NamedTuple):
    """The caller keeps track of the size."""

    entries: Floats  # the rows of R, each padded to pairs of lines and followed by a line of zeros
    starts: NDArray[np.int64]
    scratch: Floats
    columns: Floats  # 0, 1, 2...

    @classmethod
    def empty(cls, capacity: int) -> "InverseRoot":
        length = padded(capacity + 1, 16)
        spans = np.arange(padded(capacity, 4)) // 16 * 16 + 24
        ends = spans.cumsum()
        columns = np.arange(length, dtype=np.float64)
        return cls(buffer(1, int(ends[-1])), ends - spans, buffer(1, length), columns)


@subroutine
def solve(root: InverseRoot, size: int, vector: Pointer, out: Pointer) -> float:
    """Set out = inverse · vector, zero-padded, and return vector · out."""
    half = root.scratch
    for t in range(0, size, 4):
        four_dots(offset(half, t), root.entries, 1, offset(root.starts, t), vector, t + 4)
    for at in range(0, size, 16):
        table, rows = offset(root.entries, at), offset(root.starts, at)
        store(out, at, combined_lines(table, 1, rows, offset(half, at), size - at, 2))
    square = 0.0
    for t in range(size):
        square += half[t] * half[t]
    return square


@subroutine
def append(root: InverseRoot, size: int, solved: Pointer, pivot: float) -> None:
    """Add a variable, given `solve` of its column and the Schur complement that remains."""
    row, scale = offset(root.entries, root.starts[size]), 1 / np.sqrt(pivot)
    for at in range(0, size, 8):
        store(row, at, -scale * load(solved, at))
    row[size] = scale


@subroutine
def remove(root: InverseRoot, size: int, gone: int) -> None:
    """Remove a variable: Givens rotations collect its column in one row, which is discarded."""
    discarded, row = root.scratch, offset(root.entries, root.starts[gone])
    collected = row[gone]
    squares = collected * collected
    for at in range(0, size, 8):
        store(discarded, at, where(load(root.columns, at) < gone, load(row, at), 0.0))
    for t in range(gone + 1, size):
        above, row = row, offset(root.entries, root.starts[t])
        squares += row[gone] * row[gone]
        length = np.sqrt(squares)
        cosine, sine, collected = collected / length, row[gone] / length, length
        for at in range(0, t, 8):
            closed_up = where(load(root.columns, at) < gone, load(row, at), load(row, at + 1))
            carried = load(discarded, at)
            store(above, at, cosine * closed_up - sine * carried)
            store(discarded, at, cosine * carried + sine * closed_up)
