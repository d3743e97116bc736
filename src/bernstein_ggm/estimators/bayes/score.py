"""How well a set of parents explains a node, as a log Bayes factor against no parents.

With k parents, whose partial correlations with the node given the others are r_1 … r_k,

    score = Σ_a log B(r_a | kind of a, k - 1)  +  (n - k - 2) / 2 · log(Π_a (1 - r_a²) / (1 - R²)).

B is the Bayes factor of one partial correlation. The second term, the overlap, replaces the product
of the parents' separate fits by their joint fit R². It is 0 for one parent.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.estimators.bayes.compiled import Nodes, Record, Records, Singles, records, step
from bernstein_ggm.estimators.bayes.correlations import Correlations, cholesky, correlation
from bernstein_ggm.estimators.bayes.prior import (
    LOG_STRENGTHS,
    MAX_PARENTS,
    POSITIVE_SHARES,
    SPREADS,
    WEAK_EFFECT,
    WEAK_SHARES,
    WEAK_SPREAD,
)

HALF_BINS = 500
BINS = 2 * HALF_BINS + 1
BIN_CENTRES = np.clip(np.arange(BINS) / HALF_BINS - 1, -0.9995, 0.9995)
LARGEST_PROPOSAL_LOG = 65  # proposals are weighed in single precision


class Tables(NamedTuple):
    """B for every spread and number of other parents."""

    n: int
    logs: Singles  # [spread, others, bin, kind]
    proposals: Singles  # [spread, others, kind * BINS + bin]; B itself, within limits

    @classmethod
    def of(cls, n: int, logs: Floats) -> "Tables":
        """From log B, indexed [spread, others, kind, bin]."""
        single = logs.astype(np.float32)
        proposals = np.exp(single.clip(-LARGEST_PROPOSAL_LOG, LARGEST_PROPOSAL_LOG))
        return cls(n, single.swapaxes(2, 3).copy(), proposals.reshape(*logs.shape[:2], -1))


def log_likelihood_ratio(rho: Floats, r: Floats, n: int | Floats) -> Floats:
    """Of a true correlation rho against 0, given r from n samples (Hotelling's leading term)."""
    return (n - 1) / 2 * np.log1p(-(rho**2)) - (n - 1.5) * np.log1p(-rho * r)


@lru_cache(maxsize=4)
def bayes_factors(n: int, max_parents: int) -> Tables:
    sizes = np.geomspace(0.02, 5, 160)
    distance = (np.log(sizes) - LOG_STRENGTHS[:, None]) / np.array(SPREADS)[:, None, None]
    own = np.exp(-0.5 * distance**2) + 1e-5
    weak = np.exp(-0.5 * (np.log(sizes / WEAK_EFFECT) / WEAK_SPREAD) ** 2)
    weak_share = np.array(WEAK_SHARES)[:, None, None]
    size_laws = (1 - weak_share) * own / own.sum(axis=2, keepdims=True)
    size_laws += weak_share * weak / weak.sum()
    tables = []
    for samples in range(n, n - max_parents, -1):  # each other parent costs one sample
        ratios = log_likelihood_ratio(np.tanh(sizes)[:, None], BIN_CENTRES, samples)
        peak = ratios.max(axis=0)
        positive = size_laws @ np.exp(ratios - peak)
        # A Bayes factor has mean 1 under the null, which fixes its constant.
        log_null = (samples - 4) / 2 * np.log1p(-(BIN_CENTRES**2))
        density = np.exp(log_null + peak - (log_null + peak).max())
        positive /= (positive @ density)[..., None]
        peak += np.logaddexp.reduce(log_null) - (log_null + peak).max()
        top = np.maximum(peak, peak[::-1])
        positive *= np.exp(peak - top)
        mixtures = [
            share * positive + (1 - share) * positive[..., ::-1] for share in POSITIVE_SHARES
        ]
        tables.append(np.log(np.concatenate(mixtures, axis=1)) + top)
    return Tables.of(n, np.stack(tables, axis=1))


def empty_families(count: int) -> Records:
    """A family is a node's parents, with the parts of its score that the data alone decide."""
    return records(
        count,
        [
            ("overlap", np.float64),
            ("count", np.int64),
            ("parents", np.int32, MAX_PARENTS + 1),  # `measure` puts the node itself after them
            ("bins", np.int16, MAX_PARENTS),
        ],
    )


@step
def measure(family: Record, node: int, data: Correlations, n: int, lower: Floats) -> None:
    """Set the family's binned partial correlations and their overlap. `lower` is scratch."""
    family.parents[family.count], family.overlap = node, 0.0
    if family.count == 1:
        family.bins[0] = _bin(correlation(data, family.parents[1], family.parents[0]))
    elif family.count > 1:
        _measure_jointly(family, data, n, lower)


@step
def _bin(partial: float) -> int:
    return int((partial + 1.0) * HALF_BINS + 0.5)


@step
def _measure_jointly(family: Record, data: Correlations, n: int, lower: Floats) -> None:
    size = family.count
    cholesky(data, family.parents, size + 1, lower)
    separate = 1.0
    for slot in range(size):
        # Solve for a column of the factor's inverse, kept in the unused upper triangle.
        inverse = lower[slot]
        first = 1 / inverse[slot]
        squares = first**2
        for row in range(slot + 1, size + 1):
            value = lower[row, slot] * first
            for between in range(slot + 1, row):
                value += lower[row, between] * inverse[between]
            inverse[row] = -value / lower[row, row]
            squares += inverse[row] ** 2
        family.bins[slot] = _bin(-inverse[size] / math.sqrt(squares))
        separate *= 1 - BIN_CENTRES[family.bins[slot]] ** 2
    family.overlap = (n - size - 2) / 2 * math.log(separate / lower[size, size] ** 2)


@step
def family_score(family: Record, kinds: Nodes, logs: Singles) -> float:
    """`logs` is the table of the current spread."""
    score = family.overlap
    for slot in range(family.count):
        score += logs[family.count - 1, family.bins[slot], kinds[family.parents[slot]]]
    return score
