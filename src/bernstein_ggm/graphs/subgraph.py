"""Connected parts of a user's own network."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from bernstein_ggm.core.arrays import Indices
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.network import Network
from bernstein_ggm.io.edge_list import read_edge_list


def edge_list(p: int, rng: np.random.Generator, *, file: Path) -> Network:
    """All edges among p nodes, grown from a random one by adding a random neighbour at a time."""
    if not file.is_file():
        raise InputError(f"There is no edge list at {file}.")
    adjacency, part_sizes = _network(file.resolve(), file.stat().st_mtime_ns)
    if part_sizes.max() < p:
        raise InputError(
            f"The largest connected part of {file} has {part_sizes.max()} nodes, fewer than "
            f"p = {p}."
        )
    frontier = [int(rng.choice(np.flatnonzero(part_sizes >= p)))]
    seen, chosen = set(frontier), []
    for draw in rng.random(p).tolist():
        node = frontier.pop(int(draw * len(frontier)))
        chosen.append(node)
        neighbours = adjacency.indices[adjacency.indptr[node] : adjacency.indptr[node + 1]]
        frontier += [other for other in neighbours.tolist() if other not in seen]
        seen.update(neighbours.tolist())
    return Network.from_ends(p, *adjacency[chosen][:, chosen].nonzero())


@lru_cache(maxsize=4)
def _network(file: Path, modified: int) -> tuple[sparse.csr_array, Indices]:
    """The adjacency matrix, with nodes sorted by name, and the size of each node's part."""
    names, ends = np.unique(np.array(read_edge_list(file)), return_inverse=True)
    adjacency = Network.from_ends(len(names), *ends.reshape(-1, 2).T).adjacency
    labels = connected_components(adjacency, directed=False)[1]
    return adjacency, np.bincount(labels)[labels]
