"""Trying out whether a transform's result depends on what should not matter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.steps import Step
from bernstein_ggm.transforms.chain import apply_chain

FLAGS = ("depends_on_row_order", "depends_on_units")
PROBED_GENES = 200
SAME_CORRELATION = 1e-6


def dependence(data: Dataset, steps: Sequence[Step]) -> dict[str, bool]:
    """Whether the correlations after the steps change with the order of the rows, or with units.

    New units multiply each gene by its own factor. Data with negative values are taken to be on
    a log scale, where new units add a constant too.
    """
    rng = np.random.default_rng(0)
    data = replace(data, values=data.values[:, :PROBED_GENES])
    order = rng.permutation(data.n)
    reordered = replace(
        data,
        values=data.values[order],
        batches=data.batches and [data.batches[row] for row in order],
        covariates=None if data.covariates is None else data.covariates[order],
    )
    shift = rng.uniform(1, 10, data.p) if data.values.min() < 0 else 0.0
    converted = replace(data, values=data.values * rng.lognormal(0, 1, data.p) + shift)
    usual, *others = (
        apply_chain(d, steps).correlation.matrix for d in (data, reordered, converted)
    )
    changes = [bool(np.abs(other - usual).max() > SAME_CORRELATION) for other in others]
    return dict(zip(FLAGS, changes, strict=True))
