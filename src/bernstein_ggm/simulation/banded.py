"""Long, thin graphs, as band matrices. Their eigenvalues crowd, which stalls Lanczos iteration."""

import numpy as np
from scipy import linalg
from scipy.sparse.csgraph import reverse_cuthill_mckee

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.network import Network

WIDEST = 10


def as_band(graph: Network) -> tuple[Indices, Floats] | None:
    """An order of the nodes, and the weights in LAPACK's lower band storage, if they fit."""
    order = reverse_cuthill_mckee(graph.weights, symmetric_mode=True)
    place = np.argsort(order)
    ends = place[graph.source], place[graph.target]
    gaps = np.abs(ends[0] - ends[1])
    if not 0 < gaps.max(initial=0) <= WIDEST:
        return None
    band = np.zeros((gaps.max() + 1, graph.p))
    band[gaps, np.minimum(*ends)] = graph.weight
    return order, band


def colour_band(coupling: Floats, margin: float, noise: Floats) -> Floats:
    """Noise of unit variances, whose precision is the coupling shifted to `margin` above zero."""
    lowest = linalg.eigvals_banded(coupling, lower=True, select="i", select_range=(0, 0))[0]
    precision = coupling.copy()
    precision[0] = margin - lowest
    factor = linalg.cholesky_banded(precision, lower=True)
    coloured, _ = linalg.lapack.dtbtrs(factor, noise, uplo="L", trans="T")
    return coloured / np.sqrt(_variances(factor))[:, None]


def _variances(factor: Floats) -> Floats:
    """The diagonal of the inverse: from the last node back, each is regressed on the next ones."""
    variances, slopes = factor[0] ** -2, (-factor[1:] / factor[0]).T
    window = np.zeros((slopes.shape[1],) * 2)  # the covariance of those next nodes
    for node in reversed(range(len(variances))):
        covariances = slopes[node] @ window
        variances[node] += covariances @ slopes[node]
        window[1:, 1:] = window[:-1, :-1]
        window[0, 1:] = window[1:, 0] = covariances[:-1]
        window[0, 0] = variances[node]
    return variances
