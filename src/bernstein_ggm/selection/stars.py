"""StARS: the densest network that is still stable under subsampling."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from annotated_types import Interval

from bernstein_ggm.core.arrays import Floats, Indices
from bernstein_ggm.core.dataset import MIN_SAMPLES, Dataset
from bernstein_ggm.core.errors import InputError
from bernstein_ggm.core.network import Network, PathEstimator
from bernstein_ggm.estimators.penalties import top_penalty

Share = Annotated[float, Interval(gt=0, lt=1)]

_STEPS_PER_DECADE = 9  # as on the default path, whose steps are 0 to 9
_LAST_STEP = 4 * _STEPS_PER_DECADE  # the path extends this far in either direction
_PILOT_DISAGREEMENTS = 100  # expected at the threshold; with fewer, two subsamples say too little
_PILOT_MARGIN = 0.7  # a pilot's instability below this share of the threshold is safely below it
_SATURATED = 1.02  # growth in edges per step


def stars(
    data: Dataset,
    estimator: PathEstimator,
    *,
    threshold: Share = 0.1,
    subsamples: Annotated[int, Interval(ge=2, le=10_000)] = 20,
    share: Share | None = None,
    seed: int = 0,
    threads: int = 1,
) -> Network:
    """The fit at the last penalty before the instability first reaches the threshold.

    The instability is the mean of 4θ(1 - θ) over all pairs, where θ, the `stability`, is the share
    of subsamples that select the pair. A subsample holds `share` of the rows: by default 0.8, and
    10/√n above 144 samples.
    """
    data.require_rows("stars")
    rng, size = np.random.default_rng(seed), subsample_size(data, share)
    rows = [np.sort(rng.permutation(data.n)[:size]) for _ in range(subsamples)]
    path = _Subsampled(data, estimator, rows, top_penalty(data, threads))
    start = 0
    if threshold * data.p**2 / 4 >= _PILOT_DISAGREEMENTS:
        # Two subsamples show half the instability of many, and skip the start of the path cheaply.
        pilot = replace(path, rows=rows[:2])
        start = pilot.last_stable(0, _PILOT_MARGIN * threshold / 2, at_once=3)[0].step
    votes, reached = path.last_stable(start, threshold, at_once=2)
    if not reached:
        warnings.warn(
            f"StARS found no penalty at which the instability crosses {threshold:g}, and stopped "
            f"at {votes.instability:.2g}. Choose another threshold or selector.",
            stacklevel=2,
        )
    fit = estimator(data, path.penalties([votes.step]))[0]
    details = {"instability": votes.instability, "threshold_reached": reached}
    return _with_stability(replace(fit, details={**fit.details, **details}), votes.network)


def subsample_size(data: Dataset, share: float | None) -> int:
    """Adjusted rows vary less than their degrees of freedom should, so fewer of them are taken."""
    if data.effective_n <= MIN_SAMPLES:
        raise InputError(f"stars needs at least {MIN_SAMPLES + 1} samples, after any adjustment.")
    if share is None:
        share = 0.8 if data.effective_n <= 144 else 10 / data.effective_n**0.5
    # A subsample's correlations scatter around the whole sample's with variance ∝ 1/size - 1/n.
    scatter = (1 / share - 1) / data.effective_n
    return min(max(int(1 / (scatter + 1 / data.n) + 1e-9), MIN_SAMPLES), data.n - 1)


@dataclass(frozen=True)
class _Votes:
    """The subsamples' networks at one step of the path."""

    step: int
    network: Network  # every pair that some subsample selects, with its mean weight and stability
    instability: float
    mean_edges: float

    @classmethod
    def count(cls, step: int, networks: Sequence[Network]) -> "_Votes":
        p = networks[0].p
        pairs, which = np.unique(np.concatenate([n.pairs for n in networks]), return_inverse=True)
        stability = np.bincount(which) / len(networks)
        weight = np.bincount(which, np.concatenate([n.weight for n in networks])) / len(networks)
        source, target = np.divmod(pairs, p)
        converged = all(network.converged for network in networks)
        union = Network(p, source, target, weight, stability=stability, converged=converged)
        instability = 8 * float(stability @ (1 - stability)) / (p * (p - 1))
        return cls(step, union, instability, len(which) / len(networks))


@dataclass(frozen=True)
class _Subsampled:
    """An estimator on fixed subsamples, along a path that is solved only where needed."""

    data: Dataset
    estimator: PathEstimator
    rows: Sequence[Indices]
    top: float

    def penalties(self, steps: Sequence[int]) -> Floats:
        return self.top * 0.1 ** (np.array(steps) / _STEPS_PER_DECADE)

    def last_stable(self, start: int, threshold: float, at_once: int) -> tuple[_Votes, bool]:
        """The last step below the threshold, and whether the next one reaches it."""
        falling = self._walk(range(start, _LAST_STEP + 1), at_once)
        stable = next(falling)
        if stable.instability >= threshold:
            for votes in self._walk(range(start - 1, -_LAST_STEP - 1, -1), 1):
                if votes.instability < threshold:
                    return votes, True
            return stable, False
        for votes in falling:
            if votes.instability >= threshold:
                return stable, True
            if self._saturated(stable, votes):
                break
            stable = votes
        return stable, False

    def _saturated(self, before: _Votes, after: _Votes) -> bool:
        """Whether the networks have stopped growing, although noise now passes the penalty."""
        noise = self.data.effective_n**-0.5
        return bool(
            after.step > _STEPS_PER_DECADE
            and self.penalties([after.step])[0] < noise
            and 0 < after.mean_edges <= _SATURATED * before.mean_edges
        )

    def _walk(self, steps: range, at_once: int) -> Iterator[_Votes]:
        for first in range(0, len(steps), at_once):
            batch = steps[first : first + at_once]
            fits = [self.estimator(self._subsample(r), self.penalties(batch)) for r in self.rows]
            for step, networks in zip(batch, zip(*fits, strict=True), strict=True):
                yield _Votes.count(step, networks)

    def _subsample(self, rows: Indices) -> Dataset:
        """Built afresh each time, so that only one correlation matrix is ever held."""
        data = self.data
        lost_df = min(data.lost_df * len(rows) // data.n, len(rows) - MIN_SAMPLES)
        return Dataset(data.values[rows], lost_df=lost_df, correlation_kind=data.correlation_kind)


def _with_stability(fit: Network, union: Network) -> Network:
    """The fit with each edge's stability, and with the subsamples' other edges as candidates."""
    assert union.stability is not None
    pairs, which = np.unique(np.concatenate([union.pairs, fit.pairs]), return_inverse=True)
    voted, chosen = which[: len(union)], which[len(union) :]
    stability, weight = np.zeros((2, len(pairs)))
    stability[voted], weight[voted] = union.stability, union.weight
    weight[chosen] = fit.weight
    source, target = np.divmod(pairs, fit.p)
    candidates = Network(fit.p, source, target, weight, penalty=fit.penalty, stability=stability)
    return replace(
        fit,
        stability=stability[chosen],
        candidates=candidates.ranked(),
        converged=fit.converged and union.converged,
    )
