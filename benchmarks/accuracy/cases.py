"""The datasets of the benchmark, each with the graph that it is scored against."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bernstein_ggm import simulate
from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.network import Network

Draw = Callable[[int], tuple[Floats, Network]]

PAPER_GRAPHS = (("scale_free", 0.9), ("scale_free", 0.7), ("scale_free", 0.5), ("hub", 0.9))
SACHS_CELLS, SACHS_DRAWS = 50, 200
RUNS = 10  # on a fixed dataset, each with its own seed


@dataclass(frozen=True)
class Case:
    """A row of a table. `draw` turns a seed into samples and their true graph."""

    name: str
    replicates: int
    draw: Draw

    def datasets(self, seed: int) -> Iterator[tuple[Floats, Network]]:
        for replicate in range(self.replicates):
            yield self.draw(zlib.crc32(f"{seed} {self.name} {replicate}".encode()))


def paper() -> list[Case]:
    return [
        _simulated(f"{graph} {strength}, p = {p}", 20, graph, p, 20, strength)
        for (graph, strength), p in product(PAPER_GRAPHS, (50, 100, 500))
    ]


def mixed_signs() -> list[Case]:
    return [
        _simulated(f"{graph} {strength}", 20, graph, 100, 20, strength, signs="mixed")
        for graph, strength in PAPER_GRAPHS
    ]


def loops(folder: Path | None) -> list[Case]:
    families: dict[str, dict[str, Any]] = {
        "cluster": {"graph": "cluster"},
        "band": {"graph": "band", "width": 2},
        "random": {"graph": "random"},
    }
    if folder:
        families["yeast"] = {"graph": "edge_list", "file": folder / "yeast" / "edges.csv"}
    return [
        _simulated(f"{name}, n = {n}", 10, p=100, n=n, **options)
        for (name, options), n in product(families.items(), (30, 100, 300))
    ]


def references(folder: Path | None) -> list[Case]:
    if folder is None:
        return []
    return [
        Case("dream4, network 1", RUNS, partial(_whole, folder / "dream4", "_1")),
        Case("dream4, network 2", RUNS, partial(_whole, folder / "dream4", "_2")),
        Case("ecoli70", RUNS, partial(_whole, folder / "ecoli70", "")),
        Case("sachs, as measured", SACHS_DRAWS, partial(_sachs, folder / "sachs", False)),
        Case("sachs, logged", SACHS_DRAWS, partial(_sachs, folder / "sachs", True)),
    ]


def most_variable(folder: Path, name: str, genes: int | None = None) -> pd.DataFrame:
    table = pd.read_csv(next((folder / name).glob("data.csv*")), index_col=0)
    return table[table.var().nlargest(genes or table.shape[1]).index]


def _simulated(name: str, replicates: int, *arguments: Any, **options: Any) -> Case:
    def draw(seed: int) -> tuple[Floats, Network]:
        simulation = simulate(*arguments, seed=seed, **options)
        return simulation.data, simulation.graph

    return Case(name, replicates, draw)


def _whole(folder: Path, suffix: str, seed: int) -> tuple[Floats, Network]:
    table = pd.read_csv(folder / f"data{suffix}.csv")
    gold = pd.read_csv(folder / f"gold_edges{suffix}.csv")
    ends = (table.columns.get_indexer(gold[end]) for end in ("source", "target"))
    return table.to_numpy(float), Network.from_ends(table.shape[1], *ends)


def _sachs(folder: Path, logged: bool, seed: int) -> tuple[Floats, Network]:
    """Some cells of one random condition."""
    values, gold = _whole(folder, "", seed)
    conditions = pd.read_csv(folder / "samples.csv")["condition"].to_numpy(str)
    rng = np.random.default_rng(seed)
    cells = rng.choice(values[conditions == rng.choice(np.unique(conditions))], SACHS_CELLS, False)
    return np.log(cells) if logged else cells, gold
