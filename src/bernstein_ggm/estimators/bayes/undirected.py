"""From directed graphs to the Gaussian graphical model: co-parents, and the edges' weights."""

import math
from typing import NamedTuple

import numpy as np

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.jit import kernel
from bernstein_ggm.estimators.bayes.compiled import Nodes
from bernstein_ggm.estimators.bayes.correlations import Correlations, cholesky
from bernstein_ggm.estimators.bayes.score import log_likelihood_ratio
from bernstein_ggm.estimators.bayes.tally import Shares, Tally

NEGLIGIBLE = 0.005
OFTEN_COPARENTS = 0.2
NEIGHBOUR = 0.3  # the probability from which a node is conditioned on
MOST_NEIGHBOURS = 30

# Five quantiles of the log-normal effect size between co-parents, with either sign.
_SIZES = np.tanh(0.22 * np.exp(0.5 * np.array([-1.28, -0.52, 0, 0.52, 1.28])))
COPARENT_CORRELATIONS = np.concatenate([_SIZES, -_SIZES])


class Edges(NamedTuple):
    one: Indices
    other: Indices
    probability: Floats
    weight: Floats
    expected: float  # the number of edges, with those too improbable to be listed

    @classmethod
    def none(cls) -> "Edges":
        return cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0), 0.0)


def undirected_edges(tally: Tally, data: Correlations, n: int) -> Edges:
    """A pair is joined if it has a directed edge, or a common child and a partial correlation."""
    p = len(data.shortlists)
    edges, coparents = tally
    pairs = np.union1d(
        edges.pairs[edges.values >= NEGLIGIBLE], coparents.pairs[coparents.values > OFTEN_COPARENTS]
    )
    one, other = np.divmod(pairs.astype(np.int64), p)
    direct = edges.at(pairs)
    indirect = np.minimum(coparents.at(pairs), 1 - direct)

    partial, given = np.empty(len(pairs)), np.empty(len(pairs))
    lists = _neighbour_lists(p, one, other, direct + indirect)
    most = min(n // 3, MOST_NEIGHBOURS)
    scratch = np.empty(most + 2, np.int32), np.empty((most + 2, most + 2))
    _partial_correlations(data, one, other, *lists, *scratch, partial, given)

    often = indirect > OFTEN_COPARENTS
    added = _coparent_probability(indirect[often], partial[often], n - given[often])
    direct[often] += added
    kept = direct >= NEGLIGIBLE
    expected = float(edges.values.sum() + added.sum())
    return Edges(one[kept], other[kept], direct[kept].clip(0, 1), partial[kept], expected)


def _coparent_probability(chance: Floats, partial: Floats, samples: Floats) -> Floats:
    """Most co-parents have a negligible partial correlation; the share that do not is learnt."""
    logs = log_likelihood_ratio(COPARENT_CORRELATIONS[:, None], partial, samples)
    factor = np.exp(np.minimum(logs, 50)).mean(axis=0)
    share = 0.2
    for _ in range(50):  # expectation-maximisation, under a Beta(2, 10) prior
        joined = chance * share * factor / (share * factor + 1 - share)
        share = (joined.sum() + 1) / (chance.sum() + 10)
    return joined


def _neighbour_lists(
    p: int, one: Indices, other: Indices, closeness: Floats
) -> tuple[Indices, Indices, Floats]:
    """Where each node's list starts; then the neighbours, closest first, and their closeness."""
    near = closeness > NEIGHBOUR
    nodes, neighbours = np.hstack([(one[near], other[near]), (other[near], one[near])])
    closeness = np.tile(closeness[near], 2)
    order = np.lexsort([-closeness, nodes])
    return np.searchsorted(nodes[order], np.arange(p + 1)), neighbours[order], closeness[order]


@kernel
def _partial_correlations(
    data: Correlations,
    ones: Indices,
    others: Indices,
    starts: Indices,
    neighbours: Indices,
    closeness: Floats,
    chosen: Nodes,
    lower: Floats,
    partials: Floats,
    given: Floats,
) -> None:
    """Each pair's partial correlation given the closest neighbours of either, and their number."""
    for pair in range(len(ones)):
        one, other = ones[pair], others[pair]
        left, right, count = starts[one], starts[other], 0
        while count < len(chosen) - 2:
            has_left, has_right = left < starts[one + 1], right < starts[other + 1]
            if has_left and not (has_right and closeness[right] > closeness[left]):
                node, left = neighbours[left], left + 1
            elif has_right:
                node, right = neighbours[right], right + 1
            else:
                break
            is_new = node != one and node != other
            for place in range(count):
                is_new &= chosen[place] != node
            chosen[count] = node
            count += is_new
        chosen[count], chosen[count + 1] = one, other
        cholesky(data, chosen, count + 2, lower)
        shared, own = lower[count + 1, count], lower[count + 1, count + 1]
        partials[pair], given[pair] = shared / math.sqrt(shared**2 + own**2), count
