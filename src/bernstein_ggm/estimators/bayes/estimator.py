"""Edge probabilities from several chains."""

import numpy as np

from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.bayes.sampler import chain, moralise, tables

MIN_SAMPLES = 8


def bayes(data: Dataset, *, seed: int = 0, threads: int = 1, progress: bool = False) -> Network:
    """Every edge of non-negligible posterior probability."""
    n = data.effective_n
    if n < MIN_SAMPLES:
        raise InputError(f"The estimator 'bayes' needs at least {MIN_SAMPLES} samples, not {n}.")
    matrix = data.correlation.matrix
    runs = [
        moralise(*chain(matrix, n, *tables(n, min(6, n // 3)), 400, 2 * seed + c), matrix, n)
        for c in range(2)
    ]
    mean = (runs[0] + runs[1]) / 2
    source, target = np.nonzero(np.triu((mean > 0.005) & (matrix != 0), 1))
    agreement = float(np.minimum(*runs).sum() / max(mean.sum(), 1e-9))
    return Network(
        data.p,
        source,
        target,
        matrix[source, target],
        probability=mean[source, target],
        details={"agreement": agreement, "chains": 2, "sweeps": 800},
    )
