"""Every variable's lasso along a path of penalties, and the edges that they select."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bernstein_ggm.core.arrays import Floats, Indices, Mask
from bernstein_ggm.core.correlation import DENSE_VARIABLES, Correlation
from bernstein_ggm.core.jit import kernel
from bernstein_ggm.estimators.solvers.active_set import SOLVED, Lasso, Solutions, solve_paths
from bernstein_ggm.estimators.solvers.products import Products
from bernstein_ggm.estimators.solvers.simd import pointers
from bernstein_ggm.estimators.solvers.threads import map_threads

# For some responses, a row each of numbers from 0 to 1 that divide the variables' penalties.
Leniencies = Callable[[slice], Floats]

_BLOCK = 128  # responses per task; fixed, so that threads cannot change the rounding
_FIRST_CAPACITY = 256  # active variables; doubled when it runs out

# A rough matrix is too coarse for paths that end lower, and not repaid by those that end higher.
_ROUGH_MATRIX_PENALTIES = (0.02, 0.5)


class Coefficients(NamedTuple):
    """Sparse rows: response j at penalty l has counts[j, l] entries from starts[j, l] on."""

    starts: NDArray[np.int64]
    counts: NDArray[np.int64]
    variables: NDArray[np.int32]
    values: Floats

    def entries(self, step: int, responses: slice) -> tuple[Indices, Indices, Floats]:
        """The place among these responses, the variable and the value of each coefficient."""
        starts, counts = self.starts[responses, step], self.counts[responses, step]
        rows = np.arange(len(counts)).repeat(counts)
        at = np.arange(len(rows)) + (starts + counts - counts.cumsum())[rows]
        return rows, self.variables[at], self.values[at]

    def edges(self, step: int, *, mutual: bool) -> tuple[Indices, Indices, Floats]:
        """Source, target and weight of the pairs that either end selects, or both if `mutual`.

        The weight is the larger of the two coefficients in size, or the smaller if `mutual`.
        """
        room = int(self.counts[:, step].sum()) + 1
        ends, weight = np.empty((2, room), np.int32), np.empty(room)
        scratch = np.zeros((2, len(self.counts) + 1), np.int64)
        count = _pair_up(self, step, mutual, ends[0], ends[1], weight, scratch[0], scratch[1])
        return ends[0, :count], ends[1, :count], weight[:count]


def regress_all(
    correlation: Correlation,
    penalties: Floats,
    *,
    ridge: float = 0.0,
    leniencies: Leniencies | None = None,
    threads: int = 1,
) -> tuple[Coefficients, Mask]:
    """The coefficients at falling penalties, and whether all lassos converged at each."""
    rank, p = correlation.factor.shape
    products = _products(correlation, penalties)
    max_size = p - 1 if ridge else max(1, min(rank, p - 1))
    penalties = np.array(penalties, dtype=np.float64)

    def solve_block(first: int) -> Solutions:
        block = slice(first, min(first + _BLOCK, p))
        leniency = leniencies(block) if leniencies else np.ones((1, p))
        counts, status = np.empty((2, block.stop - first, len(penalties)), np.int64)
        capacity = min(max_size, _FIRST_CAPACITY)
        while True:
            room = counts.size * min(capacity, p)
            out = Solutions(counts, status, np.empty(room, np.int32), np.empty(room))
            lasso = Lasso.of(products, float(ridge), max_size, min(capacity, max_size))
            used = solve_paths(lasso, first, penalties, leniency, out)
            if used >= 0:
                return Solutions(
                    counts, status, out.variables[:used].copy(), out.values[:used].copy()
                )
            capacity *= 2

    blocks = map_threads(solve_block, range(0, p, _BLOCK), threads)
    counts, status, variables, values = map(np.concatenate, zip(*blocks, strict=True))
    starts = counts.cumsum().reshape(counts.shape) - counts
    return Coefficients(starts, counts, variables, values), (status == SOLVED).all(axis=0)


def _products(correlation: Correlation, penalties: Floats) -> Products:
    if not correlation.is_thin:
        return Products.of_matrix(correlation.matrix)
    lowest, highest = _ROUGH_MATRIX_PENALTIES
    repaid = lowest <= penalties[-1] <= highest and correlation.factor.shape[1] <= DENSE_VARIABLES
    return Products.of_factor(correlation.factor, rough_matrix=repaid)


@kernel
def _pair_up(
    coefficients: Coefficients,
    step: int,
    mutual: bool,
    sources: NDArray[np.int32],
    targets: NDArray[np.int32],
    weights: Floats,
    bucket_ends: NDArray[np.int64],
    places: NDArray[np.int64],
) -> int:
    """Sort the coefficients by their lower end, merge the pairs in place and count the edges."""
    p, steps = coefficients.counts.shape
    rows, source, target = pointers(coefficients), pointers(sources), pointers(targets)
    weight, end, place = pointers(weights), pointers(bucket_ends), pointers(places)
    for node in range(p):
        start = rows.starts[node * steps + step]
        for at in range(start, start + rows.counts[node * steps + step]):
            end[min(node, rows.variables[at]) + 1] += 1
    for node in range(p):
        end[node + 1] += end[node]
    for node in range(p):
        start = rows.starts[node * steps + step]
        for at in range(start, start + rows.counts[node * steps + step]):
            low, high = min(node, rows.variables[at]), max(node, rows.variables[at])
            target[end[low]], weight[end[low]] = high, rows.values[at]
            end[low] += 1
    count = start = 0
    for node in range(p):
        for at in range(start, end[node]):
            place[target[at]] = at  # the later of a pair
        for at in range(start, end[node]):
            later = place[target[at]]
            own, other = weight[at], weight[later]
            weight[later] = own if (abs(own) > abs(other)) != mutual else other
            source[count], target[count], weight[count] = node, target[at], weight[later]
            count += (later != at) == mutual
        start = end[node]
    return count
