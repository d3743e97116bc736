"""Normal scores, but only where the data are clearly not Gaussian."""

from dataclasses import replace

import numpy as np

from bernstein_ggm.core.correlation import standardise
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.transforms.basic import nonparanormal


def auto_normal(data: Dataset) -> Dataset:
    """Normal scores for the columns that follow them poorly."""
    scores = nonparanormal(data).values
    fit = np.einsum("ij,ij->j", standardise(scores), standardise(data.values))
    return replace(data, values=np.where(1 - fit**2 > 3 / data.n, scores, data.values))
