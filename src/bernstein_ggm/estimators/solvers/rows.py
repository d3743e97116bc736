"""Sums and products of rows. Lengths are rounded up to whole lines, so rows are zero-padded."""

from typing import Any

from bernstein_ggm.core.jit import subroutine
from bernstein_ggm.estimators.solvers.simd import (
    Pointer,
    lanes,
    load,
    load_lines,
    offset,
    store,
    total,
    zero_lines,
)


@subroutine
def dot(left: Pointer, right: Pointer, length: int) -> float:
    sums = load(left, 0) * load(right, 0)
    at = lanes(left)
    while at < length:
        sums += load(left, at) * load(right, at)
        at += lanes(left)
    return total(sums)


@subroutine
def four_dots(
    out: Pointer, table: Pointer, stride: int, rows: Pointer, vector: Pointer, length: int
) -> None:
    """out[t] = the product of the vector with row rows[t] of the table, for t < 4."""
    first = second = third = fourth = zero_lines(table, 1)
    at = 0
    while at < length:
        line = load(vector, at)
        first += line * load(table, rows[0] * stride + at)
        second += line * load(table, rows[1] * stride + at)
        third += line * load(table, rows[2] * stride + at)
        fourth += line * load(table, rows[3] * stride + at)
        at += lanes(table)
    out[0], out[1], out[2], out[3] = total(first), total(second), total(third), total(fourth)


@subroutine
def add_multiple(out: Pointer, factor: float, row: Pointer, length: int) -> None:
    """out += factor * row."""
    at = 0
    while at < length:
        store(out, at, load(out, at) + factor * load(row, at))
        at += lanes(out)


@subroutine
def combined_lines(
    table: Pointer, stride: int, rows: Pointer, weights: Pointer, count: int, lines: int
) -> Any:
    """The first lines of the weighted sum of `count` rows. `lines` must be a constant."""
    sums = zero_lines(table, lines)
    t = 0
    while t < count:
        sums += weights[t] * load_lines(table, rows[t] * stride, lines)
        t += 1
    return sums


@subroutine
def combine(
    out: Pointer,
    table: Pointer,
    stride: int,
    rows: Pointer,
    weights: Pointer,
    count: int,
    length: int,
) -> None:
    """out = the sum over t < count of weights[t] times row rows[t] of the table."""
    at, line = 0, lanes(table)
    while length - at > 3 * line:
        store(out, at, combined_lines(offset(table, at), stride, rows, weights, count, 4))
        at += 4 * line
    if length - at > line:
        store(out, at, combined_lines(offset(table, at), stride, rows, weights, count, 2))
        at += 2 * line
    if length > at:
        store(out, at, combined_lines(offset(table, at), stride, rows, weights, count, 1))
