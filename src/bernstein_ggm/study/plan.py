"""Which files a config asks for. Each path holds a digest of all that its content depends on."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from bernstein_ggm.core import registry
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.sources import NUMERICAL_LIBRARIES, digest, file_digest, source_digest
from bernstein_ggm.study import PAPER
from bernstein_ggm.study.cells import (
    LARGEST_BLOCK,
    STAGE_INPUTS,
    Block,
    Cell,
    Stage,
    UsedMethods,
    cells_of,
)
from bernstein_ggm.study.config import Config

MAX_JOBS = 100_000
MAX_GIGABYTES = 200


@dataclass(frozen=True, eq=False)
class StageJob:
    """One stage of one block of a cell."""

    cell: Cell
    stage: Stage
    block: Block
    inputs: Mapping[Stage, "StageJob"]
    environment: str

    @cached_property
    def order(self) -> str:
        """What `job.run_stage` is told."""
        cell = self.cell
        order = {
            "cell": str(cell),
            "seed": cell.config.seed,
            "scenario": cell.scenario_name,
            "p": cell.p,
            "block": self.block,
            "settings": self._settings[0],
        }
        return json.dumps(order, default=str)

    @cached_property
    def file(self) -> str:
        settings, methods = self._settings
        made_from = digest(
            self.order,
            self.environment,
            [job.file for job in self.inputs.values()],
            source_digest(f"bernstein_ggm.study.stages.{self.stage}"),
            method_digests(methods),
            [file_digest(path) for path in _paths_in(settings) if path.is_file()],
        )
        start, stop = self.block
        return f"results/work/{self.cell.folder}/{self.stage}/{start}-{stop}.{made_from}.pickle"

    @cached_property
    def _settings(self) -> tuple[dict[str, Any], UsedMethods]:
        return self.cell.settings(self.stage, self.block)


class Plan:
    """Jobs are worked out when first asked for, so that an unused study costs nothing."""

    def __init__(self, config: Config, conda_file: Path | None = None) -> None:
        self.config = config
        self.environment = (
            file_digest(conda_file) if conda_file else digest([*map(version, NUMERICAL_LIBRARIES)])
        )
        self.targets = {name: cells_of(config, name) for name in config.all_studies}
        self._cells = {cell.folder: cell for cells in self.targets.values() for cell in cells}
        for name in config.scenarios:
            self.targets[name] = [c for c in self.targets[PAPER] if c.scenario_name == name]
        self._jobs: dict[tuple[Cell, Stage, Block], StageJob] = {}

    def job(self, cell: Cell, stage: Stage, block: Block) -> StageJob:
        if (cell, stage, block) not in self._jobs:
            inputs = {earlier: self.job(cell, earlier, block) for earlier in STAGE_INPUTS[stage]}
            self._jobs[cell, stage, block] = StageJob(cell, stage, block, inputs, self.environment)
        return self._jobs[cell, stage, block]

    def files(self, cell: Cell, stage: Stage) -> list[str]:
        return [self.job(cell, stage, block).file for block in cell.blocks()]

    def cells(self, target: str) -> list[Cell]:
        _refuse_oversize(target, self.targets[target])
        return self.targets[target]

    def find(self, stage: Stage, folder: str, block: str, made_from: str) -> StageJob:
        """The job behind a path."""
        start, stop = map(int, block.split("-"))
        job = self.job(self._cells[folder], stage, (start, stop)) if folder in self._cells else None
        if job is None or not job.file.endswith(f".{made_from}.pickle"):
            raise InputError("The config or the code changed during this run. Start it again.")
        return job


def method_digests(methods: UsedMethods) -> list[str]:
    targets = sorted({registry.find(kind, name).target for kind, name in methods})
    return [f"{target} {source_digest(target.partition(':')[0])}" for target in targets]


def _paths_in(settings: Any) -> Iterator[Path]:
    if isinstance(settings, Path):
        yield settings
    elif isinstance(settings, Mapping | list | tuple):
        for part in settings.values() if isinstance(settings, Mapping) else settings:
            yield from _paths_in(part)


def _refuse_oversize(name: str, cells: Sequence[Cell]) -> None:
    size = cells[0].config.block_size
    blocks = sum(-(-c.replicates // (LARGEST_BLOCK if size == "auto" else size)) for c in cells)
    jobs = len(STAGE_INPUTS) * blocks
    stored = sum(
        cell.replicates * (len(cell.transforms) + 1) * (8 * (cell.n + 10) * cell.p + 2000)
        for cell in cells
    )
    if jobs > MAX_JOBS or stored > MAX_GIGABYTES * 10**9:
        raise InputError(
            f"{name} is too large: about {jobs:,} jobs and {stored // 10**9:,} GB, where the "
            f"limits are {MAX_JOBS:,} jobs and {MAX_GIGABYTES} GB. Lower replicates, samples or "
            "genes, or raise block_size."
        )
