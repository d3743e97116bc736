"""The graphical lasso."""

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.sweeps import solve


def glasso(data: Dataset, penalties: Floats) -> list[Network]:
    """The graphical lasso on the correlation matrix, diagonal penalised."""
    networks = []
    for penalty in penalties.tolist():
        precision = solve(data.correlation.matrix, penalty, tol=1e-7).tocoo()
        source, target, scale = precision.row, precision.col, precision.diagonal() ** -0.5
        weight = -precision.data * scale[source] * scale[target]
        networks.append(
            Network(data.p, source, target, weight, penalty=penalty).take(source < target)
        )
    return networks
