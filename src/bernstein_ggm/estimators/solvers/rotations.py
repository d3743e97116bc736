"""The largest product of two columns, minimised over cyclic shifts of the rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.jit import kernel, subroutine
from bernstein_ggm.estimators.solvers.products import Products, Screen, exceeding
from bernstein_ggm.estimators.solvers.rows import dot
from bernstein_ggm.estimators.solvers.simd import Pointer, buffer, offset, pointers
from bernstein_ggm.estimators.solvers.threads import map_threads

_PRODUCTS_PER_THREAD = 10_000_000  # less work than this does not repay starting a thread


class _Search(NamedTuple):
    lower_only: bool
    shifts: NDArray[np.int64]
    order: NDArray[np.int64]  # the columns, by falling reach
    reach: Floats  # in that order: a bound on the column's products
    largest: Floats  # per thread and shift, so far
    position: NDArray[np.int64]  # per thread and shift: the next place in `order`


def smallest_maximum(
    values: Floats, shifts: Indices, *, lower_only: bool, threads: int = 1
) -> float:
    """The minimum over shifts r of the largest |Σ_i values[i + r, j] values[i, k]|.

    The maximum runs over k < j, or over all k ≠ j. Values lie between -1 and 1. Only the shift
    with the lowest maximum so far is searched further, so most are given up early.
    """
    products = Products.of_factor(values)
    lengths = np.sqrt(np.einsum("ij,ij->j", values, values))
    reach = lengths * (np.maximum.accumulate(lengths) if lower_only else lengths.max())
    order = np.argsort(-reach)
    threads = max(1, min(threads, values.size * products.p // _PRODUCTS_PER_THREAD))
    largest = np.zeros((threads, len(shifts)))
    position = np.arange(threads).repeat(len(shifts)).reshape(largest.shape)
    search = _Search(lower_only, shifts.astype(np.int64), order, reach[order], largest, position)

    def advance(thread: int) -> None:
        _advance(products, search, Screen.of(products), buffer(1, products.stride), thread)

    while True:  # a thread can stop at a shift that another then rules out
        map_threads(advance, range(threads), threads)
        maxima = largest.max(axis=0)
        if position[:, maxima.argmin()].min() >= products.p:
            return float(maxima.min())


@kernel
def _advance(
    products: Products, search: _Search, screen: Screen, shifted: Floats, thread: int
) -> None:
    """Search this thread's share of the columns until it has finished the leading shift."""
    threads, shifts = search.largest.shape
    table, state, scratch = pointers(products), pointers(search), pointers(screen)
    while True:
        leader, lowest = 0, np.inf
        for shift in range(shifts):
            largest = 0.0
            for other in range(threads):
                largest = max(largest, state.largest[other * shifts + shift])
            if largest < lowest:
                leader, lowest = shift, largest
        slot = thread * shifts + leader
        place = state.position[slot]
        if place >= table.p or state.reach[place] <= lowest:
            state.position[slot] = table.p
            return
        column = state.order[place]
        _shift(table, column, state.shifts[leader], pointers(shifted))
        among = column if state.lower_only else table.p
        state.largest[slot] = _raised(table, scratch, pointers(shifted), column, among, lowest)
        state.position[slot] = place + threads


@subroutine
def _shift(products: Products, column: int, shift: int, out: Pointer) -> None:
    values, rest = offset(products.exact, column * products.stride), products.rank - shift
    for row in range(products.rank):
        out[row] = values[row + shift if row < rest else row - rest]


@subroutine
def _raised(
    products: Products, screen: Screen, shifted: Pointer, column: int, among: int, largest: float
) -> float:
    """The larger of `largest` and the shifted column's products with the first others."""
    rows = screen.in_order
    for at in range(
        exceeding(products.rough, screen, rows, shifted, products.rank, largest, among)
    ):
        other = screen.found[at]
        if other != column and other < among:
            row = offset(products.exact, other * products.stride)
            largest = max(largest, abs(dot(shifted, row, products.rank)))
    return largest
