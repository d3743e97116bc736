"""One true graph: a family's draw, with shuffled labels and signed edges."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from bernstein_ggm.core import registry
from bernstein_ggm.core.network import Network

Signs = Literal["equal", "mixed"]


def generate(
    family: str, options: Mapping[str, Any], p: int, signs: Signs, rng: np.random.Generator
) -> Network:
    """A graph whose weights are the signs of its partial correlations.

    Equal signs are all negative, because the model puts +strength in the precision matrix.
    """
    graph = relabel(registry.bind("graph", family, options)(p, rng), rng)
    weight = rng.choice([-1.0, 1.0], len(graph)) if signs == "mixed" else -graph.weight
    return replace(graph, weight=weight)


def relabel(graph: Network, rng: np.random.Generator) -> Network:
    """The same shape on shuffled nodes, with unit weights."""
    labels = rng.permutation(graph.p)
    return Network.from_ends(graph.p, labels[graph.source], labels[graph.target])
