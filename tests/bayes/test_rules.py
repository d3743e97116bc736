from itertools import combinations

import numpy as np
import pytest

from bernstein_ggm.core.network import Network
from bernstein_ggm.selection.posterior import best_f, false_discovery_rate


def posterior(probability, **details):
    count = len(probability)
    ends = np.zeros(count, int), np.arange(1, count + 1)
    return Network(99, *ends, np.ones(count), probability=np.array(probability), details=details)


def test_fdr_keeps_the_most_edges_within_the_rate():
    chosen = false_discovery_rate(posterior([0.7, 1.0, 0.6, 1.0, 0.1], chains=4))
    assert chosen.target.tolist() == [2, 4, 1]
    assert chosen.details == {"chains": 4, "expected_false_edges": pytest.approx(0.3)}
    assert chosen.candidates.probability.tolist() == [1, 1, 0.7, 0.6, 0.1]


def test_certain_edges_do_not_admit_improbable_ones():
    edges = posterior([1.0] * 50 + [0.6, 0.3, 0.01])
    assert [len(false_discovery_rate(edges, fdr=rate)) for rate in (0.1, 0.4, 0.5)] == [51, 52, 53]


@pytest.mark.parametrize("seed", range(5))
def test_best_f_beats_every_other_subset(seed):
    probability = np.random.default_rng(seed).random(8) ** 2

    def expected_f(chosen):
        return 2 * sum(chosen) / (len(chosen) + probability.sum())

    best = max(expected_f(s) for k in range(9) for s in combinations(probability, k))
    assert expected_f(best_f(posterior(probability)).probability) == pytest.approx(best)


def test_best_f_counts_the_edges_that_are_not_listed():
    assert len(best_f(posterior([1.0, 0.3]))) == 1
    assert len(best_f(posterior([1.0, 0.3], expected_edges=10))) == 2


@pytest.mark.parametrize("rule", [best_f, false_discovery_rate])
def test_an_empty_posterior_gives_an_empty_network(rule):
    chosen = rule(posterior([]))
    assert (len(chosen), chosen.details["expected_false_edges"]) == (0, 0)
