"""Neighbourhood selection: each variable's penalised regression on all the others."""

from typing import Annotated, Literal

import numpy as np
from annotated_types import Interval

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.convergence import warn_if_unconverged
from bernstein_ggm.estimators.solvers.regressions import Leniencies, regress_all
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
    power: Annotated[float, Interval(ge=0, le=10)] = 1.0,
    rule: Rule = "or",
    threads: int = 1,
) -> list[Network]:
    """The lasso with each penalty multiplied by (largest |b| / own |b|) ** power.

    b is the node's ridge regression with the ridge p/n, which tends to least squares as n grows.
    """
    return _networks(data, penalties, rule, threads, leniencies=_ridge_leniencies(data, power))


def _ridge_leniencies(data: Dataset, power: float) -> Leniencies:
    """Row j of Fᵀ(FFᵀ + ridge)⁻¹F is proportional to node j's ridge regression (Woodbury)."""
    factor = data.correlation.factor
    if len(factor) > data.p:
        factor = np.linalg.qr(factor, mode="r")
    solved = np.linalg.solve(
        factor @ factor.T + data.p / data.effective_n * np.eye(len(factor)), factor
    )

    def leniencies(nodes: slice) -> Floats:
        sizes = np.abs(factor[:, nodes].T @ solved)
        np.fill_diagonal(sizes[:, nodes], 0)
        sizes /= np.maximum(sizes.max(axis=1, keepdims=True), np.finfo(float).tiny)
        return sizes if power == 1 else sizes**power

    return leniencies


def _networks(
    data: Dataset,
    penalties: Floats,
    rule: Rule,
    threads: int,
    ridge: float = 0.0,
    leniencies: Leniencies | None = None,
) -> list[Network]:
    coefficients, converged = regress_all(
        data.correlation, penalties, ridge=ridge, leniencies=leniencies, threads=threads
    )

    def network(step: int) -> Network:
        edges = coefficients.edges(step, mutual=rule == "and")
        return Network(
            data.p, *edges, penalty=float(penalties[step]), converged=bool(converged[step])
        )

    threads = min(threads, len(coefficients.values) // _COEFFICIENTS_PER_THREAD)
    return warn_if_unconverged("The lasso", map_threads(network, range(len(penalties)), threads))
