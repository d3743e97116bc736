"""The rotation criteria, against their definitions."""

import numpy as np
import pytest

from bernstein_ggm import Dataset, InputError, infer, simulate, transform
from bernstein_ggm.estimators.solvers import rotations
from bernstein_ggm.selection.ric import ric_2016_penalty, ric_penalty


def by_definition_2016(values):
    products = (np.roll(values, -r, axis=0).T @ values for r in range(1, len(values) + 1))
    return min(np.abs(np.tril(matrix, -1)).max() for matrix in products) / len(values)


def by_definition(values, shifts):
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    apart = ~np.eye(values.shape[1], dtype=bool)
    products = (np.roll(scores, r, axis=0).T @ scores for r in shifts)
    return min(np.abs(matrix[apart]).max() for matrix in products) / len(values)


@pytest.mark.parametrize("seed", range(25))
def test_definitions_on_random_tables(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 41), rng.integers(3, 200)
    values = rng.normal(rng.choice([0, 5]), 1, (n, p)) * rng.lognormal(0, seed % 4, p)
    data = Dataset.of(values)
    assert ric_2016_penalty(data) == pytest.approx(by_definition_2016(values), rel=1e-12)
    assert ric_penalty(data) == pytest.approx(by_definition(values, range(1, n)), rel=1e-12)


@pytest.mark.parametrize("operator", ["none", "bernstein", "szasz", "bbh", "mkz"])
def test_ric_2016_after_the_operators(operator):
    values = transform(simulate("hub", 100, seed=1).data, operator)
    for estimator in ("mb", "glasso"):
        penalty = infer(values, estimator, select="ric_2016").penalty
        assert penalty == pytest.approx(by_definition_2016(values), rel=1e-12)


def test_many_samples_use_twenty_evenly_spread_shifts():
    values = simulate("hub", 30, 400, seed=2).data
    expected = by_definition(values, range(10, 201, 10))
    assert ric_penalty(Dataset.of(values)) == pytest.approx(expected, rel=1e-12)


def test_only_ric_2016_depends_on_units():
    values = simulate("hub", 50, seed=3).data
    usual, scaled = Dataset.of(values), Dataset.of(0.3 * values)
    assert ric_2016_penalty(scaled) == pytest.approx(0.09 * ric_2016_penalty(usual))
    assert ric_penalty(Dataset.of(1e200 * values + 1e200)) == pytest.approx(ric_penalty(usual))


def test_ric_matches_pyhuge():
    pyhuge = pytest.importorskip("pyhuge")
    values = simulate("hub", 80, seed=4).data
    peer = pyhuge.huge_select(pyhuge.huge(values), "ric")
    # pyhuge standardises, but like the 2016 rule it takes each pair in one order only.
    scores = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    assert ric_2016_penalty(Dataset.of(scores)) == pytest.approx(peer.opt_lambda)
    assert 1 < ric_penalty(Dataset.of(values)) / peer.opt_lambda < 1.15


def test_threads_find_the_same_penalty(monkeypatch):
    monkeypatch.setattr(rotations, "_PRODUCTS_PER_THREAD", 1)
    data = simulate("hub", 400, seed=5).dataset
    for criterion in (ric_penalty, ric_2016_penalty):
        assert len({criterion(data, threads) for threads in (1, 2, 3, 7)}) == 1


def test_adjustment_does_not_let_noise_in():
    rng = np.random.default_rng(6)
    edges = {"plain": 0, "adjusted": 0}
    for values in rng.normal(size=(60, 20, 60)):
        adjusted = transform(values, "adjust", batches=rng.permutation(20) % 7)
        edges["plain"] += len(infer(values, "correlation"))
        edges["adjusted"] += len(infer(adjusted, "correlation"))
    assert 0.5 < edges["adjusted"] / edges["plain"] < 1.5


@pytest.mark.parametrize("correlation", ["kendall", "spearman"])
def test_with_skeptic_only_ranks_count(correlation):
    values = simulate("hub", 40, seed=7).data
    usual, skewed = (infer(x, "mb", correlation=correlation) for x in (values, np.exp(3 * values)))
    assert usual.penalty == skewed.penalty


@pytest.mark.parametrize("selector", ["ric", "ric_2016", "stars"])
def test_resampling_needs_rows(selector):
    with pytest.raises(InputError, match="needs the samples"):
        infer(np.eye(5), "mb", select=selector, n=30)
