"""Normal scores from each gene's smoothed distribution function. Row order plays no part."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.correlation import CONSTANT
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.transforms.operators import BBH, BERNSTEIN, MKZ, SZASZ, Degree, Operator

ON_NODE = 1e-11  # a value this little above a node is on it, whatever its units did to it
WEIGHTS_AT_ONCE = 100_000  # what fits the processor's cache


def bernstein_cdf(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _normal_scores(BERNSTEIN, data, degree)


def szasz_cdf(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _normal_scores(SZASZ, data, degree)


def bbh_cdf(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _normal_scores(BBH, data, degree)


def mkz_cdf(data: Dataset, *, degree: Degree | None = None) -> Dataset:
    return _normal_scores(MKZ, data, degree)


def smoothed_cdf(operator: Operator, m: int, t: Floats) -> Floats:
    """L(f; t), where each row of t spans [0, 1] and f is its empirical distribution function.

    An observation adds 1/n times the weight of the nodes from it up. That is one minus a finite
    sum, so no infinite sum is cut short. MKZ, whose nodes crowd below 1, has a closed form for
    the observations beyond its first few nodes.
    """
    genes, n = t.shape
    terms = (3 if operator.far_weight else 1) * (m + 1)
    nodes_below = np.searchsorted(operator.nodes(m, terms), t - ON_NODE)
    far = nodes_below == terms
    slots = nodes_below + (terms + 1) * np.arange(genes)[:, None]
    histogram = np.bincount(slots[~far], minlength=genes * (terms + 1)).reshape(genes, -1)
    near = histogram.sum(axis=1, keepdims=True).astype(float)
    above_node = (near - histogram.cumsum(axis=1))[:, : nodes_below[~far].max(), None]

    total = np.empty_like(t)
    samples_at_once = max(1, WEIGHTS_AT_ONCE // terms)
    genes_at_once = max(1, samples_at_once // n)
    for gene in range(0, genes, genes_at_once):
        for sample in range(0, n, samples_at_once):
            some = np.s_[gene : gene + genes_at_once, sample : sample + samples_at_once]
            weights = operator.weights(m, t[some], above_node.shape[1])
            total[some] = near[some[0]] - (weights @ above_node[some[0]])[..., 0]
    if operator.far_weight:
        for sample in np.flatnonzero((far & (t < 1)).any(axis=0)).tolist():
            rows = np.flatnonzero(far[:, sample] & (t[:, sample] < 1))
            total[rows] += operator.far_weight(m, t[rows], t[rows, sample, None] - ON_NODE)
        total[t == 1] = n
    return total / n


def _normal_scores(operator: Operator, data: Dataset, degree: int | None) -> Dataset:
    lowest, span = data.values.min(axis=0), np.ptp(data.values, axis=0)
    varies = span > CONSTANT * np.abs(lowest)
    scores = np.zeros_like(data.values)
    if varies.any():
        t = ((data.values - lowest)[:, varies] / span[varies]).T.copy()
        margin = 1 / (2 * data.n)
        levels = smoothed_cdf(operator, degree or data.n - 1, t)
        scores[:, varies] = ndtri(np.clip(levels, margin, 1 - margin)).T
    return replace(data, values=scores)
