"""Random graph families. Nodes come in the order they were made; `generate` shuffles them."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Ge, Interval

from bernstein_ggm.core.arrays import Indices
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.network import Network

Count = Annotated[int, Ge(1)]
Probability = Annotated[float, Interval(gt=0, le=1)]


def scale_free(p: int, rng: np.random.Generator) -> Network:
    """Nodes 0 and 1 start joined with weight 2; a newcomer picks a node in proportion to weight."""
    urn, parents = [0, 0, 1, 1], [0]
    for node, draw in enumerate(rng.integers(2 * np.arange(2, p)).tolist(), start=2):
        parents.append(urn[draw])
        urn += (urn[draw], node)
    return Network.from_ends(p, np.array(parents), np.arange(1, p))


def hub(p: int, rng: np.random.Generator, *, groups: Count | None = None) -> Network:
    """The first node of each group is joined to the rest of it."""
    members = _groups(p, groups)
    centres = np.repeat([group[0] for group in members], [len(group) for group in members])
    return Network.from_ends(p, centres, np.arange(p))


def cluster(
    p: int,
    rng: np.random.Generator,
    *,
    groups: Count | None = None,
    probability: Probability | None = None,
) -> Network:
    """Independent edges within each group; by default about six per node."""
    members = _groups(p, groups)
    probability = probability or min(1.0, 6 / min(p / len(members), 20))
    ends = np.hstack([group[0] + _random_pairs(len(group), probability, rng) for group in members])
    return Network.from_ends(p, *ends)


def band(p: int, rng: np.random.Generator, *, width: Count = 1) -> Network:
    """Nodes at most `width` places apart are joined."""
    source, gap = np.indices((p, min(width, p))).reshape(2, -1)
    target = source + gap + 1
    return Network.from_ends(p, source[target < p], target[target < p])


def random(p: int, rng: np.random.Generator, *, probability: Probability | None = None) -> Network:
    """Independent edges; by default about three per node."""
    return Network.from_ends(p, *_random_pairs(p, probability or min(1.0, 3 / p), rng))


def _groups(p: int, count: int | None) -> list[Indices]:
    if count is not None and count > p:
        raise InputError(f"{p} nodes cannot form {count} groups.")
    return np.array_split(np.arange(p), count or max(2, math.ceil(p / 20)))


def _random_pairs(size: int, probability: float, rng: np.random.Generator) -> Indices:
    """Each pair with the given probability, without listing all pairs."""
    total = size * (size - 1) // 2
    chosen = rng.choice(total, rng.binomial(total, probability), replace=False)
    high = ((1 + np.sqrt(1 + 8 * chosen)) // 2).astype(np.int64)
    return np.stack([chosen - high * (high - 1) // 2, high])
