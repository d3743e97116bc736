"""The rotation information criterion."""

import numpy as np

from bernstein_ggm.core.correlation import standardise
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.network import Network, PathEstimator


def ric(data: Dataset, estimator: PathEstimator) -> Network:
    """The fit at the smallest penalty that removes all edges of some rotation of the rows."""
    data.require_rows("ric")
    z, apart = standardise(data.values), ~np.eye(data.p, dtype=bool)
    shifts = range(1, min(data.n // 2, 20) + 1)
    penalty = min(np.abs(np.roll(z, -r, 0).T @ z)[apart].max() for r in shifts)
    return estimator(data, np.array([penalty or 1e-4]))[0]


def ric_2016(data: Dataset, estimator: PathEstimator) -> Network:
    """The criterion on data that are neither centred nor scaled."""
    data.require_rows("ric_2016")
    y = data.values
    penalty = min(np.abs(np.tril(np.roll(y, -r, 0).T @ y, -1)).max() for r in range(data.n))
    return estimator(data, np.array([penalty / data.n or 1e-4]))[0]
