"""StARS and EBIC."""

from dataclasses import replace

import numpy as np
import pytest

from bernstein_ggm import Dataset, InputError, Network, infer, path, simulate
from bernstein_ggm.estimators.neighbourhood import mb
from bernstein_ggm.estimators.penalties import default_penalties
from bernstein_ggm.selection.ebic import ebic, ebic_score
from bernstein_ggm.selection.stars import stars, subsample_size

HUB = simulate("hub", 40, 100, seed=1)


def frequencies(values, penalties, size, seed=0):
    """Per penalty, how often mb selects each pair in the subsamples that `stars` draws."""
    rng = np.random.default_rng(seed)
    paths = [
        path(values[rng.permutation(len(values))[:size]], penalties=penalties) for _ in range(20)
    ]
    return np.mean([[network.adjacency.toarray() for network in one] for one in paths], axis=0)


@pytest.mark.parametrize(("n", "p"), [(20, 30), (100, 40), (20, 150), (60, 120), (400, 70)])
def test_stars_by_definition(n, p):
    data = simulate("scale_free", p, n, seed=2).dataset
    penalties = default_penalties(data, 19, 0.01)
    shares = frequencies(data.values, penalties, int(0.8 * n if n <= 144 else 10 * n**0.5))
    instability = (4 * shares * (1 - shares)).sum(axis=(1, 2)) / (p * (p - 1))
    last_stable = np.flatnonzero(instability >= 0.1)[0] - 1

    network = infer(data, "mb", select="stars")
    assert network.penalty == pytest.approx(penalties[last_stable])
    assert network.details["instability"] == pytest.approx(instability[last_stable])
    assert set(network.pairs) == set(infer(data, "mb", penalty=network.penalty).pairs)
    for edges in (network, network.candidates):
        assert edges.stability == pytest.approx(shares[last_stable][edges.source, edges.target])
    assert network.candidates.stability.sum() == pytest.approx(shares[last_stable].sum() / 2)
    assert np.isin(network.pairs, network.candidates.pairs).all()
    assert (np.diff(network.candidates.stability) <= 0).all()


def test_stars_matches_pyhuge():
    pyhuge = pytest.importorskip("pyhuge")
    peer_path = pyhuge.huge(HUB.data)
    peer = pyhuge.huge_select(peer_path, "stars")
    network = infer(HUB.data, "mb", select="stars")
    step = np.abs(peer_path.lambda_path - network.penalty).argmin()
    assert 0.75 < network.penalty / peer.opt_lambda < 1.33  # one step: it draws other subsamples
    assert network.details["instability"] == pytest.approx(peer.variability[step], rel=0.3)


def test_stars_says_when_no_penalty_reaches_the_threshold():
    with pytest.warns(UserWarning, match="no penalty"):
        network = infer(simulate("hub", 60, 8, seed=3).data, "mb", select="stars", threshold=0.9)
    assert network.details["threshold_reached"] is False


def test_subsamples_shrink_after_adjustment():
    data = Dataset(np.zeros((20, 2)))
    assert [subsample_size(replace(data, lost_df=lost), None) for lost in (0, 10)] == [16, 13]
    with pytest.raises(InputError, match="at least 4 samples"):
        infer(HUB.data[:3], "mb", select="stars")


@pytest.mark.parametrize("scale", [0.01, 100])
@pytest.mark.parametrize("selector", [stars, ebic])
def test_the_path_extends_both_ways(selector, scale):
    def on_another_scale(data, penalties):
        return mb(data, penalties * scale)

    found, usual = selector(HUB.dataset, on_another_scale), selector(HUB.dataset, mb)
    assert found.penalty == pytest.approx(usual.penalty) and len(found) == len(usual) > 0


def test_ebic_is_the_gaussian_criterion_on_disjoint_edges():
    source, target, (n, p) = np.array([0, 2, 7]), np.array([1, 5, 9]), HUB.data.shape
    matrix, fitted = np.corrcoef(HUB.data.T), np.eye(p)
    fitted[source, target] = fitted[target, source] = matrix[source, target]
    deviance = n * (np.linalg.slogdet(fitted)[1] + np.trace(np.linalg.solve(fitted, matrix)) - p)
    score = ebic_score(HUB.dataset, Network(p, source, target, np.ones(3)), 0.5)
    assert score == pytest.approx(deviance + 3 * (np.log(n) + 2 * np.log(p)), abs=1e-5)


@pytest.mark.parametrize(("n", "lost_df"), [(30, 0), (100, 0), (100, 15)])
def test_ebic_score_by_least_squares(n, lost_df):
    values = HUB.data[:n]
    scores = (values - values.mean(axis=0)) / values.std(axis=0)
    network = infer(values, "mb", penalty=0.3)
    expected = len(network) * (np.log(n - lost_df) + 4 * np.log(40))
    for node, linked in enumerate(network.adjacency.toarray() > 0):
        slopes = np.linalg.lstsq(scores[:, linked], scores[:, node])[0]
        residuals = scores[:, node] - scores[:, linked] @ slopes
        expected += (n - lost_df) / 2 * np.log(np.mean(residuals**2))
    score = ebic_score(Dataset(values, lost_df=lost_df), network, 1.0)
    assert score == pytest.approx(expected, abs=1e-3)


def test_ebic_finds_the_best_of_the_whole_path():
    whole = path(HUB.data, penalties=default_penalties(HUB.dataset, 55, 0.01))
    lowest = min(ebic_score(HUB.dataset, network, 0.5) for network in whole)
    assert infer(HUB.data, "mb", select="ebic").details["ebic"] == pytest.approx(lowest)


def test_ebic_recovers_a_graph_and_leaves_noise_empty():
    drawn = simulate("band", 30, 1000, seed=4)
    found = infer(np.corrcoef(drawn.data.T), "mb", select="ebic", n=1000)
    assert set(found.pairs) == set(drawn.graph.pairs)
    assert len(infer(np.random.default_rng(4).normal(size=(100, 50)), "mb", select="ebic")) == 0


@pytest.mark.filterwarnings("ignore:StARS found no penalty")
@pytest.mark.parametrize("selector", ["ric", "ric_2016", "stars", "ebic"])
@pytest.mark.parametrize("estimator", ["mb", "glasso", "correlation"])
def test_degenerate_tables(estimator, selector):
    gene = HUB.data[:12, :1]
    assert len(infer(np.zeros((12, 3)), estimator, select=selector)) == 0
    assert len(infer(np.column_stack([gene, np.ones(12)]), estimator, select=selector)) == 0
    assert len(infer(np.column_stack([gene, gene]), estimator, select=selector)) == 1
