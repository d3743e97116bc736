"""`path(x, "mb")` beside `pyhuge.huge(x)`: the default path of 10 penalties, from raw data."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyhuge

from benchmarks.speed.measure import (
    Row,
    Settings,
    checked_agreement,
    checked_residual,
    duration,
    ratio,
    timed,
)
from bernstein_ggm import path, simulate
from tests.optimality import edge_agreement, lasso_residual

# graph, n, p and the target
CASES = [
    ("hub", 20, 50, 12),
    ("scale_free", 22, 100, 12),
    ("hub", 20, 500, 25),
    ("cluster", 18, 1100, 25),
    ("scale_free", 21, 2000, 25),
    ("hub", 100, 500, 10),
    ("random", 150, 1000, 10),
    ("cluster", 250, 750, 10),
    ("hub", 500, 500, 10),
    ("scale_free", 500, 1000, 10),
]


def run(settings: Settings) -> Iterator[Row]:
    for graph, n, p, target in CASES[: 3 if settings.quick else None]:
        drawn = simulate(graph, p, n, seed=settings.seed)
        penalties = np.array([network.penalty for network in path(drawn.data)])
        ours, networks = timed(partial(path, drawn.data))
        theirs, peer = timed(partial(pyhuge.huge, drawn.data, verbose=False))
        yield {
            "Graph": graph,
            "n × p": f"{n} × {p:,}",
            "Ours": duration(ours),
            "pyhuge": duration(theirs),
            "Ratio (target)": ratio(theirs / ours, target),
            "Edge F": checked_agreement(edge_agreement(networks, peer.path)),
            "Residual": checked_residual(lasso_residual(drawn.dataset, penalties), 1e-9),
        }
