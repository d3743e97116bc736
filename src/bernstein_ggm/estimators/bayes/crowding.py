"""Edges within groups of correlated genes, where a sparse model is too sure of itself.

Two genes with the same many neighbours correlate strongly without being joined. Few samples cannot
show all those neighbours, so the sampler explains the correlation by one edge.
"""

import math

import numpy as np

from bernstein_ggm.core.arrays import Indices, Mask
from bernstein_ggm.core.jit import kernel
from bernstein_ggm.estimators.bayes.correlations import Correlations, correlation
from bernstein_ggm.estimators.bayes.tally import Shares

CROWD = 4  # genes that correlate with both ends
CLEAR = 3  # standard errors of Fisher's z
LEAF = 1.6  # expected neighbours; the one edge of a hub's child is not in doubt


def crowded(one: Indices, other: Indices, edges: Shares, data: Correlations, n: int) -> Mask:
    """Whether both ends have other neighbours, and several genes correlate clearly with both."""
    p = len(data.shortlists)
    degrees = np.bincount(np.hstack(np.divmod(edges.pairs, p)), np.tile(edges.values, 2), p)
    result = np.minimum(degrees[one], degrees[other]) > LEAF
    _keep_crowded(data, one, other, math.tanh(CLEAR / math.sqrt(n - 3)), result)
    return result


@kernel
def _keep_crowded(
    data: Correlations, ones: Indices, others: Indices, limit: float, kept: Mask
) -> None:
    p, listed = data.shortlists.shape
    for pair in range(len(ones)):
        one, other, found = ones[pair], others[pair], 0
        for place in range((listed or p) if kept[pair] else 0):
            node = data.shortlists[one, place] if listed else place
            if node != one and node != other and abs(correlation(data, one, node)) > limit:
                found += abs(correlation(data, other, node)) > limit
                if found == CROWD:
                    break
        kept[pair] = found == CROWD
