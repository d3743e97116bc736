"""What a bench says about the paper's operators, and about what to use instead."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from bernstein_ggm.report.study.results import PAPER_OPERATORS, Results, where
from bernstein_ggm.report.study.words import listed, number, span, tally
from bernstein_ggm.study import ALL_SCENARIOS, BASELINE

SETTING = ["condition", "n", "p"]
Answer = tuple[str, list[str]]  # a question and its paragraphs


def judged(results: Results) -> pd.DataFrame:
    """The verdicts over all scenarios, with the area under the curve and its paired gain."""
    key = ["protocol", "estimator", *SETTING, "operator"]
    gains = where(results.differences, scenario=ALL_SCENARIOS, measure="aupr")
    areas = where(results.means, measure="aupr").groupby(key, as_index=False)["mean"].mean()
    rows = where(results.verdicts, scenario=ALL_SCENARIOS)
    rows = rows.merge(gains[[*key, "difference", "joint_low", "joint_high", "replicates"]], on=key)
    rows = rows.merge(areas.rename(columns={"mean": "area"}), on=key)
    return rows.assign(baseline=rows["area"] - rows["difference"])


def answers(results: Results, rows: pd.DataFrame) -> Iterator[Answer]:
    """`rows` are one estimator's judged rows."""
    smoothing = where(rows, operator=results.using(*PAPER_OPERATORS))
    batched = [c["condition"] for c in results.cells if "batch" in [d[0] for d in c["defects"]]]
    if not where(smoothing, condition=batched).empty:
        yield "Do the operators remove batch effects?", _batches(results, rows, batched)
    if not smoothing.empty:
        paragraphs = _where_they_help("Smoothing along the samples", smoothing)
        paragraphs += _at_the_penalty_alone(results, smoothing)
        smooth_cdf = where(rows, operator=results.using(*(f"{o}_cdf" for o in PAPER_OPERATORS)))
        if not smooth_cdf.empty:
            paragraphs += _where_they_help("Smoothing the distribution function", smooth_cdf)
            paragraphs += _against_ranks(results, rows, smooth_cdf)
        yield "When do the operators help at all?", paragraphs


def recommendations(results: Results, rows: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Per setting, the transforms that help, by falling gain, and the other estimators' areas."""
    areas = where(results.means, measure="aupr")
    others = areas[~areas["estimator"].isin(rows["estimator"])]
    for setting, group in rows.groupby(SETTING, sort=False):
        place = dict(zip(SETTING, setting, strict=True))
        helping = where(group, verdict="helps").sort_values("difference", ascending=False)
        other = where(others, **place).groupby(["estimator", "operator"], sort=False)["mean"].mean()
        yield {
            **place,
            "baseline": group["baseline"].iloc[0],
            "helping": helping.to_dict("records"),
            "other_estimators": other.to_dict(),
        }


def _batches(results: Results, rows: pd.DataFrame, batched: list[str]) -> list[str]:
    with_batches = where(rows, condition=batched)
    smoothing = where(with_batches, operator=results.using(*PAPER_OPERATORS))
    helps = smoothing["verdict"] == "helps"
    lead = "They help." if helps.all() else "Only in some settings." if helps.any() else "No."
    if not helps.any() and not (smoothing["verdict"] == "harms").any():
        lead = "This run shows no such effect."
    counted = tally(smoothing["verdict"], "smoothing along the samples")
    paragraphs = [f"{lead} On data with batches, {counted}."]
    adjusted = where(with_batches, operator=results.using("adjust"))
    clean = where(rows, condition=[c["condition"] for c in results.cells if not c["defects"]])
    for (n, p), group in smoothing.groupby(["n", "p"]):
        figures = [
            f"{number(group['baseline'].mean())} as they are",
            f"{span(group.groupby('operator')['area'].mean())} after an operator",
        ]
        for table, column, words in (
            (adjusted, "area", "after adjusting for the known batches"),
            (clean, "baseline", "for the same data without batches"),
        ):
            if not (same_size := where(table, n=n, p=p)).empty:
                figures.append(f"{number(same_size[column].mean())} {words}")
        paragraphs.append(f"At n = {n}, p = {p}, the area under the curve is {listed(figures)}.")
    return paragraphs


def _where_they_help(subject: str, rows: pd.DataFrame) -> list[str]:
    places = [
        f"Under {_setting(group, rows)}, the gain from {listed(dict.fromkeys(group['operator']))} "
        f"is {span(group['difference'])} on an area of {span(group['baseline'])}."
        for _, group in where(rows, verdict="helps").groupby("condition", sort=False)
    ]
    return [f"{tally(rows['verdict'], subject)}.", *places]


def _at_the_penalty_alone(results: Results, rows: pd.DataFrame) -> list[str]:
    key = ["protocol", "estimator", *SETTING, "operator"]
    rises = where(results.differences, scenario=ALL_SCENARIOS, measure="f", verdict="helps")
    alone = rows[rows["verdict"] != "helps"].merge(rises[key].drop_duplicates())
    if alone.empty:
        return []
    return [
        f"In {len(alone)} of these comparisons, under {listed(dict.fromkeys(alone['condition']))}, "
        "it raises F at the selected penalty, but does not clearly improve the ranking of edges."
    ]


def _setting(some: pd.DataFrame, every: pd.DataFrame) -> str:
    """One condition's name, with its sizes unless it holds at all of them."""
    sizes = [size for size in ("n", "p") if every[size].nunique() > 1]
    points = some[sizes].drop_duplicates()
    if not sizes or len(points) == len(every[sizes].drop_duplicates()):
        return some["condition"].iloc[0]
    written = (", ".join(f"{k} = {v}" for k, v in at.items()) for at in points.to_dict("records"))
    return f"{some['condition'].iloc[0]} ({'; '.join(written)})"


def _against_ranks(results: Results, rows: pd.DataFrame, smooth_cdf: pd.DataFrame) -> list[str]:
    ranks = where(rows, operator=results.using("nonparanormal")).groupby(SETTING)["area"].max()
    best = where(smooth_cdf, verdict="helps").groupby(SETTING)["area"].max()
    lead = (ranks - best).dropna()
    if lead.empty:
        return []
    return [
        f"In {(lead > 0).sum()} of those {len(lead)} settings, plain normal scores of the ranks "
        "(nonparanormal) have a higher mean area than any smoothed distribution function."
    ]


def instead(advice: list[dict[str, Any]]) -> list[str]:
    """A sentence for each transform that has the largest clear gain in some setting."""
    best = [row["helping"][0]["operator"] if row["helping"] else BASELINE for row in advice]
    table = pd.DataFrame(advice, columns=SETTING).assign(best=best)
    sentences = {}
    for operator, rows in table.groupby("best", sort=False):
        places = listed(_setting(g, table) for _, g in rows.groupby("condition", sort=False))
        subject = "No step has a" if operator == BASELINE else f"{operator} has the largest"
        sentences[operator] = f"{subject} clear gain under {places}."
    return [sentences[key] for key in sorted(sentences, key=lambda key: key == BASELINE)]
