"""Checks of a solver's answer by dense linear algebra, for the tests and the speed benchmark."""

import numpy as np

from bernstein_ggm.estimators.solvers.regressions import regress_all


def correlations(values):
    """NumPy's correlation matrix, with a constant column uncorrelated with the rest."""
    varies = np.ptp(values, axis=0) > 0
    matrix = np.eye(values.shape[1])
    if varies.any():
        matrix[np.ix_(varies, varies)] = np.corrcoef(values[:, varies].T)
    return matrix


def violation(gradient, solution, penalty):
    """How far the gradient is from the penalty times a subgradient of the solution's ℓ1 norm."""
    active = np.abs(gradient - penalty * np.sign(solution))
    return float(np.where(solution != 0, active, np.abs(gradient) - penalty).max())


def lasso_residual(data, penalties, ridge=0.0):
    """The worst violation of the optimality conditions, over all nodes and penalties."""
    matrix, worst = correlations(data.values), 0.0
    coefficients, _ = regress_all(data.correlation, penalties, ridge=ridge)
    for step, penalty in enumerate(penalties):
        rows, variables, values = coefficients.entries(step, slice(None))
        beta = np.zeros_like(matrix)
        beta[rows, variables] = values
        gradient = matrix - beta @ matrix - ridge * beta
        np.fill_diagonal(gradient, 0)
        worst = max(worst, violation(gradient, beta, penalty))
    return worst


def glasso_residual(values, network):
    """The same for the precision matrix that a network's partial correlations imply."""
    scaled_precision = np.eye(network.p) - network.weights.toarray()
    assert np.linalg.eigvalsh(scaled_precision)[0] > 0
    inverse = np.linalg.inv(scaled_precision)
    scale = np.sqrt((1 + network.penalty) / inverse.diagonal())
    gradient = inverse * np.outer(scale, scale) - correlations(values)
    return violation(gradient, scaled_precision, network.penalty)


def edge_agreement(networks, adjacencies):
    """F between our edges and those of sparse matrices, pooled over the list."""
    shared = both = 0
    for network, adjacency in zip(networks, adjacencies, strict=True):
        theirs = (adjacency != 0).toarray()
        theirs = np.triu(theirs | theirs.T, 1)
        shared += theirs[network.source, network.target].sum()
        both += len(network) + theirs.sum()
    return float(2 * shared / both) if both else 1.0
