"""Cells (a scenario under one condition, n and p), their blocks, and each stage's settings."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import count, pairwise, product, takewhile
from typing import Any, Literal

from bernstein_ggm.core.methods import Kind
from bernstein_ggm.core.sources import digest
from bernstein_ggm.core.steps import Step
from bernstein_ggm.selection.estimate import WHOLE_PATH
from bernstein_ggm.study import PAPER
from bernstein_ggm.study.config import Config, Entry, Scenario, Study

Stage = Literal["graph", "data", "transform", "estimate", "score"]
Block = tuple[int, int]
UsedMethods = list[tuple[Kind, str]]

STAGE_INPUTS: dict[Stage, tuple[Stage, ...]] = {
    "graph": (),
    "data": ("graph",),
    "transform": ("data",),
    "estimate": ("transform",),
    "score": ("graph", "estimate"),
}

# Automatic blocks grow, so that large studies have few jobs, and end at round numbers, so that
# raising `replicates` reuses them.
FIRST_BLOCK_ENDS = (0, 50, 100, 200)
LARGEST_BLOCK = 500


@dataclass(frozen=True, eq=False)
class Cell:
    config: Config
    study_name: str
    scenario_name: str
    condition: str
    n: int
    p: int

    @cached_property
    def study(self) -> Study:
        return self.config.all_studies[self.study_name]

    @property
    def scenario(self) -> Scenario:
        return self.study.scenarios[self.scenario_name]

    @property
    def replicates(self) -> int:
        return self.study.replicates or self.config.replicates

    @property
    def defects(self) -> list[Step]:
        return self.scenario.defects + self.study.conditions[self.condition].defects

    @cached_property
    def transforms(self) -> dict[str, list[Step]]:
        return self.study.transforms_under(self.condition)

    @cached_property
    def folder(self) -> str:
        condition = [] if self.study_name == PAPER else [self.condition]
        names = map(_slug, [self.study_name, self.scenario_name, *condition])
        return "/".join([*names, f"n{self.n}_p{self.p}"])

    def __str__(self) -> str:
        condition = "" if self.study_name == PAPER else f", {self.condition}"
        return f"{self.scenario_name}{condition}, n = {self.n}, p = {self.p}"

    def blocks(self) -> Iterator[Block]:
        size = self.config.block_size
        starts: Any = count(0, size) if size != "auto" else _automatic_starts()
        return pairwise(
            [*takewhile(lambda start: start < self.replicates, starts), self.replicates]
        )

    def entries(self) -> Iterator[tuple[str, Entry]]:
        """The protocols' entries that apply here."""
        return (
            (protocol, entry)
            for protocol, entry in self.study.entries()
            if entry.covers(self.scenario) and self.cap(entry) > 0
        )

    def cap(self, entry: Entry) -> int:
        """How many of the replicates an entry's fit runs on."""
        if entry.fit.family != "posterior":
            return self.replicates
        own = self.study.bayes_replicates
        return min(self.replicates, self.config.bayes_replicates if own is None else own)

    def settings(self, stage: Stage, block: Block) -> tuple[dict[str, Any], UsedMethods]:
        """The keyword arguments of the stage's function, and the methods that it will call."""
        scenario = self.scenario
        if stage == "graph":
            family = scenario.graph
            return {"family": family, "signs": scenario.signs}, [("graph", family[0])]
        if stage == "data":
            settings = {"strength": scenario.strength, "n": self.n, "defects": self.defects}
            return settings, [("defect", name) for name, _ in self.defects]
        if stage == "transform":
            steps = [name for chain in self.transforms.values() for name, _ in chain]
            return {"transforms": self.transforms}, [("transform", name) for name in steps]
        entries = [entry for _, entry in self.entries() if self.cap(entry) > block[0]]
        return self._fits(entries, block) if stage == "estimate" else _scorers(entries)

    def _fits(self, entries: list[Entry], block: Block) -> tuple[dict[str, Any], UsedMethods]:
        fits, methods = {}, list[tuple[Kind, str]]()
        for name, fit, cap in sorted(
            {e.fit_name: (e.fit_name, e.fit, self.cap(e)) for e in entries}.values()
        ):
            users = [entry for entry in entries if entry.fit_name == name]
            labels = [label for label in self.transforms if any(e.takes(label) for e in users)]
            fits[name] = {"fit": asdict(fit), "transforms": labels, "until": min(cap, block[1])}
            methods.append(("estimator", fit.estimator))
            if fit.selector not in (None, WHOLE_PATH):
                methods.append(("selector", str(fit.selector)))
        return {"fits": fits}, methods


def cells_of(config: Config, study_name: str) -> list[Cell]:
    study = config.all_studies[study_name]
    grid = product(study.scenarios, study.conditions, study.samples, study.genes)
    return [Cell(config, study_name, *point) for point in grid]


def _scorers(entries: list[Entry]) -> tuple[dict[str, Any], UsedMethods]:
    scorers = {
        entry.fit_name: sorted({e.scorer_name for e in entries if e.fit_name == entry.fit_name})
        for entry in entries
    }
    return {"scorers": scorers}, [("scorer", entry.scorer_name) for entry in entries]


def _automatic_starts() -> Iterator[int]:
    yield from FIRST_BLOCK_ENDS
    yield from count(LARGEST_BLOCK, LARGEST_BLOCK)


def _slug(name: str) -> str:
    """A name that any shell and scheduler takes as it is."""
    plain = re.sub(r"[^A-Za-z0-9_]", "_", name)
    return name if plain == name else f"{plain}_{digest(name)[:6]}"
