"""Inner products of variables: all at once in 16-bit integers, then exactly where it matters."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.jit import subroutine
from bernstein_ggm.estimators.solvers.rows import four_dots
from bernstein_ggm.estimators.solvers.simd import (
    Pointer,
    bits,
    buffer,
    high_product,
    load_lines,
    lowest_bit,
    offset,
    padded,
    store,
    zero_lines,
)

FULL_SCALE = 2**15 - 1
_MAGNIFICATION = FULL_SCALE - 1.0  # leaves room for a correlation that rounds above 1
_TWIN_GAP = 1e-12
_TILE = 64  # variables that are screened together: two lines


class Rough(NamedTuple):
    """A correlation matrix or a factor in 16-bit integers, with one column per variable."""

    table: NDArray[np.int16]
    rank: int  # the factor's number of rows; 0 for a matrix
    row_step: int
    tile_step: int
    magnification: float
    longest: float  # the length of the factor's longest column

    @classmethod
    def of_matrix(cls, p: int, magnified_rows: Callable[[slice], NDArray[Any]]) -> "Rough":
        table = buffer(p, padded(p, _TILE), np.int16)
        for first in range(0, p, _TILE):
            rows = slice(first, first + _TILE)
            table[rows, :p] = magnified_rows(rows)
        return cls(table, 0, table.shape[1], _TILE, _MAGNIFICATION, 0.0)

    @classmethod
    def of_factor(cls, factor: Floats) -> "Rough":
        """Stored tile by tile, so that a screen reads it front to back."""
        rank, p = factor.shape
        magnification = _MAGNIFICATION / (float(np.abs(factor).max()) or 1.0)
        longest = float(np.einsum("ij,ij->j", factor, factor).max()) ** 0.5
        rounded = np.zeros((rank, padded(p, _TILE)), np.int16)
        rounded[:, :p] = factor * magnification
        by_tile = rounded.reshape(rank, -1, _TILE).transpose(1, 0, 2)
        table = buffer(len(by_tile), rank * _TILE, np.int16)
        table.reshape(by_tile.shape)[:] = by_tile
        return cls(table, rank, _TILE, rank * _TILE, magnification, longest)


class Products(NamedTuple):
    """A correlation matrix or a factor, with a rough copy for screening."""

    p: int
    rank: int  # the factor's number of rows; 0 for a matrix
    exact: Floats  # one row per variable
    stride: int
    rough: Rough

    @classmethod
    def of_matrix(cls, matrix: Floats) -> "Products":
        p = len(matrix)
        rough = Rough.of_matrix(p, lambda rows: _MAGNIFICATION * matrix[rows])
        return cls(p, 0, np.ascontiguousarray(matrix), p, rough)

    @classmethod
    def of_factor(cls, factor: Floats, *, rough_matrix: bool = False) -> "Products":
        """A rough matrix, for columns of unit length, halves a screen but is less precise."""
        rank, p = factor.shape
        exact = buffer(p, padded(rank, 8))
        exact[:, :rank] = factor.T
        if rough_matrix:
            single = (factor * _MAGNIFICATION**0.5).astype(np.float32)
            rough = Rough.of_matrix(p, lambda rows: single[:, rows].T @ single)
        else:
            rough = Rough.of_factor(factor)
        return cls(p, rank, exact, exact.shape[1], rough)


class Screen(NamedTuple):
    """The input and output of `exceeding`."""

    weights: NDArray[np.int16]  # of the rough rows
    scale: NDArray[np.int16]  # per variable, up to FULL_SCALE; 0 excludes it
    sizes: NDArray[np.int16]  # per variable found, in proportion to |weighted sum| * scale
    found: NDArray[np.int64]
    in_order: NDArray[np.int64]  # 0, 1, 2...: the rows of a factor

    @classmethod
    def of(cls, products: Products) -> "Screen":
        length = padded(max(products.p, products.rank) + 1, _TILE)
        weights, scale, sizes = buffer(3, length, np.int16)
        scale[: products.p] = FULL_SCALE
        return cls(weights, scale, sizes, np.empty(length, np.int64), np.arange(length))


@subroutine
def exact_products(
    products: Products, variable: int, others: Pointer, count: int, out: Pointer
) -> None:
    """out[t] = the product of the variable with others[t]; up to three more may be written."""
    own = offset(products.exact, variable * products.stride)
    if products.rank:
        for t in range(0, count, 4):
            rows = offset(others, t)
            four_dots(offset(out, t), products.exact, products.stride, rows, own, products.rank)
    else:
        for t in range(count):
            out[t] = own[others[t]]


@subroutine
def are_twins(products: Products, one: int, other: int, product: float) -> bool:
    """Whether two variables are equal up to sign. A product of ±1 shows that to 8 digits only."""
    if abs(product) < 1 - _TWIN_GAP:
        return False
    left = offset(products.exact, one * products.stride)
    right, gap = offset(products.exact, other * products.stride), 0.0
    for at in range(products.stride):
        gap = max(gap, abs(left[at] - product * right[at]))
    return gap < _TWIN_GAP


@subroutine
def exceeding(
    rough: Rough,
    screen: Screen,
    rows: Pointer,
    weights: Pointer,
    count: int,
    bound: float,
    among: int,
) -> int:
    """List the variables whose scaled |weighted sum of rows| may exceed the bound; count them.

    Rounding never hides one. The search covers the first `among` variables, in whole tiles.
    With a matrix, some weight must be at least 1 in size and no sum that counts may exceed 1.
    """
    rough_bound = _round_weights(rough, screen, weights, count, bound)
    found, at, tile = 0, 0, rough.table
    while at < among:
        sums, t = zero_lines(tile, 2) + count // 2, 0  # each product is rounded down
        while t < count:
            row = load_lines(tile, rows[t] * rough.row_step, 2)
            sums += high_product(row, screen.weights[t])
            t += 1
        sizes = high_product(abs(sums), load_lines(screen.scale, at, 2))
        over = bits(sizes > rough_bound)
        store(screen.sizes, at, sizes)
        while over:
            screen.found[found] = variable = at + lowest_bit(over)
            found += screen.scale[variable] > 0
            over &= over - 1
        at, tile = at + _TILE, offset(tile, rough.tile_step)
    return found


@subroutine
def _round_weights(rough: Rough, screen: Screen, weights: Pointer, count: int, bound: float) -> int:
    """Make the weights as large as 16 bits allow. Returns the bound, less all possible error."""
    heaviest, squares = 1e-300, 0.0
    for t in range(count):
        heaviest = max(heaviest, abs(weights[t]))
        squares += weights[t] * weights[t]
    per_weight = rough.magnification / 2**16
    largest_sum = np.sqrt(squares) * rough.longest * per_weight
    gain = 1 / max(heaviest / FULL_SCALE, largest_sum / max(FULL_SCALE - 2 * count - 4, 1))
    for t in range(count):
        screen.weights[t] = np.rint(gain * weights[t])
    # Rounding costs up to 1/2 per product and 1/4 per weight; the table is off by under 1.1.
    error = 0.75 * count + 1.1 * gain * np.sqrt(count * squares) / 2**16 + 2
    return int(min(max((bound * gain * per_weight - error) / 2 - 2, -1.0), FULL_SCALE))
