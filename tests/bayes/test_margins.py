import numpy as np
import pytest

from bernstein_ggm import infer, simulate
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.transforms.margins import auto_normal, normalise


def first_rows(noise, count):
    return np.arange(len(noise))[:, None] < count


SPOILT = {
    "log-normal": lambda x, rng: np.exp(1.5 * x),
    "outlying cells": lambda x, rng: x + 30 * (rng.random(x.shape) < 0.03),
    "a shifted sample": lambda x, rng: x + 10 * first_rows(x, 1),
    "a noisy sample": lambda x, rng: x * (1 + 9 * first_rows(x, 1)),
    "heavy tails": lambda x, rng: x / np.sqrt(rng.chisquare(3, (len(x), 1))),
    "mostly zeros": lambda x, rng: np.exp(x) * (rng.random(x.shape) < 0.15),
    "shared zeros": lambda x, rng: (5 + x) * first_rows(x, 0.4 * len(x)),
    "low counts": lambda x, rng: rng.poisson(0.3, x.shape).astype(float),
}


def spoilt(kind, n, p=100):
    rng = np.random.default_rng(n)
    return SPOILT[kind](rng.standard_normal((n, p)), rng)


@pytest.mark.filterwarnings("ignore::bernstein_ggm.core.errors.ConvergenceWarning")
@pytest.mark.parametrize("kind", SPOILT)
def test_spoilt_noise_gives_no_edges(kind):
    quick = {"effort": 0.25, "max_chains": 2}
    assert sum(len(infer(spoilt(kind, n), **quick)) for n in (10, 20, 60)) <= 1
    misled = [infer(spoilt(kind, n), "bayes", **quick) for n in (10, 20, 60)]  # by the raw data
    assert sum(map(len, misled)) > 3


@pytest.mark.parametrize("n", [10, 30])
@pytest.mark.parametrize("kind", SPOILT)
def test_units_and_order_change_nothing(kind, n):
    rng, values = np.random.default_rng(0), spoilt(kind, n)
    rows, columns = rng.permutation(n), rng.permutation(100)
    plain = auto_normal(Dataset(values, tuple(range(100))))
    rescaled = (values + 2) * rng.lognormal(0, 3, 100)
    moved = auto_normal(Dataset(rescaled[rows][:, columns], tuple(columns)))
    expected = plain.correlation.matrix[np.ix_(columns, columns)]
    assert np.abs(moved.correlation.matrix - expected).max() < 1e-9


@pytest.mark.parametrize("graph", ["hub", "scale_free"])
def test_gaussian_data_are_left_almost_alone(graph):
    datasets = [simulate(graph, 50, seed=seed).dataset for seed in range(50)]
    results = [normalise(data) for data in datasets]
    assert np.mean([result.scored for result in results]) < 0.02
    assert sum(len(result.set_aside) for result in results) <= 1
    kept = ~results[0].scored
    before, after = (np.corrcoef(d.values[:, kept].T) for d in (datasets[0], results[0].dataset))
    assert after == pytest.approx(before)


def test_an_outlying_sample_is_named_and_costs_a_degree_of_freedom():
    result = normalise(Dataset(spoilt("a shifted sample", 20)))
    assert (result.set_aside.tolist(), result.dataset.effective_n) == ([0], 19)


def test_no_sample_is_set_aside_at_the_minimum():
    assert auto_normal(Dataset(spoilt("a shifted sample", 8))).effective_n == 8


def test_a_network_is_found_behind_log_normal_margins():
    simulation = simulate("hub", 60, 30, seed=0, defects="lognormal")
    network = infer(simulation.data, select="best_f")
    assert np.isin(simulation.graph.pairs, network.pairs).mean() > 0.8
