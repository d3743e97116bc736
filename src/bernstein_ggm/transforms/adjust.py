"""Removing known batches and covariates."""

from dataclasses import replace

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.correlation import standardise
from bernstein_ggm.core.dataset import MIN_SAMPLES, Dataset
from bernstein_ggm.core.errors import InputError


def adjust(data: Dataset) -> Dataset:
    """Least-squares residuals of every variable. With nothing known, the data stay as they are."""
    basis = design_basis(data)
    lost_df = data.lost_df + basis.shape[1]
    if lost_df == data.lost_df:
        return data
    if data.n - lost_df < MIN_SAMPLES:
        raise InputError(
            f"The batches and covariates use up {lost_df} degrees of freedom, which leaves too "
            f"few of the {data.n} samples."
        )
    centred = data.values - data.values.mean(axis=0)
    residuals = centred - basis @ (basis.T @ centred)
    # What the design explains in full must become constant, not rounding noise.
    residuals[:, np.abs(residuals).max(axis=0) <= 1e-12 * np.abs(data.values).max(axis=0)] = 0
    return replace(data, values=residuals, batches=None, covariates=None, lost_df=lost_df)


def design_basis(data: Dataset) -> Floats:
    """Orthonormal columns that span the centred batch indicators and covariates."""
    columns = [] if data.covariates is None else list(data.covariates.T)
    if data.batches is not None:
        labels = data.batches
        columns += [
            np.array([b == level for b in labels], float) for level in dict.fromkeys(labels)
        ]
    if not columns:
        return np.empty((data.n, 0))
    vectors, sizes, _ = np.linalg.svd(standardise(np.column_stack(columns)), full_matrices=False)
    return vectors[:, sizes > 1e-8]
