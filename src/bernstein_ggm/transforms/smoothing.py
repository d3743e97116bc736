"""Smoothing along the samples, as the paper does. The result depends on the order of the rows."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated

import numpy as np
from annotated_types import Interval

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.transforms.operators import BBH, BERNSTEIN, MKZ, SZASZ, Degree, Operator


def bernstein(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _smooth(BERNSTEIN, data, degree)


def szasz(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _smooth(SZASZ, data, degree)


def bbh(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _smooth(BBH, data, degree)


def mkz(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _smooth(MKZ, data, degree)


def fourier(data: Dataset, *, keep: Annotated[float, Interval(gt=0, le=1)] = 0.5) -> Dataset:
    """Keep the mean and the share `keep` of the frequencies, from the lowest up."""
    spectrum = np.fft.rfft(data.values, axis=0)
    spectrum[1 + max(1, round(keep * (len(spectrum) - 1))) :] = 0
    return replace(data, values=np.fft.irfft(spectrum, data.n, axis=0))


@lru_cache(maxsize=4)
def smoothing_matrix(operator: Operator, n: int, degree: int) -> Floats:
    """Row j holds the weights at t = j / (n - 1). Infinite sums stop at k = degree, unscaled."""
    t = np.linspace(0, 1, n)
    weights = operator.weights(degree, t / (1 + t) if operator is MKZ else t, degree + 1)
    weights[weights < 1e-100] = 0  # subnormal numbers would slow the product down
    return weights


def _smooth(operator: Operator, data: Dataset, degree: int | None) -> Dataset:
    """At the default degree n - 1, f(node_k) is row k. Other degrees interpolate the rows."""
    at_nodes = data.values
    if degree is not None:
        position = np.linspace(0, data.n - 1, degree + 1)
        below = np.minimum(position.astype(int), data.n - 2)
        share = (position - below)[:, None]
        at_nodes = (1 - share) * data.values[below] + share * data.values[below + 1]
    return replace(data, values=smoothing_matrix(operator, data.n, len(at_nodes) - 1) @ at_nodes)
