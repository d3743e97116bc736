"""One over-relaxed sweep of the graphical lasso over the columns of the covariance estimate."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.jit import kernel, subroutine
from bernstein_ggm.estimators.solvers.newton import SmallLasso, minimise
from bernstein_ggm.estimators.solvers.rows import combine
from bernstein_ggm.estimators.solvers.simd import (
    Pointer,
    bits,
    buffer,
    gather,
    lanes,
    largest,
    load,
    lowest_bit,
    offset,
    padded,
    pointers,
    store,
    total,
    where,
    zero_lines,
)

_MAX_ROUNDS = 100  # of widening a working set; one or two are usual
_GROWTH = 32  # variables that a round should add at most


class Columns(NamedTuple):
    """The state of the sweeps, in single or double precision. Rows are zero-padded."""

    penalty: float
    target: NDArray[Any]  # the correlations, with the penalty added to the diagonal
    covariance: NDArray[Any]  # the estimate; it stays within the penalty of the target
    beta: NDArray[Any]  # row j: variable j's regression on the others
    precision_diagonal: Floats
    members: NDArray[np.int32]  # the working set of the current column
    fitted: NDArray[Any]  # the current column as its regression would have it
    lasso: SmallLasso

    @classmethod
    def empty(cls, p: int, penalty: float, dtype: DTypeLike) -> "Columns":
        stride = padded(p, 16)
        stride += 16 * (stride % 64 == 0)  # or a column would fall on few cache sets
        target, covariance, beta = (buffer(p, stride, dtype) for _ in range(3))
        scratch = np.zeros(stride + 1, np.int32), buffer(1, stride, dtype)
        lasso = SmallLasso.empty(stride, dtype)
        return cls(penalty, target, covariance, beta, np.ones(p), *scratch, lasso)


@kernel
def sweep(columns: Columns, relaxation: float, tolerance: float) -> tuple[float, float]:
    """Update each column in turn, solving its lasso to the tolerance.

    Returns the root mean square change and an estimate from above of the error in the optimality
    conditions. Both are infinite if positive definiteness is lost. A column's change enters those
    conditions multiplied by the covariance and by the column's precision.
    """
    p, stride = columns.target.shape
    state, all_squares, worst = pointers(columns), 0.0, 0.0
    for j in range(p):
        residual_variance, violation = _solve_column(state, j, stride, tolerance)
        if not residual_variance > 0:
            return np.inf, np.inf
        state.precision_diagonal[j] = 1 / residual_variance
        squares, along = _relax(state, j, p, stride, relaxation)
        all_squares += squares
        worst = max(worst, violation, max(np.sqrt(squares), abs(along)) / residual_variance)
    return np.sqrt(all_squares) / p, worst


@subroutine
def _solve_column(state: Columns, j: int, stride: int, tolerance: float) -> tuple[float, float]:
    """Widen the working set until the fitted column is within the penalty of its target.

    Returns the residual variance and by how much the column still lies outside.
    """
    size = _working_set(state, j, stride, offset(state.covariance, j * stride), state.penalty)
    for _ in range(_MAX_ROUNDS):
        residual_variance = _regress(state, j, stride, size, tolerance)
        farthest = _farthest(state, j, stride)
        if farthest <= state.penalty + tolerance or residual_variance == -np.inf:
            break
        bound, limit = state.penalty, size + _GROWTH
        for _ in range(6):  # of many newcomers take the worst, which silence most of the others
            size = _working_set(state, j, stride, state.fitted, bound)
            if size <= limit:
                break
            bound += (farthest - bound) / 4
    return residual_variance, farthest - state.penalty


@subroutine
def _working_set(state: Columns, j: int, stride: int, current: Pointer, bound: float) -> int:
    """List the variables that have a coefficient or lie beyond the bound, and count them."""
    target, beta, size = offset(state.target, j * stride), offset(state.beta, j * stride), 0
    for at in range(0, stride, lanes(beta)):
        distance = abs(load(current, at) - load(target, at))
        chosen = bits(where(abs(load(beta, at)) > 0, np.inf, distance) > bound)
        while chosen:
            state.members[size] = at + lowest_bit(chosen)
            size += 1
            chosen &= chosen - 1
    return size


@subroutine
def _farthest(state: Columns, j: int, stride: int) -> float:
    """The fitted column's largest distance from the target where there is no coefficient."""
    target, beta = offset(state.target, j * stride), offset(state.beta, j * stride)
    farthest = zero_lines(beta, 1)
    for at in range(0, stride, lanes(beta)):
        distance = where(abs(load(beta, at)) > 0, 0, abs(load(state.fitted, at) - load(target, at)))
        farthest = where(distance > farthest, distance, farthest)
    return largest(farthest)


@subroutine
def _regress(state: Columns, j: int, stride: int, size: int, tolerance: float) -> float:
    """Solve column j's lasso on the working set and fill `fitted`.

    Returns the residual variance, or minus infinity if the estimate is not positive definite.
    """
    lasso, members, beta = state.lasso, state.members, offset(state.beta, j * stride)
    width = -(-size // lanes(beta)) * lanes(beta)
    _gather_gram(state, stride, size, width)
    for t in range(width):
        lasso.x[t] = beta[members[t]] if t < size else 0
    combine(lasso.gradient, lasso.gram, width, lasso.in_order, lasso.x, size, width)
    for t in range(size):
        lasso.gradient[t] = state.target[j * stride + members[t]] - lasso.gradient[t]
    if not minimise(lasso, size, width, state.penalty, tolerance):
        return -np.inf
    active = int(np.int64(0))  # a literal would compile `combine` twice
    for t in range(size):
        beta[members[t]] = value = lasso.x[t]
        members[active], lasso.x[active] = members[t], value
        active += value != 0
    combine(state.fitted, state.covariance, stride, members, lasso.x, active, stride)
    explained = 0.0
    for t in range(active):
        explained += lasso.x[t] * state.fitted[members[t]]
    state.fitted[j] = state.covariance[j * stride + j]
    return state.fitted[j] - explained


@subroutine
def _gather_gram(state: Columns, stride: int, size: int, width: int) -> None:
    gram, is_member = state.lasso.gram, state.lasso.sign
    for t in range(width):
        is_member[t] = t < size
    for t in range(0, size, 2):  # two rows share the loads of the indices
        upper = offset(state.covariance, state.members[t] * stride)
        lower = offset(state.covariance, state.members[t + 1] * stride)
        at = 0
        while at < width:
            first, second = gather(upper, state.members, at), gather(lower, state.members, at)
            store(gram, t * width + at, first * load(is_member, at))
            store(gram, (t + 1) * width + at, second * load(is_member, at))
            at += lanes(gram)


@subroutine
def _relax(state: Columns, j: int, p: int, stride: int, relaxation: float) -> tuple[float, float]:
    """Move row and column j past the fitted values.

    Returns the products of the change with itself and with the column.
    """
    row = offset(state.covariance, j * stride)
    squares = along = zero_lines(row, 1)
    for at in range(0, stride, lanes(row)):
        change = load(state.fitted, at) - load(row, at)
        squares += change * change
        along += change * load(row, at)
        store(row, at, load(row, at) + relaxation * change)
    for i in range(p):
        state.covariance[i * stride + j] = row[i]
    return total(squares), total(along)
