"""The graphical lasso."""

import numpy as np
import pytest
from optimality import correlations, edge_agreement, glasso_residual
from sklearn.covariance import graphical_lasso

from bernstein_ggm import InputError, infer, path, simulate, transform
from bernstein_ggm.core.errors import ConvergenceWarning
from bernstein_ggm.estimators import glasso
from bernstein_ggm.estimators.solvers import precision

DATA = simulate("hub", 25, 60, seed=3, signs="mixed").data


@pytest.mark.parametrize("penalties", [[1.5, 0.9, 0.5, 0.2, 0.05], [0.3], [1e-4]])
def test_optimality_conditions(hard_table, penalties):
    for network in path(hard_table, "glasso", penalties=penalties):
        assert network.converged and glasso_residual(hard_table, network) < 1e-5


@pytest.mark.parametrize("seed", range(30))
def test_optimality_conditions_on_random_shapes(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(3, 70), rng.integers(2, 100)
    values = rng.standard_t(2, (n, p)) + rng.exponential() * rng.normal(size=(n, 1))
    for network in path(values, "glasso", penalties=10 ** rng.uniform(-2.5, 0, 3)):
        assert network.converged and glasso_residual(values, network) < 1e-5


def test_matches_scikit_learn():
    # scikit-learn leaves the diagonal unpenalised; adding the penalty to it is equivalent.
    _, expected = graphical_lasso(
        correlations(DATA) + 0.2 * np.eye(25), 0.2, tol=1e-9, enet_tol=1e-12, max_iter=1000
    )
    scale = expected.diagonal() ** -0.5
    found = infer(DATA, "glasso", penalty=0.2).weights.toarray()
    np.testing.assert_allclose(found, np.eye(25) - expected * np.outer(scale, scale), atol=1e-5)


@pytest.mark.parametrize("operator", ["none", "bernstein"])
def test_default_path_matches_pyhuge(operator):
    pyhuge = pytest.importorskip("pyhuge")
    values = transform(simulate("scale_free", 60, seed=4).data, operator)
    networks = path(values, "glasso")
    peer = pyhuge.huge(values, [network.penalty for network in networks], method="glasso")
    assert len(networks[0]) == 0 and edge_agreement(networks, peer.path) > 0.99


def test_a_vanishing_penalty_gives_the_partial_correlations():
    inverse = np.linalg.inv(correlations(DATA))
    scale = inverse.diagonal() ** -0.5
    found = infer(DATA, "glasso", penalty=1e-12).weights.toarray()
    np.testing.assert_allclose(found, np.eye(25) - inverse * np.outer(scale, scale), atol=1e-3)


def test_a_solver_that_stops_short_says_so(monkeypatch):
    for pace in ("_BOLD", "_WARM", "_CAUTIOUS"):
        monkeypatch.setattr(precision, pace, getattr(precision, pace)._replace(max_sweeps=1))
    with pytest.warns(ConvergenceWarning, match="at penalty 0.1,"):
        networks = path(DATA, "glasso", penalties=[1.0, 0.1])
    assert [network.converged for network in networks] == [True, False]


def test_the_limit_counts_linked_variables_only(monkeypatch):
    monkeypatch.setattr(glasso, "MAX_LINKED", 10)
    second = np.sort(np.abs(np.triu(correlations(DATA), 1)), axis=None)[-2]
    assert len(infer(DATA, "glasso", penalty=second)) == 1
    with pytest.raises(InputError, match="at most 10 variables"):
        infer(DATA, "glasso", penalty=0.1)


def test_groups_of_near_duplicates_converge_at_a_small_penalty():
    rng = np.random.default_rng(1)
    values = np.tile(rng.normal(size=(80, 10)), 3) + 1e-3 * rng.normal(size=(80, 30))
    network = infer(values, "glasso", penalty=2e-4)
    assert network.converged and glasso_residual(values, network) < 1e-5
