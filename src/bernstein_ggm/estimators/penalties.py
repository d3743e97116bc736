"""The default path of penalties."""

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset


def default_penalties(data: Dataset, count: int = 10, ratio: float = 0.1) -> Floats:
    """Log-spaced from the largest absolute correlation down to `ratio` times it."""
    largest = np.abs(np.triu(data.correlation.matrix, 1)).max()
    return (largest if largest > 1e-10 else 1.0) * ratio ** np.linspace(0, 1, count)
