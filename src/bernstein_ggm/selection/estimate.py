"""What a study keeps of a fit: its edges, compactly, and for a ranking in their order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.network import Network

WHOLE_PATH = "path"  # in place of a selector: keep the whole ranking


class Estimate(NamedTuple):
    """`pairs` are as in `Network`. Bit k of `on_path` marks the edges of the path's network k."""

    pairs: Indices
    converged: bool
    probability: Floats | None = None
    on_path: Indices | None = None

    @classmethod
    def of(cls, network: Network) -> "Estimate":
        return cls(_compact(network.pairs, network.p), network.converged, network.probability)

    @classmethod
    def of_path(cls, path: Sequence[Network]) -> "Estimate":
        """Edges by the penalty at which they first enter, then by their |weight| there."""
        p = path[0].p
        membership = np.zeros(p * p, np.min_scalar_type(2 ** len(path) - 1))
        entering = []
        for step, network in enumerate(path):
            pairs = network.pairs
            before = membership[pairs]
            membership[pairs] = before | (1 << step)
            new = np.flatnonzero(before == 0)
            entering.append(pairs[new[np.argsort(-np.abs(network.weight[new]), kind="stable")]])
        ranking = np.concatenate(entering)
        converged = all(network.converged for network in path)
        return cls(_compact(ranking, p), converged, on_path=membership[ranking])


def _compact(pairs: Indices, p: int) -> Indices:
    return pairs.astype(np.min_scalar_type(p * p))
