"""The graphical lasso."""

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.correlation import ROUNDING, Correlation
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.convergence import warn_if_unconverged
from bernstein_ggm.estimators.solvers.precision import solve_path
from bernstein_ggm.estimators.solvers.threads import map_threads

MAX_LINKED = 10_000  # variables with an edge; their dense matrices then take about 3 GB


def glasso(data: Dataset, penalties: Floats, *, threads: int = 1) -> list[Network]:
    """The graphical lasso on the correlation matrix, diagonal penalised.

    Weights are partial correlations. The sweeps are sequential: threads only share the search for
    isolated variables.
    """
    if penalties[-1] >= 1:
        strongest = np.zeros(data.p)  # no correlation exceeds such a penalty
    else:
        strongest = _strongest_correlations(data.correlation, threads) - ROUNDING
    linked = np.argsort(-strongest, kind="stable")[: np.count_nonzero(strongest > penalties[-1])]
    if len(linked) > MAX_LINKED:
        raise InputError(
            f"glasso can link at most {MAX_LINKED:,} variables, but {len(linked):,} have a "
            f"correlation above {penalties[-1]:.3g}. Raise the penalty, or use mb."
        )
    solutions = solve_path(data.correlation.among(linked[None])[0], strongest[linked], penalties)
    networks = []
    for penalty, solution in zip(penalties.tolist(), solutions, strict=True):
        one, other = linked[solution.one], linked[solution.other]
        ends = np.minimum(one, other), np.maximum(one, other)
        networks.append(
            Network(data.p, *ends, solution.values, penalty=penalty, converged=solution.converged)
        )
    return warn_if_unconverged("The graphical lasso", networks)


def _strongest_correlations(correlation: Correlation, threads: int) -> Floats:
    """Each variable's largest absolute correlation with another."""
    blocks = correlation.row_blocks()

    def search(share: list[slice]) -> Floats:
        strongest = np.zeros(correlation.factor.shape[1])
        for rows in share:
            sizes, later = np.abs(correlation.upper_block(rows)), slice(rows.start, None)
            strongest[rows] = np.maximum(strongest[rows], sizes.max(axis=1))
            strongest[later] = np.maximum(strongest[later], sizes.max(axis=0))
        return strongest

    shares = [blocks[first::threads] for first in range(min(threads, len(blocks)))]
    return np.max(map_threads(search, shares, threads), axis=0)
