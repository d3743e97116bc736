"""Monte Carlo means, paired differences and verdicts."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtrit

from bernstein_ggm.core.arrays import Floats

Verdict = Literal["helps", "harms", "no clear effect"]

ERROR_RATE = 0.05
PENALTY_FREE = ("aupr", "f_equal_edges")
JUDGED = ("f", *PENALTY_FREE)


class Summary(NamedTuple):
    """The mean and its standard error are over the replicates that define the measure."""

    mean: float
    mcse: float
    replicates: int
    undefined: int

    @classmethod
    def of(cls, values: Floats) -> "Summary":
        defined = values[~np.isnan(values)]
        count = len(defined)
        mean = float(defined.mean()) if count else math.nan
        mcse = float(defined.std(ddof=1)) / math.sqrt(count) if count > 1 else math.nan
        return cls(mean, mcse, len(values), len(values) - count)

    def interval(self, comparisons: int = 1) -> tuple[float, float]:
        """A t interval. So many of them all cover their means with 95% confidence (Bonferroni)."""
        df = self.replicates - self.undefined - 1
        margin = -float(stdtrit(df, ERROR_RATE / 2 / comparisons)) * self.mcse
        return self.mean - margin, self.mean + margin


def paired_differences(values: Floats, baseline: Floats) -> Floats:
    """Rounding error is not a difference."""
    return np.round(values - baseline, 12) + 0.0


def verdict(low: float, high: float) -> Verdict:
    return "helps" if low > 0 else "harms" if high < 0 else "no clear effect"


def overall_verdict(by_measure: Mapping[str, Sequence[Verdict]]) -> Verdict:
    """The measures that no penalty affects must agree, and a gain must survive selection."""
    penalty_free = {found for measure in PENALTY_FREE for found in by_measure[measure]}
    if penalty_free == {"harms"}:
        return "harms"
    if penalty_free == {"helps"} and "harms" not in by_measure.get("f", ()):
        return "helps"
    return "no clear effect"
