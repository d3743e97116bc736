"""One simulated dataset."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bernstein_ggm.core import registry
from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.network import Network
from bernstein_ggm.core.steps import Step
from bernstein_ggm.simulation.gaussian import sample

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Simulation:
    """A dataset and the graph that it came from."""

    dataset: Dataset
    graph: Network

    @property
    def data(self) -> Floats:
        return self.dataset.values

    @property
    def adjacency(self) -> "sparse.csr_array":
        return self.graph.adjacency


def draw(
    graph: Network, strength: float, n: int, defects: Iterable[Step], rng: np.random.Generator
) -> Dataset:
    """Gaussian samples on the graph, then each defect in turn."""
    data = Dataset(sample(graph, strength, n, rng))
    for name, options in defects:
        data = registry.bind("defect", name, options)(data, rng)
    return data
