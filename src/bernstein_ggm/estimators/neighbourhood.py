"""Neighbourhood selection: each variable's penalised regression on all the others."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
from annotated_types import Interval

from bernstein_ggm.core.arrays import Floats, Mask
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.convergence import warn_if_unconverged
from bernstein_ggm.estimators.solvers.regressions import Coefficients, regress_all
from bernstein_ggm.estimators.solvers.threads import map_threads

Rule = Literal["or", "and"]

_COEFFICIENTS_PER_THREAD = 50_000  # fewer do not repay starting a thread


def mb(data: Dataset, penalties: Floats, *, rule: Rule = "or", threads: int = 1) -> list[Network]:
    """One lasso per node. An edge needs either of its ends, or both, to select it."""
    return _networks(data, penalties, rule, threads)


def elastic_net(
    data: Dataset,
    penalties: Floats,
    *,
    ridge: Annotated[float, Interval(ge=0, le=1000)] = 0.1,
    rule: Rule = "or",
    threads: int = 1,
) -> list[Network]:
    """The lasso plus ridge/2 · ‖β‖², which lets correlated neighbours enter together."""
    return _networks(data, penalties, rule, threads, ridge=ridge)


def adaptive_lasso(
    data: Dataset,
    penalties: Floats,
    *,
    power: Annotated[float, Interval(gt=0, le=10)] = 1.0,
    rule: Rule = "or",
    threads: int = 1,
) -> list[Network]:
    """The lasso, then again with each penalty multiplied by (largest |β| / own |β|) ** power.

    So a node keeps its strongest neighbour, and sheds those whose coefficient is small beside it.
    """
    pilot, pilot_converged = regress_all(data.correlation, penalties, threads=threads)

    def network(step: int) -> Network:
        leniencies = partial(_leniencies, pilot, step, power)
        penalty = penalties[step : step + 1]
        coefficients, converged = regress_all(
            data.correlation, penalty, leniencies=leniencies, threads=threads
        )
        return _network(coefficients, 0, rule, penalty, converged & pilot_converged[step])

    return warn_if_unconverged("The lasso", [network(step) for step in range(len(penalties))])


def _leniencies(pilot: Coefficients, step: int, power: float, nodes: slice) -> Floats:
    rows, variables, values = pilot.entries(step, nodes)
    sizes, largest = np.abs(values), np.zeros(nodes.stop - nodes.start)
    np.maximum.at(largest, rows, sizes)
    leniencies = np.zeros((len(largest), len(pilot.counts)))
    leniencies[rows, variables] = (sizes / largest[rows]) ** power
    return leniencies


def _networks(
    data: Dataset, penalties: Floats, rule: Rule, threads: int, ridge: float = 0.0
) -> list[Network]:
    coefficients, converged = regress_all(data.correlation, penalties, ridge=ridge, threads=threads)
    networks = map_threads(
        lambda step: _network(coefficients, step, rule, penalties, converged),
        range(len(penalties)),
        min(threads, len(coefficients.values) // _COEFFICIENTS_PER_THREAD),
    )
    return warn_if_unconverged("The lasso", networks)


def _network(
    coefficients: Coefficients, step: int, rule: Rule, penalties: Floats, converged: Mask
) -> Network:
    edges = coefficients.edges(step, mutual=rule == "and")
    p = len(coefficients.counts)
    return Network(p, *edges, penalty=float(penalties[step]), converged=bool(converged[step]))
