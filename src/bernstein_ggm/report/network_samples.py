"""The samples' principal components, and whether a few groups of them drive the correlations."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.correlation import standardise
from bernstein_ggm.core.dataset import Dataset

MOST_POINTS = 1500


class Point(NamedTuple):
    x: float  # from 0 to 1
    y: float
    sample: str
    batch: int


@dataclass(frozen=True)
class Components:
    points: list[Point]
    shares: Floats  # of the variance, for the first two
    noise_share: float  # the most that one component of unrelated genes would hold
    groups: list[list[str]]  # the samples of distinct groups, smallest first; or none
    dominant: bool  # whether the first holds more than noise or one small module would


def batch_levels(batches: list[str]) -> list[str]:
    return sorted(set(batches), key=lambda level: (len(level), level))


def components(data: Dataset, batches: list[str]) -> Components:
    """Of the standardised genes, since the estimators work from correlations."""
    n, p = data.values.shape
    scaled = standardise(data.values)
    variances, vectors = np.linalg.eigh(scaled @ scaled.T if n <= p else scaled.T @ scaled)
    variances, vectors = np.maximum(variances[::-1], 0), vectors[:, ::-1][:, :4]
    scores = vectors * np.sqrt(variances[:4]) if n <= p else scaled @ vectors
    scores *= np.where((scores**3).sum(axis=0) < 0, -1, 1)
    shares = variances / max(variances.sum(), 1e-300)
    noise = ((data.effective_n - 1) ** -0.5 + p**-0.5) ** 2
    names = [str(sample) for sample in data.samples or range(n)]
    strong = int((shares[:4] > max(0.08, 1.3 * noise)).sum())
    groups = _groups(scores[:, :strong]) if strong else np.zeros(n, dtype=int)
    sizes = Counter(groups.tolist()).most_common()[::-1]
    members = [[names[i] for i in np.flatnonzero(groups == group)] for group, _ in sizes]
    low, span = scores[:, :2].min(axis=0), np.ptp(scores[:, :2], axis=0)
    x, y = ((scores[:, :2] - low) / np.where(span > 1e-9, span, 1)).T.tolist()
    level = {name: place for place, name in enumerate(batch_levels(batches))}
    points = [
        Point(x[i], y[i], names[i], level[batches[i]] if batches else 0)
        for i in range(0, n, -(-n // MOST_POINTS))
    ]
    dominant = bool(shares[0] > max(0.2, 2 * noise, 20 / p))
    return Components(points, shares[:2], noise, members if len(members) > 1 else [], dominant)


def batch_share(data: Dataset, batches: list[str]) -> tuple[float, float]:
    """The share of an average gene's variance between batches, and what chance would give."""
    labels = np.array(batches)
    members = labels == np.unique(labels)[:, None]
    between = (members @ standardise(data.values)) ** 2 / members.sum(axis=1, keepdims=True)
    return float(between.sum() / data.p), (len(members) - 1) / (data.n - 1)


def _groups(scores: Floats) -> Indices:
    """The most k-means clusters that are all well apart, and hold most of the variance."""
    # In deviations within the groups. Halving one Gaussian gives 2.7, or more in a small sample.
    separation = 4 + 24 / len(scores)
    for count in range(min(scores.shape[1] + 2, len(scores) // 4), 1, -1):
        groups = _k_means(scores, count)
        if len(set(groups.tolist())) < count:
            continue
        centres = np.array([scores[groups == group].mean(axis=0) for group in range(count)])
        within = scores - centres[groups]
        steps = [one - other for one, other in combinations(centres, 2)]
        apart = all(step @ step > separation * np.std(within @ step, ddof=count) for step in steps)
        if apart and (within**2).sum() < 0.5 * (scores**2).sum():
            return groups
    return np.zeros(len(scores), dtype=int)


def _k_means(scores: Floats, count: int) -> Indices:
    """Lloyd's algorithm, started from points that lie far apart."""
    centres = scores[[np.argmax((scores**2).sum(axis=1))]]
    for step in range(count + 20):
        distances = ((scores[:, None] - centres) ** 2).sum(axis=2)
        groups = distances.argmin(axis=1)
        if step < count - 1:
            centres = np.vstack([centres, scores[distances.min(axis=1).argmax()]])
        else:
            for group in np.unique(groups):
                centres[group] = scores[groups == group].mean(axis=0)
    return groups
