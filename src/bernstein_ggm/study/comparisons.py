"""Each transform against no pre-processing, replicate by replicate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.scoring.summaries import (
    JUDGED,
    PENALTY_FREE,
    Summary,
    Verdict,
    overall_verdict,
    paired_differences,
    verdict,
)
from bernstein_ggm.study import ALL_SCENARIOS, BASELINE
from bernstein_ggm.study.results import Scored, Series

Row = dict[str, Any]


def is_judged(scored: Scored) -> bool:
    """Scores against a shuffled truth say nothing about a transform."""
    return scored.series.measure in JUDGED and scored.scorer in ("edges", "ranking")


def difference_rows(scores: Mapping[Series, Floats]) -> Iterator[Row]:
    """Per scenario, and averaged over the scenarios.

    `low` and `high` bound a 95% interval. The joint bounds hold at once for all rows of the
    same one of these two kinds, and decide the verdict.
    """
    differences = {
        series: paired_differences(values, scores[series._replace(operator=BASELINE)])
        for series, values in scores.items()
        if series.operator != BASELINE
    }
    together: dict[Series, list[Floats]] = defaultdict(list)
    for series, values in differences.items():
        together[series._replace(scenario=ALL_SCENARIOS, table=None)].append(values)
    pooled = {series: np.mean(parts, axis=0) for series, parts in together.items()}
    for family in (pooled, differences):
        for series, values in family.items():
            summary = Summary.of(values)
            (low, high), joint = summary.interval(), summary.interval(len(family))
            yield {
                **series._asdict(),
                "difference": summary.mean,
                "mcse": summary.mcse,
                "low": low,
                "high": high,
                "joint_low": joint[0],
                "joint_high": joint[1],
                "comparisons": len(family),
                "replicates": summary.replicates,
                "verdict": verdict(*joint),
            }


def verdict_rows(differences: Iterable[Row]) -> Iterator[Row]:
    """One verdict per transform, setting and estimator whose whole path was scored."""
    shared = [name for name in Series._fields if name not in ("measure", "selector")]
    found: dict[tuple[Any, ...], dict[str, list[Verdict]]] = defaultdict(lambda: defaultdict(list))
    for row in differences:
        found[tuple(row[name] for name in shared)][row["measure"]].append(row["verdict"])
    for key, by_measure in found.items():
        if set(PENALTY_FREE) <= by_measure.keys():
            yield {**dict(zip(shared, key, strict=True)), "verdict": overall_verdict(by_measure)}
