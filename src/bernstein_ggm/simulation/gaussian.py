"""Samples of the Gaussian graphical model on a graph, without a dense inverse.

The precision matrix is v·A + (|smallest eigenvalue of v·A| + 0.2)·I, and every variable is scaled
to variance 1. Leaves are eliminated one at a time, which solves a forest in O(np); only the parts
with cycles are factorised, each on its own.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.network import Network
from bernstein_ggm.simulation.banded import as_band, colour_band

DIAGONAL_MARGIN = 0.2
DENSE_EIGENVALUES_UP_TO = 120  # nodes; Lanczos iteration is faster beyond


def sample(graph: Network, strength: float, n: int, rng: np.random.Generator) -> Floats:
    """n independent rows of N(0, Σ)."""
    return colour(graph, strength, rng.standard_normal((graph.p, n))).T.copy()


def colour(graph: Network, strength: float, noise: Floats) -> Floats:
    """Turn white noise, one row per node, into noise with covariance Σ. Works in place."""
    if graph.p > DENSE_EIGENVALUES_UP_TO and (thin := as_band(graph)):
        order, band = thin
        noise[order] = colour_band(-strength * band, DIAGONAL_MARGIN, noise[order])
        return noise
    coupling = -strength * graph.weight
    pivot = np.full(graph.p, strength * _spectral_shift(graph) + DIAGONAL_MARGIN)
    remaining = np.ones(len(graph), dtype=bool)
    regressions = []
    for edges, leaves, parents in _peel(graph):
        slope = -coupling[edges] / pivot[leaves]
        np.add.at(pivot, parents, slope * coupling[edges])
        regressions.append((leaves, parents, slope))
        remaining[edges] = False

    variance = 1 / pivot
    core = graph.take(remaining)
    deviation = np.sqrt(variance)
    for nodes, weights in _components(core):
        precision = np.diag(pivot[nodes]) - strength * weights
        factor = linalg.cholesky(precision, overwrite_a=True, check_finite=False)
        root, _ = linalg.lapack.dtrtri(factor, overwrite_c=True)
        noise[nodes], deviation[nodes] = root @ noise[nodes], 1.0
        variance[nodes] = np.einsum("ij,ij->i", root, root)
    noise *= deviation[:, None]
    for leaves, parents, slope in reversed(regressions):
        noise[leaves] += slope[:, None] * noise[parents]
        variance[leaves] += slope**2 * variance[parents]
    noise /= np.sqrt(variance)[:, None]
    return noise


def _spectral_shift(graph: Network) -> float:
    """|Smallest eigenvalue| of A, which is minus the matrix of partial-correlation signs."""
    if len(graph) == 0:
        return 0.0
    if graph.p <= DENSE_EIGENVALUES_UP_TO:
        upper = np.zeros((graph.p, graph.p))
        upper[graph.source, graph.target] = graph.weight
        return float(np.linalg.eigvalsh(upper, UPLO="U")[-1])
    start = np.random.default_rng(0).standard_normal(graph.p)
    return float(eigsh(graph.weights, 1, which="LA", v0=start, tol=1e-8)[0][0])


def _peel(graph: Network) -> Iterator[tuple[Indices, Indices, Indices]]:
    """Rounds of (edges, leaves, their parents), until no leaf is left."""
    edges, source, target = np.arange(len(graph)), graph.source, graph.target
    while True:
        degree = np.bincount(np.concatenate([source, target]), minlength=graph.p)
        source_is_leaf = degree[source] == 1
        outer = source_is_leaf | (degree[target] == 1)
        if not outer.any():
            return
        leaves = np.where(source_is_leaf, source, target)
        yield edges[outer], leaves[outer], (source + target - leaves)[outer]
        edges, source, target = edges[~outer], source[~outer], target[~outer]


def _components(graph: Network) -> Iterator[tuple[Indices, Floats]]:
    """The nodes and the dense weights of each connected part that has edges."""
    if len(graph) == 0:
        return
    weights: sparse.csr_array = graph.weights
    labels = connected_components(weights, directed=False)[1]
    place = np.empty(graph.p, dtype=np.int64)
    for label in np.unique(labels[graph.source]):
        nodes, inside = np.flatnonzero(labels == label), labels[graph.source] == label
        place[nodes] = np.arange(len(nodes))
        block = np.zeros((len(nodes), len(nodes)))
        block[place[graph.source[inside]], place[graph.target[inside]]] = graph.weight[inside]
        yield nodes, block + block.T
