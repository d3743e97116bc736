"""A small dense lasso, solved roughly by Newton steps within an orthant."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bernstein_ggm.core.jit import subroutine
from bernstein_ggm.estimators.solvers.rows import add_multiple, combine, dot
from bernstein_ggm.estimators.solvers.simd import (
    bits,
    buffer,
    lanes,
    load,
    lowest_bit,
    offset,
    store,
    total,
    where,
    zero_lines,
)

_MAX_STEPS = 2000
_MAX_CONJUGATE_GRADIENTS = 100
_PLAIN_HALVINGS = 6
_MAX_HALVINGS = 40
_STEP_ACCURACY = 1e-3  # the share of the squared residual that a Newton step may leave


class SmallLasso(NamedTuple):
    """Minimise ½ xᵀGx - sᵀx + penalty·‖x‖₁. Rows are zero-padded to the same `width`."""

    gram: NDArray[Any]
    in_order: NDArray[np.int32]  # 0, 1, 2...
    x: NDArray[Any]
    gradient: NDArray[Any]  # s - Gx
    sign: NDArray[Any]  # the orthant; 0 for a variable that stays at zero
    slope: NDArray[Any]  # the steepest descent within it
    residual: NDArray[Any]
    search: NDArray[Any]
    gram_search: NDArray[Any]
    step: NDArray[Any]
    gram_step: NDArray[Any]

    @classmethod
    def empty(cls, width: int, dtype: DTypeLike) -> "SmallLasso":
        in_order = np.arange(width, dtype=np.int32)
        return cls(buffer(width, width, dtype), in_order, *buffer(9, width, dtype))


@subroutine
def minimise(lasso: SmallLasso, size: int, width: int, penalty: float, tolerance: float) -> bool:
    """Improve x until the slope is within the tolerance. False if G is not positive definite."""
    for steps in range(_MAX_STEPS):
        squares = _choose_orthant(lasso, width, penalty)
        if squares == 0 or (steps > 0 and squares <= tolerance**2):  # without a step, sweeps stall
            break
        goal = max(tolerance**2 / 2, _STEP_ACCURACY * squares)
        if not _conjugate_gradients(lasso, size, width, squares, goal):
            return False
        if not _take_step(lasso, width):
            break
    return True


@subroutine
def _choose_orthant(lasso: SmallLasso, width: int, penalty: float) -> float:
    """Also sets up the conjugate gradients. Returns the squared slope."""
    zeros = squares = zero_lines(lasso.x, 1)
    for at in range(0, width, lanes(lasso.x)):
        x, gradient = load(lasso.x, at), load(lasso.gradient, at)
        leaning = where(abs(x) > 0, x, where(abs(gradient) > penalty, gradient, 0))
        sign = where(leaning > 0, 1, where(leaning < 0, -1, zeros))
        slope = (gradient - penalty * sign) * abs(sign)
        squares += slope * slope
        store(lasso.sign, at, sign)
        store(lasso.slope, at, slope)
        store(lasso.residual, at, slope)
        store(lasso.search, at, slope)
        store(lasso.step, at, zeros)
        store(lasso.gram_step, at, zeros)
    return total(squares)


@subroutine
def _conjugate_gradients(
    lasso: SmallLasso, size: int, width: int, squares: float, goal: float
) -> bool:
    """Solve G · step = slope on the variables that have a sign."""
    for _ in range(_MAX_CONJUGATE_GRADIENTS):
        combine(lasso.gram_search, lasso.gram, width, lasso.in_order, lasso.search, size, width)
        curvature = dot(lasso.search, lasso.gram_search, width)
        if not curvature > 0:
            return False
        length, left = squares / curvature, zero_lines(lasso.x, 1)
        for at in range(0, width, lanes(lasso.x)):
            change = length * load(lasso.gram_search, at)
            residual = load(lasso.residual, at) - change * abs(load(lasso.sign, at))
            left += residual * residual
            store(lasso.step, at, load(lasso.step, at) + length * load(lasso.search, at))
            store(lasso.gram_step, at, load(lasso.gram_step, at) + change)
            store(lasso.residual, at, residual)
        kept, squares = total(left) / squares, total(left)
        if squares <= goal:
            break
        for at in range(0, width, lanes(lasso.x)):
            store(lasso.search, at, load(lasso.residual, at) + kept * load(lasso.search, at))
    return True


@subroutine
def _take_step(lasso: SmallLasso, width: int) -> bool:
    """Clip the step at zero, and shorten it until the objective falls. False if it never does.

    Halving alone would let a variable creep towards zero for ever, so the step that takes the
    first one exactly there is tried too.
    """
    move, gram_move, share = lasso.search, lasso.gram_search, 1.0
    for halvings in range(_MAX_HALVINGS):
        first_zero = share
        for at in range(0, width, lanes(move)):
            store(move, at, share * load(lasso.step, at))
            store(gram_move, at, share * load(lasso.gram_step, at))
        for at in range(0, width, lanes(move)):
            crossing = bits((load(lasso.x, at) + load(move, at)) * load(lasso.sign, at) < 0)
            while crossing:
                t = at + lowest_bit(crossing)
                add_multiple(gram_move, -lasso.x[t] - move[t], offset(lasso.gram, t * width), width)
                move[t] = -lasso.x[t]
                if lasso.x[t] != 0:
                    first_zero = min(first_zero, -1.001 * lasso.x[t] / lasso.step[t])
                crossing &= crossing - 1
        if dot(move, gram_move, width) / 2 <= dot(move, lasso.slope, width):
            for at in range(0, width, lanes(move)):
                store(lasso.x, at, load(lasso.x, at) + load(move, at))
                store(lasso.gradient, at, load(lasso.gradient, at) - load(gram_move, at))
            return True
        due = first_zero > share / 2 or halvings >= _PLAIN_HALVINGS
        share = first_zero if due and first_zero < 0.999 * share else share / 2
    return False
