"""mb, the elastic net and the adaptive lasso."""

import numpy as np
import pytest
from optimality import correlations, edge_agreement, lasso_residual
from sklearn.linear_model import ElasticNet, Lasso

from bernstein_ggm import Dataset, infer, path, simulate
from bernstein_ggm.core.errors import ConvergenceWarning
from bernstein_ggm.estimators.solvers import regressions
from bernstein_ggm.estimators.solvers.active_set import UNCONVERGED

DATA = simulate("hub", 25, 40, seed=3, signs="mixed").data
SCORES = (DATA - DATA.mean(axis=0)) / DATA.std(axis=0)
EXACT = {"fit_intercept": False, "tol": 1e-13, "max_iter": 100_000}


def reference(model, scales=None):
    """Each node's regression by scikit-learn. Scaling a column up divides its penalty."""
    p = SCORES.shape[1]
    scales = (1 - np.eye(p)) if scales is None else scales
    return np.array([model.fit(SCORES * s, SCORES[:, j]).coef_ * s for j, s in enumerate(scales)])


def merged(beta, rule="or"):
    return np.where((np.abs(beta) > np.abs(beta.T)) == (rule == "or"), beta, beta.T)


@pytest.mark.parametrize("penalties", [[0.9, 0.5, 0.2, 0.05], [1e-4], [0.3, 1e-3, 1e-7]])
def test_optimality_conditions(hard_table, penalties):
    assert lasso_residual(Dataset.of(hard_table), np.array(penalties)) < 1e-9
    assert all(network.converged for network in path(hard_table, "mb", penalties=penalties))


@pytest.mark.parametrize("ridge", [1e-8, 0.1])
def test_optimality_conditions_with_a_ridge(hard_table, ridge):
    assert lasso_residual(Dataset.of(hard_table), np.array([0.4, 0.01]), ridge) < 1e-9


@pytest.mark.parametrize("seed", range(40))
def test_optimality_conditions_on_random_shapes(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(3, 70), rng.integers(2, 140)
    values = rng.standard_t(2, (n, p)) + rng.exponential() * rng.normal(size=(n, 1))
    penalties = np.sort(10 ** rng.uniform(-2.5, 0, rng.integers(1, 5)))[::-1]
    assert lasso_residual(Dataset.of(values), penalties) < 1e-9


def test_an_active_set_may_outgrow_its_first_allocation(monkeypatch):
    usual = infer(DATA, "elastic_net", penalty=0.01)
    monkeypatch.setattr(regressions, "_FIRST_CAPACITY", 2)
    assert np.array_equal(infer(DATA, "elastic_net", penalty=0.01).weight, usual.weight)


@pytest.mark.parametrize("rule", ["or", "and"])
def test_mb_matches_scikit_learn(rule):
    found = infer(DATA, "mb", penalty=0.15, rule=rule).weights.toarray()
    np.testing.assert_allclose(found, merged(reference(Lasso(0.15, **EXACT)), rule), atol=1e-8)


def test_elastic_net_matches_scikit_learn():
    expected = merged(reference(ElasticNet(0.1 + 0.4, l1_ratio=0.1 / 0.5, **EXACT)))
    found = infer(DATA, "elastic_net", penalty=0.1, ridge=0.4).weights.toarray()
    np.testing.assert_allclose(found, expected, atol=1e-8)


@pytest.mark.parametrize("power", [0.5, 1, 2])
def test_adaptive_lasso_matches_scikit_learn(power):
    pilot = np.abs(reference(Lasso(0.08, **EXACT)))
    scales = (pilot / pilot.max(axis=1, keepdims=True)) ** power
    found = path(DATA, "adaptive_lasso", penalties=[0.3, 0.08], power=power)[1].weights.toarray()
    np.testing.assert_allclose(found, merged(reference(Lasso(0.08, **EXACT), scales)), atol=1e-8)


def test_adaptive_lasso_only_prunes_the_lasso(hard_table):
    pruned, full = (infer(hard_table, name, penalty=1e-4) for name in ("adaptive_lasso", "mb"))
    assert pruned.converged and np.isin(pruned.pairs, full.pairs).all()


@pytest.mark.parametrize("rule", ["or", "and"])
@pytest.mark.parametrize(("n", "p"), [(20, 150), (100, 60)])
def test_default_path_matches_pyhuge(n, p, rule):
    pyhuge = pytest.importorskip("pyhuge")
    values = simulate("scale_free", p, n, seed=4).data
    networks, peer = path(values, "mb", rule=rule), pyhuge.huge(values, sym=rule)
    np.testing.assert_allclose([network.penalty for network in networks], peer.lambda_path)
    assert len(networks[0]) == 0 and edge_agreement(networks, peer.path) > 0.99


def test_two_variables_give_the_soft_threshold():
    pair = DATA[:, :2] @ [[1, -1], [0, 1]]
    correlation = correlations(pair)[0, 1]
    assert correlation < -0.2
    assert infer(pair, "mb", penalty=0.2).weight == pytest.approx([correlation + 0.2])


@pytest.mark.parametrize("estimator", ["mb", "adaptive_lasso", "elastic_net"])
def test_duplicates_are_treated_alike_in_any_order(estimator):
    values = np.column_stack([DATA, DATA[:, :8], -2 * DATA[:, :3]])
    order = np.random.default_rng(0).permutation(values.shape[1])
    usual, shuffled = (
        infer(table, estimator, penalty=0.1).weights.toarray()
        for table in (values, values[:, order])
    )
    np.testing.assert_allclose(shuffled, usual[np.ix_(order, order)], atol=1e-9)


def test_a_solver_that_stops_short_says_so(monkeypatch):
    solve_paths = regressions.solve_paths

    def failing_at_the_last_penalty(*arguments):
        used = solve_paths(*arguments)
        arguments[-1].status[0, -1] = UNCONVERGED
        return used

    monkeypatch.setattr(regressions, "solve_paths", failing_at_the_last_penalty)
    with pytest.warns(ConvergenceWarning, match="at penalty 0.2,"):
        networks = path(DATA, "mb", penalties=[0.5, 0.2])
    assert [network.converged for network in networks] == [True, False]


@pytest.mark.parametrize("gap", [1e-6, 1e-7, 1e-8, 1e-9, 1e-11])
def test_near_duplicates_do_not_pass_for_duplicates(gap):
    rng = np.random.default_rng(1)
    values = np.tile(rng.normal(size=(20, 30)), 3) + gap * rng.normal(size=(20, 90))
    assert lasso_residual(Dataset.of(values), np.array([0.2, 0.014, 0.004])) < 1e-10
