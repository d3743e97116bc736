"""Neighbourhood selection."""

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.lasso import kernel, symmetrise


def mb(data: Dataset, penalties: Floats) -> list[Network]:
    """One lasso per node."""
    limit = min(len(data.correlation.factor), data.p - 1)
    networks = []
    for penalty, *rows in zip(penalties, *kernel(data.correlation.matrix, penalties, limit, 8)):
        weight, target, starts = symmetrise(*rows)
        source = np.repeat(np.arange(data.p), np.diff(starts))
        whole = Network(data.p, source, target, weight, penalty=float(penalty))
        networks.append(whole.take(source < target))
    return networks
