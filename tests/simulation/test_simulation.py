import networkx as nx
import numpy as np
import pytest
from scipy import stats

from bernstein_ggm import InputError, simulate
from bernstein_ggm.simulation.gaussian import colour

FAMILIES = ["scale_free", "hub", "cluster", "band", "random"]


def as_networkx(simulation):
    return nx.from_scipy_sparse_array(simulation.adjacency)


@pytest.mark.parametrize("p", [12, 150])
@pytest.mark.parametrize("signs", ["equal", "mixed"])
@pytest.mark.parametrize(
    ("family", "options"), [*((f, {}) for f in FAMILIES), ("band", {"width": 3})]
)
def test_the_covariance_is_the_models(family, options, signs, p):
    graph = simulate(family, p, seed=1, signs=signs, **options).graph
    coupling = -0.7 * graph.weights.toarray()
    shift = abs(np.linalg.eigvalsh(coupling)[0]) + 0.2
    covariance = np.linalg.inv(coupling + shift * np.eye(p))
    scale = np.sqrt(covariance.diagonal())
    root = colour(graph, 0.7, np.eye(p))
    assert root @ root.T == pytest.approx(covariance / np.outer(scale, scale), abs=1e-6)


def test_hub_graphs_are_stars():
    for p, sizes in ((50, [16, 17, 17]), (30, [15, 15]), (100, [20] * 5)):
        graph = as_networkx(simulate("hub", p, seed=0))
        stars = [graph.subgraph(part) for part in nx.connected_components(graph)]
        assert sorted(map(len, stars)) == sizes
        assert all(nx.is_isomorphic(star, nx.star_graph(len(star) - 1)) for star in stars)


def test_scale_free_trees_have_the_degrees_of_pyhuges():
    pyhuge = pytest.importorskip("pyhuge")
    ours = [simulate("scale_free", 40, seed=seed) for seed in range(300)]
    assert all(nx.is_tree(as_networkx(drawn)) for drawn in ours[:20])
    theirs = [
        pyhuge.huge_generator(n=5, d=40, graph="scale-free", verbose=False, random_state=seed).theta
        for seed in range(300)
    ]
    largest = [
        [int(a.sum(axis=0).max()) for a in side] for side in ([s.adjacency for s in ours], theirs)
    ]
    assert stats.ttest_ind(*largest).pvalue > 0.01


def test_labels_say_nothing_about_degree():
    degrees = sum(simulate("scale_free", 20, seed=s).adjacency.sum(axis=0) for s in range(400))
    assert degrees.max() < 1.3 * degrees.min()


def test_edge_counts():
    assert len(simulate("band", 30, width=2, seed=0).graph) == 29 + 28
    assert len(simulate("random", 400, probability=0.1, seed=0).graph) == pytest.approx(
        7980, rel=0.04
    )
    assert len(simulate("cluster", 40, probability=1, seed=0).graph) == 2 * 190


def test_subgraphs_of_an_edge_list_are_connected_and_induced(tmp_path):
    file = tmp_path / "edges.csv"
    ring = "".join(f"g{k},g{(k + 1) % 12}\n" for k in range(12))
    file.write_text(f"source,target\n{ring}x,y\n")
    for p, shape in ((7, nx.path_graph(7)), (12, nx.cycle_graph(12))):
        assert nx.is_isomorphic(as_networkx(simulate("edge_list", p, file=file, seed=p)), shape)
    with pytest.raises(InputError, match="has 12 nodes"):
        simulate("edge_list", 13, file=file)


def with_defect(n=400, **defect):
    """Clean and defective data from the same draw."""
    drawn = simulate("band", 200, n, seed=3, defects=defect)
    return simulate("band", 200, n, seed=3).data, drawn.dataset


def test_batches():
    clean, data = with_defect(name="batch", batches=4, shift=2, scale=0)
    assert list(data.batches) == [batch for batch in range(4) for _ in range(100)]
    shifts = (data.values - clean).reshape(4, 100, -1)
    assert shifts.std(axis=1).max() < 1e-12 and shifts.std() == pytest.approx(2, rel=0.1)
    mixed = list(with_defect(name="batch", batches=4, shuffled=True)[1].batches)
    assert mixed != sorted(mixed) == list(data.batches)


def test_drift_is_linear():
    clean, data = with_defect(name="drift", size=0.5)
    assert np.diff(data.values - clean, 2, axis=0) == pytest.approx(0, abs=1e-12)
    assert (data.values - clean).std() == pytest.approx(0.5, rel=0.15)


def test_margins():
    clean, data = with_defect(name="lognormal", spread=2)
    assert np.log(data.values) == pytest.approx(2 * clean)
    tails = with_defect(4000, name="heavy_tails", df=3)[1].values[:, 0]
    assert stats.kstest(tails, stats.t(3).cdf).pvalue > 0.01 > stats.kstest(tails, "norm").pvalue
    clean, data = with_defect(name="outliers", share=0.1)
    assert (data.values != clean).mean() == pytest.approx(0.1, abs=0.005)


def test_counts_follow_the_latent_values():
    clean, data = with_defect(name="counts", depth=1e5, library_spread=0)
    assert (data.values % 1 == 0).all()
    assert (np.log(data.values) - clean).std(axis=0).max() < 0.05


def test_a_smooth_signal_has_a_gaussian_autocorrelation():
    values = with_defect(401, name="smooth_signal", width=0.01, noise=0)[1].values
    assert (values[8:] * values[:-8]).mean() == pytest.approx(np.exp(-1), abs=0.05)
