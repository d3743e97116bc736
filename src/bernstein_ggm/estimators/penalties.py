"""The default path of penalties."""

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.estimators.solvers.rotations import smallest_maximum


def default_penalties(
    data: Dataset, count: int = 10, ratio: float = 0.1, *, threads: int = 1
) -> Floats:
    """Log-spaced from the largest absolute correlation down to `ratio` times it."""
    return top_penalty(data, threads) * ratio ** (np.arange(count) / max(count - 1, 1))


def top_penalty(data: Dataset, threads: int = 1) -> float:
    """The largest absolute correlation, from which on there is no edge; 1 if all are zero."""
    correlation = data.correlation
    if correlation.is_thin:
        unshifted = np.zeros(1, np.int64)
        largest = smallest_maximum(correlation.factor, unshifted, lower_only=True, threads=threads)
    else:
        off_diagonal = correlation.matrix.ravel()[1:].reshape(data.p - 1, data.p + 1)[:, :-1]
        largest = float(max(off_diagonal.max(), -off_diagonal.min()))
    return largest if largest > 1e-10 else 1.0
