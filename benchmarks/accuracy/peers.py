"""Other methods. Each turns samples into an adjacency matrix; the slow ones are kept on disk."""

import hashlib
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy import sparse, stats
from scipy.sparse.csgraph import minimum_spanning_tree

from bernstein_ggm.core.arrays import Floats, Mask
from bernstein_ggm.core.correlation import Correlation
from bernstein_ggm.core.network import Network

# A peer returns its graph and the CPU seconds that it took.
Peer = Callable[[Floats], tuple[Mask, float]]

CACHE = user_cache_path("bernstein-ggm-benchmarks") / "accuracy"


def pyhuge_mb(criterion: str, values: Floats) -> tuple[Mask, float]:
    import pyhuge  # type: ignore[import-untyped]

    start = time.process_time()
    path = pyhuge.huge(values, method="mb", verbose=False)
    chosen = pyhuge.huge_select(path, criterion=criterion, verbose=False).refit
    return sparse.csr_array(chosen).toarray() != 0, time.process_time() - start


def bdgraph(function: str, values: Floats) -> tuple[Mask, float]:
    with tempfile.TemporaryDirectory() as folder:
        samples, graph = Path(folder, "samples.txt"), Path(folder, "graph.txt")
        np.savetxt(samples, values)
        script = Path(__file__).with_name("bdgraph.R")
        command = ["Rscript", str(script), function, str(samples), str(graph)]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        return np.loadtxt(graph) != 0, float(printed.split()[-1])


def chow_liu(values: Floats) -> Network:
    """The spanning tree of the largest absolute correlations."""
    tree = minimum_spanning_tree(2 - np.abs(np.corrcoef(values.T)))
    return Network.from_ends(values.shape[1], *tree.nonzero())


def thresholded_correlation(values: Floats) -> Network:
    """The correlations that pass Benjamini and Hochberg's rule at 0.2."""
    n, p = values.shape
    source, target = np.triu_indices(p, 1)
    correlations = Correlation.of(values).matrix[source, target]
    p_values = stats.beta.sf(correlations**2, 0.5, n / 2 - 1)
    kept = stats.false_discovery_control(p_values) <= 0.2
    return Network.from_ends(p, source[kept], target[kept])


SLOW_PEERS: dict[str, Peer] = {
    "RIC": partial(pyhuge_mb, "ric"),
    "StARS": partial(pyhuge_mb, "stars"),
    "bdgraph": partial(bdgraph, "bdgraph"),
    "bdgraph.mpl": partial(bdgraph, "bdgraph.mpl"),
}


def cached(name: str, values: Floats) -> tuple[Network, float]:
    """A slow peer's network and CPU seconds, computed once for each dataset."""
    digest = hashlib.sha256(values.astype(np.float32).tobytes()).hexdigest()[:20]
    file = CACHE / f"{name}-{digest}.npz"
    if not file.exists():
        adjacency, seconds = SLOW_PEERS[name](values)
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = file.with_suffix(".part.npz")
        np.savez(unfinished, ends=np.nonzero(adjacency), seconds=seconds)
        unfinished.replace(file)
    with np.load(file) as kept:
        return Network.from_ends(values.shape[1], *kept["ends"]), float(kept["seconds"])
