"""Thresholded correlation: a baseline that cannot tell direct from indirect links."""

import numpy as np

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.correlation import ROUNDING
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.solvers.threads import map_threads

MAX_EDGES = 50_000_000


def thresholded_correlation(data: Dataset, penalties: Floats, *, threads: int = 1) -> list[Network]:
    """The pairs whose correlation, which is their weight, exceeds the penalty in size."""
    correlation, lowest = data.correlation, penalties[-1] + ROUNDING
    counts: list[int] = []

    def edges_from(nodes: slice) -> tuple[Indices, Indices, Floats]:
        if sum(counts) > MAX_EDGES:
            raise InputError(
                f"More than {MAX_EDGES:,} correlations exceed {lowest:.3g}. Raise the penalty."
            )
        block = correlation.upper_block(nodes)
        kept = np.flatnonzero(np.abs(block) > lowest)
        counts.append(len(kept))
        source, target = np.divmod(kept.astype(np.int32), block.shape[1])
        return source + nodes.start, target + nodes.start, block.ravel()[kept]

    blocks = map_threads(edges_from, correlation.row_blocks(), threads)
    source, target, weight = map(np.concatenate, zip(*blocks, strict=True))
    networks = []
    for penalty in penalties[::-1].tolist():
        kept = np.flatnonzero(np.abs(weight) > penalty + ROUNDING)
        source, target, weight = source[kept], target[kept], weight[kept]
        networks.append(Network(data.p, source, target, weight, penalty=penalty))
    return networks[::-1]
