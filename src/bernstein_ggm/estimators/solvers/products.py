"""Inner products of variables: all at once in single precision, then exactly where it matters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.jit import subroutine
from bernstein_ggm.estimators.solvers.rows import combined_lines, dot
from bernstein_ggm.estimators.solvers.simd import (
    Pointer,
    bits,
    buffer,
    load_lines,
    lowest_bit,
    offset,
    padded,
    store,
)

TILE = 64  # variables that are screened together: four lines of single precision
_ROUNDING = 2.0**-24


class Products(NamedTuple):
    """Either a correlation matrix or a factor of it, with entries from -1 to 1."""

    p: int
    rank: int  # the factor's number of rows; 0 for a matrix
    exact: Floats  # one row per variable
    stride: int
    rough: NDArray[np.float32]  # one column per variable
    row_step: int
    tile_step: int

    @classmethod
    def of_matrix(cls, matrix: Floats) -> "Products":
        p = len(matrix)
        rough = buffer(p, padded(p, TILE), np.float32)
        rough[:, :p] = matrix
        return cls(p, 0, np.ascontiguousarray(matrix), p, rough, rough.shape[1], TILE)

    @classmethod
    def of_factor(cls, factor: Floats) -> "Products":
        """The rough copy is stored tile by tile, so that a screen reads it front to back."""
        rank, p = factor.shape
        tiles = padded(p, TILE) // TILE
        exact = buffer(tiles * TILE, padded(rank, 8))
        exact[:p, :rank] = factor.T
        rough = buffer(tiles, rank * TILE, np.float32)
        by_tile = exact[:, :rank].reshape(tiles, TILE, rank).transpose(0, 2, 1)
        rough.reshape(tiles, rank, TILE)[:] = by_tile
        return cls(p, rank, exact, exact.shape[1], rough, TILE, rank * TILE)


class Screen(NamedTuple):
    """The input and output of `exceeding`."""

    weights: NDArray[np.float32]  # of the rough rows
    scale: NDArray[np.float32]  # per variable, from 0 to 1
    sizes: NDArray[np.float32]  # per variable found: |weighted sum| * scale
    found: NDArray[np.int64]
    in_order: NDArray[np.int64]  # 0, 1, 2...: the rows of a factor

    @classmethod
    def of(cls, products: Products) -> "Screen":
        length = padded(max(products.p, products.rank), TILE)
        weights, scale, sizes = buffer(3, length, np.float32)
        scale[: products.p] = 1
        return cls(weights, scale, sizes, np.empty(length, np.int64), np.arange(length))


@subroutine
def exact_products(
    products: Products, variable: int, others: Pointer, count: int, out: Pointer
) -> None:
    """out[t] = the product of the variable with others[t]."""
    own = offset(products.exact, variable * products.stride)
    if products.rank:
        for t in range(count):
            out[t] = dot(own, offset(products.exact, others[t] * products.stride), products.rank)
    else:
        for t in range(count):
            out[t] = own[others[t]]


@subroutine
def exceeding(
    products: Products,
    screen: Screen,
    rows: Pointer,
    weights: Pointer,
    count: int,
    bound: float,
    among: int,
) -> int:
    """List the variables whose scaled |weighted sum of rows| may exceed the bound; count them.

    Rounding never hides one. The search covers the first `among` variables, in whole tiles.
    """
    weight = 0.0
    for t in range(count):
        screen.weights[t] = weights[t]
        weight += abs(weights[t])
    safe_bound = max(bound - (count + 4) * _ROUNDING * weight, 0.0)
    found, at, tile = 0, 0, products.rough
    while at < among:
        sums = combined_lines(tile, products.row_step, rows, screen.weights, count, 4)
        sizes = abs(sums) * load_lines(screen.scale, at, 4)
        over = bits(sizes > safe_bound)
        if over:
            store(screen.sizes, at, sizes)
        while over:
            screen.found[found] = at + lowest_bit(over)
            found += 1
            over &= over - 1
        at, tile = at + TILE, offset(tile, products.tile_step)
    return found
