"""Transforms of single values and of ranks."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Gt

from bernstein_ggm.core.correlation import ranks
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import InputError


def unchanged(data: Dataset) -> Dataset:
    return data


def rescale(data: Dataset, *, factor: Annotated[float, Gt(0)] = 0.3) -> Dataset:
    return replace(data, values=factor * data.values)


def log(data: Dataset, *, offset: Annotated[float, Ge(0)] | None = None) -> Dataset:
    """log(x + offset). The default offset is 0 for positive data, and 1 if there are zeros."""
    lowest = data.values.min()
    if offset is None:
        offset = float(lowest == 0)
    if lowest + offset <= 0:
        raise InputError(f"log needs values above {-offset + 0:g}, but the lowest is {lowest:g}.")
    return replace(data, values=np.log(data.values + offset))


def log_cpm(data: Dataset) -> Dataset:
    """log2 of counts per million in each sample, with half a count added."""
    if data.values.min() < 0:
        raise InputError(f"log_cpm needs counts, but the lowest value is {data.values.min():g}.")
    libraries = data.values.sum(axis=1, keepdims=True)
    return replace(data, values=np.log2((data.values + 0.5) / (libraries + 1) * 1e6))


def nonparanormal(data: Dataset) -> Dataset:
    """Normal quantiles of rank / (n + 1)."""
    from scipy.special import ndtri

    return replace(data, values=ndtri(ranks(data.values) / (data.n + 1)))


def skeptic(data: Dataset, *, correlation: Literal["kendall", "spearman"] = "kendall") -> Dataset:
    """Leave the values alone, and have the estimator work from their rank correlation."""
    return replace(data, correlation_kind=correlation)
