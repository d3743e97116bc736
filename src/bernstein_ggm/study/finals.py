"""Jobs whose outputs have fixed names, and so cannot carry a digest in their paths."""

import json
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bernstein_ggm.analysis.job import OUTPUTS
from bernstein_ggm.core.sources import PACKAGE, digest, file_digest, source_digest
from bernstein_ggm.io.atomic import write_text
from bernstein_ggm.study import PAPER
from bernstein_ggm.study.cells import Cell
from bernstein_ggm.study.plan import Plan, method_digests
from bernstein_ggm.study.user_tables import as_json

ORDERS = ".snakemake/bernstein-ggm"
AGGREGATES = {
    "stamp": ".tables.digest",
    "tables": "tables.csv",
    "differences": "differences.csv",
    "verdicts": "verdicts.csv",
    "curves": "curves.csv",
    "scores": "scores.csv.gz",
    "provenance": "provenance.json",
}
NETWORK_FILES = {"stamp": ".digest", **{Path(file).stem: file for file in OUTPUTS}}


@dataclass(frozen=True, eq=False)
class FinalJob:
    """Its `stamp` output holds the digest of the order that the other outputs were built to."""

    root: Path
    inputs: Sequence[str]
    outputs: Mapping[str, str]
    settings: Mapping[str, Any]
    sources: Any
    after: "FinalJob | None" = None

    @cached_property
    def digest(self) -> str:
        return digest(self.settings, self.sources, self.after and self.after.digest)

    def is_current(self) -> bool:
        stamp = self.root / self.outputs["stamp"]
        return (
            all((self.root / output).exists() for output in self.outputs.values())
            and stamp.read_text(encoding="utf-8") == self.digest
            and (self.after is None or self.after.is_current())
        )

    @cached_property
    def order_file(self) -> str:
        """Write the order, as the job's input: brand new if the outputs are stale, else ancient.

        Snakemake then reruns the job exactly when it must, with or without its own metadata.
        """
        current = self.is_current()
        name = f"{ORDERS}/{self.digest}/order.json"  # in a new folder: Snakemake caches listings
        order = {
            "digest": self.digest,
            "stamp": self.root / self.outputs["stamp"],
            "settings": self.settings,
            "issued": 0 if current else time.time(),  # Snakemake also compares checksums
        }
        write_text(self.root / name, json.dumps(order, default=str))
        if current:
            os.utime(self.root / name, (1, 1))
        return name


class Finals:
    """The final jobs of a plan. `root` is the folder that holds `results/`."""

    def __init__(self, plan: Plan, written_config: Mapping[str, Any], root: Path) -> None:
        self._plan, self._written_config, self._root = plan, written_config, root
        self._jobs: dict[tuple[str, str], FinalJob] = {}

    def job(self, rule: str, name: str) -> FinalJob:
        if (rule, name) not in self._jobs:
            build = {"aggregate": self._aggregate, "report": self._report, "network": self._network}
            self._jobs[rule, name] = build[rule](name)
        return self._jobs[rule, name]

    def report_files(self, target: str) -> dict[str, str]:
        page = "results/report.html" if target == PAPER else f"results/{target}/report.html"
        files = {"stamp": f"results/{target}/.report.digest", "report": page}
        if target not in self._plan.config.studies:
            files["paper_layout"] = f"results/{target}/tables"
        return files

    def _aggregate(self, target: str) -> FinalJob:
        plan, cells = self._plan, self._plan.cells(target)
        scores = {cell: plan.files(cell, "score") for cell in cells}
        samples = {(c.condition, c.n): plan.files(c, "data")[0] for c in reversed(cells)}
        settings = {
            "folder": self._root / "results" / target,
            "cells": [
                {
                    **_description(cell),
                    "scores": [self._root / file for file in scores[cell]],
                    "sample": self._root / samples[cell.condition, cell.n],
                }
                for cell in cells
            ],
            "provenance": self._provenance(target, cells),
        }
        return FinalJob(
            self._root,
            [*(file for files in scores.values() for file in files), *samples.values()],
            in_folder(f"results/{target}", AGGREGATES),
            settings,
            source_digest("bernstein_ggm.study.aggregate"),
        )

    def _report(self, target: str) -> FinalJob:
        aggregate, outputs = self.job("aggregate", target), self.report_files(target)
        # The pictures show the first replicate of a small cell, of hubs if there is one.
        cell = min(self._plan.cells(target), key=lambda c: (c.p, c.scenario.graph[0] != "hub"))
        example = {s: self._plan.files(cell, s)[0] for s in ("graph", "transform", "estimate")}
        settings = {
            "folder": self._root / "results" / target,
            "page": self._root / outputs["report"],
            "example": {"cell": str(cell), **{s: self._root / f for s, f in example.items()}},
        }
        sources = [source_digest("bernstein_ggm.report.study"), _page_digests()]
        inputs = [*aggregate.outputs.values(), *example.values()]
        return FinalJob(self._root, inputs, outputs, settings, sources, aggregate)

    def _network(self, name: str) -> FinalJob:
        table = next(t for t in self._plan.config.tables if t.name == name)
        folder = f"results/networks/{name}"
        sources = [
            self._plan.environment,
            source_digest("bernstein_ggm.analysis.run"),
            method_digests(table.methods()),
            _page_digests(),
            [file_digest(file) for file in table.input_files()],
        ]
        settings = {"folder": self._root / folder, "job": as_json(table)}
        return FinalJob(self._root, [], in_folder(folder, NETWORK_FILES), settings, sources)

    def _provenance(self, target: str, cells: Sequence[Cell]) -> dict[str, Any]:
        """The part of the config that bears on this target, which is a config in itself."""
        written, config = self._written_config, self._plan.config
        keys = ["format_version", "seed", "replicates", "bayes_replicates"]
        if target in config.studies:
            own = {"studies": {target: _entry(written["studies"], target)}}
        else:
            keys += ["samples", "genes", "transforms", "protocols"]
            names = dict.fromkeys(cell.scenario_name for cell in cells)
            own = {"scenarios": {name: _entry(written["scenarios"], name) for name in names}}
        return {
            "target": target,
            "kind": "bench" if target in config.studies else "paper",
            "seed": config.seed,
            "replicates": cells[0].replicates,
            "config": {**{key: written[key] for key in keys}, **own},
        }


def in_folder(folder: str, files: Mapping[str, str]) -> dict[str, str]:
    return {key: f"{folder}/{file}" for key, file in files.items()}


def _entry(section: Mapping[Any, Any], name: str) -> Any:
    """YAML reads a name such as 2024 as a number."""
    return next(value for key, value in section.items() if str(key) == name)


def _description(cell: Cell) -> dict[str, Any]:
    entries = [
        {
            "protocol": protocol,
            "estimator": entry.labels[0],
            "selector": entry.labels[1],
            "fit": entry.fit_name,
            "scorer": entry.scorer_name,
            "operators": [label for label in cell.transforms if entry.takes(label)],
        }
        for protocol, entry in cell.entries()
    ]
    return {
        "table": cell.scenario.table,
        "scenario": cell.scenario_name,
        "condition": cell.condition,
        "n": cell.n,
        "p": cell.p,
        "graph": cell.scenario.graph,
        "strength": cell.scenario.strength,
        "defects": cell.defects,
        "transforms": cell.transforms,
        "entries": entries,
    }


def _page_digests() -> list[str]:
    """Of what goes into a report besides code, the version number included."""
    files = [*(PACKAGE / "report" / "templates").iterdir(), *(PACKAGE / "data").iterdir()]
    return sorted(file_digest(file) for file in [*files, PACKAGE / "__init__.py"] if file.is_file())
