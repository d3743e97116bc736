"""The report of a bench: transforms against conditions."""

import shlex
from collections.abc import Iterator
from typing import Any

import pandas as pd

from bernstein_ggm.report.page import render
from bernstein_ggm.report.study.about import shared_context
from bernstein_ggm.report.study.answers import SETTING, answers, instead, judged, recommendations
from bernstein_ggm.report.study.criteria import criteria
from bernstein_ggm.report.study.results import Results, where
from bernstein_ggm.study import ALL_SCENARIOS


def bench_page(results: Results) -> str:
    rows = judged(results)
    by_estimator = [group for _, group in rows.groupby(["protocol", "estimator"], sort=False)]
    main = by_estimator[0] if by_estimator else rows
    advice = list(recommendations(results, main))
    means = where(results.means, measure=["f", "aupr", "f_equal_edges"])
    key = [*SETTING, "operator", "estimator", "selector", "measure"]
    return render(
        "bench.html",
        **shared_context(results),
        command=f"snakemake --cores 2 {shlex.quote(results.provenance['target'])}",
        maps=[heat_map for group in by_estimator for heat_map in _heat_maps(results, group)],
        answers=list(answers(results, main)),
        advice=advice,
        instead=instead(advice),
        details=list(_details(results)),
        means=[] if by_estimator else list(means.groupby(key, sort=False)["mean"].mean().items()),
        comparisons=where(results.differences, scenario=ALL_SCENARIOS)["comparisons"].max(),
        scenarios=list(dict.fromkeys(results.means["scenario"])),
        conditions={cell["condition"]: cell["defects"] for cell in results.cells},
    )


def _heat_maps(results: Results, rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for p, group in rows.groupby("p"):
        flags = group.groupby("operator")[["depends_on_row_order", "depends_on_units"]].any()
        yield {
            "estimator": group["estimator"].iloc[0],
            "p": p,
            "replicates": group["replicates"].max(),
            "conditions": list(dict.fromkeys(group["condition"])),
            "sizes": sorted(set(group["n"])),
            "operators": [label for label in results.steps if label in flags.index],
            "flags": flags.to_dict("index"),
            "cells": group.set_index(["operator", "condition", "n"]).to_dict("index"),
            "baseline": group.groupby(["condition", "n"])["baseline"].first().to_dict(),
        }


def _details(results: Results) -> Iterator[dict[str, Any]]:
    """Per setting and estimator: each criterion's joint interval, and each scenario's verdict."""
    fit = ["protocol", "estimator"]
    verdicts = results.verdicts.set_index([*SETTING, *fit, "operator", "scenario"])["verdict"]
    by_scenario, all_criteria = verdicts.to_dict(), criteria(results)
    pooled = where(results.differences, scenario=ALL_SCENARIOS)
    for key, rows in pooled.groupby([*SETTING, *fit], sort=False):
        yield {
            **dict(zip([*SETTING, *fit], key, strict=True)),
            "key": key,
            "criteria": [c for c in all_criteria if (c.protocol, c.estimator) == key[-2:]],
            "operators": list(dict.fromkeys(rows["operator"])),
            "cells": rows.set_index(["operator", "selector", "measure"]).to_dict("index"),
            "verdicts": by_scenario,
        }
