"""Stage 2: samples from the graph, with their defects."""

import numpy as np

from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.network import Network
from bernstein_ggm.core.steps import Step
from bernstein_ggm.simulation.draw import draw
from bernstein_ggm.study.job import Replicate


def data(
    replicate: Replicate, graph: Network, *, strength: float, n: int, defects: list[Step]
) -> Dataset:
    return draw(graph, strength, n, defects, np.random.default_rng(replicate.seed_for("data")))
