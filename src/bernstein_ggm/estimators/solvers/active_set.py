"""One variable's lasso on the others, by an exact dual active-set method.

At each penalty the active coefficients first follow their straight path down to it, dropping
whichever reaches zero. Then the variables that break the optimality conditions enter, the worst
first, each by an exact step. A newcomer that depends on the active ones pushes one of them out,
which is how n ≪ p and collinear data are handled.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.jit import kernel, subroutine
from bernstein_ggm.estimators.solvers.inverse_root import InverseRoot, append, remove, solve
from bernstein_ggm.estimators.solvers.products import (
    FULL_SCALE,
    Products,
    Screen,
    are_twins,
    exact_products,
    exceeding,
)
from bernstein_ggm.estimators.solvers.rows import add_multiple, combine, dot
from bernstein_ggm.estimators.solvers.simd import (
    Pointer,
    bits,
    buffer,
    load,
    lowest_bit,
    offset,
    padded,
    pointers,
)

SOLVED, UNCONVERGED, OUT_OF_ROOM = 0, 1, 2

_TOLERANCE = 1e-11  # a gradient must exceed its bound by this much to count
_GUARANTEE = 1e-9  # on the optimality conditions
_SINGULAR = 1e-14  # a pivot below this is rounding noise
_FRAGILE = 1e-5  # after a pivot below this, solutions are checked and refined
_STAGE = 0.55  # the ratio of the penalties between the stages of a long descent
_PATIENCE = 8  # stale candidates to try before screening afresh
_MAX_SCREENS = 1000  # per penalty; about three are usual


class Lasso(NamedTuple):
    """A problem with its working memory.

    The `size` active variables come first in `members`. The response follows them, with a
    coefficient of -1, so that the coefficients combine the members into minus the residual.
    """

    products: Products
    ridge: float
    max_size: int  # no more variables can be independent
    capacity: int
    root: InverseRoot  # of the active variables' correlations
    screen: Screen  # its scale is a variable's leniency, or 0 for a member
    members: NDArray[np.int64]
    beta: Floats
    pull: Floats  # an active variable's gradient per unit of penalty: sign / leniency
    column: Floats  # a candidate's correlations with the members
    direction: Floats
    residual: Floats
    spare: Floats  # one number per active variable
    smallest_pivot: Floats  # one number

    @classmethod
    def of(cls, products: Products, ridge: float, max_size: int, capacity: int) -> "Lasso":
        length = padded(max(capacity + 4, products.rank), 16)
        root, members = InverseRoot.empty(capacity), np.zeros(length, np.int64)
        vectors = buffer(7, length)
        return cls(
            products, ridge, max_size, capacity, root, Screen.of(products), members, *vectors
        )


class Solutions(NamedTuple):
    """Nonzero coefficients, response by response and within each penalty by penalty."""

    counts: NDArray[np.int64]  # responses × penalties
    status: NDArray[np.int64]  # responses × penalties
    variables: NDArray[np.int32]
    values: Floats


@kernel
def solve_paths(
    problem: Lasso, first: int, penalties: Floats, leniencies: Floats, solutions: Solutions
) -> int:
    """Solve the responses from `first` on. Returns the number of coefficients; -1 if out of room.

    A variable's penalty is divided by its leniency, which lies between 0 and 1. `leniencies` has a
    row per response, or one for all.
    """
    lasso, out = pointers(problem), pointers(solutions)
    responses, steps = solutions.counts.shape
    room, used, size = len(solutions.values), 0, int(np.int64(0))  # a literal would compile twice
    for response in range(responses):
        own_row = response < len(leniencies)
        leniency = offset(pointers(leniencies), response * lasso.products.p * own_row)
        if own_row:
            for variable in range(lasso.products.p):
                _release(lasso, leniency, variable)
        lasso.members[0], lasso.beta[0], lasso.smallest_pivot[0] = first + response, -1.0, 1.0
        lasso.screen.scale[first + response] = 0
        for step in range(steps):
            start = min(penalties[step - 1], 1.0) if step else 1.0  # no correlation exceeds 1
            size, ties, status = _descend(lasso, leniency, size, start, penalties[step])
            if status == OUT_OF_ROOM or used + size + ties > room:
                return -1
            count = _record(
                lasso, size, ties, offset(out.variables, used), offset(out.values, used)
            )
            out.counts[response * steps + step], out.status[response * steps + step] = count, status
            used += count
        for t in range(size + 1):
            _release(lasso, leniency, lasso.members[t])
            lasso.beta[t] = 0
        size = 0
    return used


@subroutine
def _descend(
    lasso: Lasso, leniency: Pointer, size: int, start: float, penalty: float
) -> tuple[int, int, int]:
    """Go from one penalty to the next. In one long jump, many would enter only to leave again."""
    while True:
        stop = _STAGE * start if _STAGE * start > max(1.3 * penalty, _TOLERANCE) else penalty
        size = _move(lasso, leniency, size, lasso.pull, start - stop)
        size, ties, status = _settle(lasso, leniency, size, stop)
        if stop == penalty or status == OUT_OF_ROOM:
            return size, ties, status
        start = stop


@subroutine
def _settle(lasso: Lasso, leniency: Pointer, size: int, penalty: float) -> tuple[int, int, int]:
    """Admit variables until none is left wanting in.

    Returns the size, the number of variables left in `screen.found` that lie on their bound, and
    a status.
    """
    found = lasso.screen.found
    for _ in range(_MAX_SCREENS):
        status = SOLVED
        if lasso.smallest_pivot[0] < _FRAGILE:
            size, error = _refine(lasso, leniency, size, penalty)
            status = SOLVED if error < _GUARANTEE else UNCONVERGED
        listed = waiting = _screen(lasso, size, penalty)
        admitted, misses = False, 0
        while waiting and not (admitted and misses >= _PATIENCE):
            candidate = found[waiting - 1]
            if misses < _PATIENCE:  # else the order has proved worthless
                candidate = _pop_largest(lasso.screen, waiting)
            waiting -= 1
            gradient = _gradient(lasso, size, candidate)
            excess = abs(gradient) - penalty / leniency[candidate]
            if excess <= _TOLERANCE:
                misses += 1
                found[waiting] = candidate if excess >= -_TOLERANCE else -1
                continue
            if size == lasso.capacity < lasso.max_size:
                return size, 0, OUT_OF_ROOM
            size, admitted = _admit(lasso, leniency, size, candidate, gradient, excess)
            if not admitted:
                return size, 0, UNCONVERGED
        if not admitted:
            return size, listed, status
    return size, 0, UNCONVERGED


@subroutine
def _screen(lasso: Lasso, size: int, penalty: float) -> int:
    """List the inactive variables whose gradient may exceed its bound."""
    products, rows, weights, count = lasso.products, lasso.members, lasso.beta, size + 1
    if products.rough.rank:
        combine(
            lasso.residual, products.exact, products.stride, rows, weights, count, products.rank
        )
        rows, weights, count = lasso.screen.in_order, lasso.residual, products.rank
    return exceeding(products.rough, lasso.screen, rows, weights, count, penalty, products.p)


@subroutine
def _pop_largest(screen: Screen, waiting: int) -> int:
    best = largest = 0
    for at in range(waiting):
        size = screen.sizes[screen.found[at]]
        best, largest = at if size > largest else best, max(size, largest)
    variable = screen.found[best]
    screen.found[best] = screen.found[waiting - 1]
    return variable


@subroutine
def _gradient(lasso: Lasso, size: int, variable: int) -> float:
    """The variable's exact product with the residual. Fills `column`."""
    exact_products(lasso.products, variable, lasso.members, size + 1, lasso.column)
    return -dot(lasso.column, lasso.beta, size + 1)


@subroutine
def _admit(
    lasso: Lasso, leniency: Pointer, size: int, newcomer: int, gradient: float, excess: float
) -> tuple[int, bool]:
    """Raise the newcomer from zero until its excess is gone; drop whoever reaches zero first."""
    sign, value = 1.0 if gradient > 0 else -1.0, 0.0
    while True:
        pivot = 1 + lasso.ridge - solve(lasso.root, size, lasso.column, lasso.direction)
        independent = pivot > _SINGULAR and size < lasso.max_size
        wanted = excess / pivot if independent else 1 / _SINGULAR
        step, blocker = _step(lasso, size, -sign * wanted)
        value -= step
        if blocker == size:
            break
        excess -= abs(step) * pivot
        size = _drop(lasso, leniency, size, blocker)
    if independent:
        append(lasso.root, size, lasso.direction, pivot)
        lasso.members[size + 1], lasso.beta[size + 1] = lasso.members[size], -1.0
        lasso.members[size], lasso.beta[size] = newcomer, value
        lasso.pull[size], lasso.screen.scale[newcomer] = sign / leniency[newcomer], 0
        lasso.pull[size + 1] = 0
        lasso.smallest_pivot[0] = min(lasso.smallest_pivot[0], pivot)
    return size + independent, independent


@subroutine
def _move(lasso: Lasso, leniency: Pointer, size: int, change: Pointer, amount: float) -> int:
    """Lower the active gradients by amount * change, which is `pull` or `column`."""
    while size:
        solve(lasso.root, size, change, lasso.direction)
        step, blocker = _step(lasso, size, amount)
        if blocker == size:
            break
        size, amount = _drop(lasso, leniency, size, blocker), amount - step
    return size


@subroutine
def _step(lasso: Lasso, size: int, step: float) -> tuple[float, int]:
    """Step along `direction`, at most until a sign would change.

    Returns the step taken and the place of the variable that cut it short, else `size`.
    """
    blocker = size
    for at in range(0, size, 8):
        moved = load(lasso.beta, at) + step * load(lasso.direction, at)
        crossing = bits(moved * load(lasso.pull, at) < 0)
        while crossing:
            t = at + lowest_bit(crossing)
            inside = lasso.beta[t] * lasso.pull[t] > 0
            until_zero = -lasso.beta[t] / lasso.direction[t] if inside else 0.0
            if t < size and (blocker == size or abs(until_zero) < abs(step)):
                step, blocker = until_zero, t
            crossing &= crossing - 1
    add_multiple(lasso.beta, step, lasso.direction, size)
    return step, blocker


@subroutine
def _drop(lasso: Lasso, leniency: Pointer, size: int, place: int) -> int:
    remove(lasso.root, size, place)
    _release(lasso, leniency, lasso.members[place])
    for t in range(place, size):
        lasso.members[t], lasso.beta[t] = lasso.members[t + 1], lasso.beta[t + 1]
        lasso.pull[t], lasso.column[t] = lasso.pull[t + 1], lasso.column[t + 1]
    lasso.beta[size] = 0
    return size - 1


@subroutine
def _release(lasso: Lasso, leniency: Pointer, variable: int) -> None:
    """Let screens find the variable."""
    lasso.screen.scale[variable] = np.ceil(FULL_SCALE * leniency[variable])


@subroutine
def _refine(lasso: Lasso, leniency: Pointer, size: int, penalty: float) -> tuple[int, float]:
    """Undo the drift of the active gradients. Returns the size and the largest error left."""
    errors, attempts = lasso.spare, 0
    while True:
        worst = 0.0
        for t in range(size):
            gradient = _gradient(lasso, size, lasso.members[t]) - lasso.ridge * lasso.beta[t]
            errors[t] = gradient - penalty * lasso.pull[t]
            worst = max(abs(errors[t]), worst)
        if worst <= _TOLERANCE or attempts == 5:
            return size, worst
        for t in range(size):
            lasso.column[t] = errors[t]
        size, attempts = _move(lasso, leniency, size, lasso.column, 1.0), attempts + 1


@subroutine
def _record(lasso: Lasso, size: int, ties: int, variables: Pointer, values: Pointer) -> int:
    """Write the coefficients and count them.

    Duplicates of an active variable share its coefficient equally. Any split is optimal, but only
    this one ignores the order of the columns.
    """
    count, originals, copies = 0, lasso.screen.found, lasso.spare
    for t in range(size):
        copies[t] = 1
    for at in range(ties):
        variable = lasso.screen.found[at]
        if variable >= 0:
            exact_products(lasso.products, variable, lasso.members, size, lasso.column)
            for t in range(size):
                nonzero = lasso.beta[t] * lasso.pull[t] > 0
                if nonzero and are_twins(
                    lasso.products, variable, lasso.members[t], lasso.column[t]
                ):
                    variables[count], values[count], originals[count] = variable, lasso.column[t], t
                    copies[t] += 1
                    count += 1
                    break
    for twin in range(count):
        values[twin] *= lasso.beta[originals[twin]] / copies[originals[twin]]
    for t in range(size):
        if lasso.beta[t] * lasso.pull[t] > 0:
            variables[count], values[count] = lasso.members[t], lasso.beta[t] / copies[t]
            count += 1
    return count
