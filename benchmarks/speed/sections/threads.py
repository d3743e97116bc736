"""Wall-clock time with `threads=1` and `threads=2`. The two answers must be identical."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.speed.measure import BenchmarkError, Row, Settings, duration, ratio, timed
from bernstein_ggm import Network, infer, path, simulate
from bernstein_ggm.core.arrays import Floats

TARGET = 1.8


def _with_ric(values: Floats, threads: int) -> list[Network]:
    return [infer(values, "mb", select="ric", threads=threads)]


CASES: list[tuple[str, Callable[..., list[Network]], int, int]] = [
    ("`mb`, default path", path, 20, 8000),
    ("`mb`, default path", path, 150, 3000),
    ("`mb`, `ric`", _with_ric, 20, 20_000),
]


def run(settings: Settings) -> Iterator[Row]:
    for work, fit, n, size in CASES:
        p = size // 8 if settings.quick else size
        values = simulate("scale_free", p, n, seed=settings.seed).data
        fit(values[:, :50], threads=1)
        (one, alone), (two, shared) = (
            timed(partial(fit, values, threads=threads), 3.0, time.perf_counter)
            for threads in (1, 2)
        )
        for first, second in zip(alone, shared, strict=True):
            if not all(map(np.array_equal, *((x.pairs, x.weight) for x in (first, second)))):
                raise BenchmarkError(f"Two threads change the answer of {work}.")
        yield {
            "Work": work,
            "n × p": f"{n} × {p:,}",
            "One": duration(one),
            "Two": duration(two),
            "Ratio (target)": ratio(one / two, TARGET),
        }
