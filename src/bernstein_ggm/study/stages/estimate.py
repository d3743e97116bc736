"""Stage 4: each fit, once, on the transformed data that need it. The true graph is not seen."""

import warnings
from typing import Any

from bernstein_ggm.core.dataset import Dataset
from bernstein_ggm.core.errors import ConvergenceWarning
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.penalties import default_penalties
from bernstein_ggm.selection.estimate import WHOLE_PATH, Estimate
from bernstein_ggm.selection.fit import Fit, bind_estimator
from bernstein_ggm.study.job import Replicate


def estimate(
    replicate: Replicate, transformed: dict[str, Dataset], *, fits: dict[str, dict[str, Any]]
) -> dict[tuple[str, str], Estimate]:
    """Estimates by fit and transform. A fit's `until` caps its replicates."""
    seed = replicate.seed_for("estimate") % 2**32
    estimates = {}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # they are counted
        while transformed:
            label, data = transformed.popitem()  # frees each correlation matrix in turn
            shared: dict[str, Network] = {}
            for name, use in fits.items():
                if label in use["transforms"] and replicate.index < use["until"]:
                    estimates[name, label] = _estimate(Fit(**use["fit"]), data, seed, shared)
    return estimates


def _estimate(fit: Fit, data: Dataset, seed: int, shared: dict[str, Network]) -> Estimate:
    """`shared` keeps a posterior for the other selectors of the same estimator."""
    if fit.family == "penalised" and fit.selector != WHOLE_PATH:
        return Estimate.of(fit.run(data, seed=seed))
    estimator = bind_estimator(fit.estimator, fit.estimator_options, seed=seed)
    if fit.family == "penalised":
        return Estimate.of_path(estimator(data, default_penalties(data)))
    key = repr((fit.estimator, fit.estimator_options))
    if key not in shared:
        shared[key] = estimator(data)
    offered = shared[key]
    return Estimate.of(offered.ranked() if fit.selector == WHOLE_PATH else fit.select(offered))
