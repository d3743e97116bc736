"""The findings of the paper's study, in sentences that follow from the run's tables."""

from collections.abc import Iterator

import pandas as pd

from bernstein_ggm.report.study.criteria import Criterion, criteria
from bernstein_ggm.report.study.printed import agreement
from bernstein_ggm.report.study.results import Results, where
from bernstein_ggm.report.study.words import listed, name, number, span, tally
from bernstein_ggm.study import ALL_SCENARIOS, BASELINE

Finding = tuple[str, str]  # a lead and its evidence

MOSTLY = 0.8


def findings(results: Results, compared: pd.DataFrame) -> list[Finding]:
    return [
        *_whether_they_help(results),
        *_printed_numbers(compared),
        *_as_described(results),
        *_recommended(results),
    ]


def _whether_they_help(results: Results) -> Iterator[Finding]:
    operators = results.candidates
    for criterion in [c for c in criteria(results) if c.measure == "f_equal_edges"]:
        judged = where(results.verdicts, protocol=criterion.protocol, estimator=criterion.estimator)
        verdicts = _per_scenario(where(judged, operator=operators))["verdict"]
        if verdicts.empty:
            continue
        total = len(verdicts)
        helps, harms = (verdicts == "helps").sum(), (verdicts == "harms").sum()
        if helps:
            lead = f"Pre-processing helps in {helps} of {total} comparisons."
        elif harms:
            lead = f"Pre-processing helps in none of {total} comparisons, and harms in {harms}."
        else:
            lead = "This run shows no clear effect of pre-processing."
        means = criterion.rows(results.means).groupby("operator")["mean"].mean()
        tried = [operator for operator in operators if operator in means]
        yield (
            lead,
            f"With {criterion.estimator} held to as many edges as the true graph has, mean F is "
            f"{number(means[BASELINE])} on the data as they are and {span(means[tried])} after "
            f"{listed(map(name, tried))}. Chance gives "
            f"{number(criterion.chance(results.means)['mean'].mean())}.",
        )


def _printed_numbers(compared: pd.DataFrame) -> Iterator[Finding]:
    counts = agreement(compared)
    if len(counts) < 2 or not counts["reconstructed"]["numbers"]:
        return
    shuffled, described = counts["reconstructed"], counts["described"]
    at_chance = shuffled["numbers_met"] >= MOSTLY * shuffled["numbers"]
    yield (
        "The printed numbers are at the level of chance."
        if at_chance
        else "This run does not tie the printed numbers to chance.",
        f"Scoring against a true graph whose labels are shuffled, where only chance agreement is "
        f"possible, meets {shuffled['numbers_met']} of {shuffled['numbers']} printed numbers and "
        f"{shuffled['blanks_met']} of {shuffled['blanks']} “Not Computable” cells. That recipe "
        "was found after the fact, and is not evidence of what the authors ran. The study as the "
        f"paper describes it meets {described['numbers_met']} of the numbers.",
    )


def _as_described(results: Results) -> Iterator[Finding]:
    criterion = Criterion("described", "mb", "ric_2016", "f")
    differences = _per_scenario(criterion.rows(results.differences))
    operators = where(differences, operator=results.candidates)
    control = where(differences, operator=results.using("rescale"))
    if operators.empty or control.empty:
        return
    cell = ["scenario", "p"]
    lead = control.groupby(cell)["difference"].max() - operators.groupby(cell)["difference"].max()
    matched = int((lead >= 0).sum())
    if not (operators["verdict"] == "helps").any():
        heading = "Under the paper's own penalty rule, no operator gains clearly."
    elif matched >= MOSTLY * len(lead):
        heading = "Under the paper's penalty rule, operators can gain, but so does plain rescaling."
    else:
        heading = "Under the paper's penalty rule, operators can gain more than plain rescaling."
    yield (
        heading,
        f"That rule depends on the data's units. Judged by F under it, "
        f"{tally(operators['verdict'], 'an operator')}. Multiplying the data by a constant, "
        "which adds no information, does at least as well as the best operator in "
        f"{matched} of {len(lead)} settings.",
    )


def _recommended(results: Results) -> Iterator[Finding]:
    plain = where(results.means, protocol="fair", operator=BASELINE, measure="f")
    bayes = where(plain, estimator="bayes", selector="best_f")
    lasso = where(plain, estimator="mb", selector="ric")
    if bayes.empty or lasso.empty:
        return
    ahead = int((bayes["mean"].to_numpy() > lasso["mean"].to_numpy()).sum())
    oracle = where(results.means, protocol="fair", estimator="mb", measure="f_best")
    at_best = where(oracle, operator=BASELINE)["mean"].mean()
    yield (
        f"The Bayesian estimator has a higher F than mb with RIC in {ahead} of {len(bayes)} "
        "settings.",
        f"Its mean F is {number(bayes['mean'].mean())} ({bayes['replicates'].max()} replicates, "
        f"rule best_f), against {number(lasso['mean'].mean())} for mb with RIC"
        + ("." if oracle.empty else f" and {number(at_best)} for mb at its best penalty."),
    )


def _per_scenario(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["scenario"] != ALL_SCENARIOS]
