"""The estimator `bayes`: a probability and a partial correlation for each plausible edge."""

import warnings
from typing import Annotated

import numpy as np
from annotated_types import Ge, Interval

from bernstein_ggm.core.dataset import MIN_SAMPLES_BY_DEFAULT, Dataset
from bernstein_ggm.core.errors import ConvergenceWarning, InputError
from bernstein_ggm.core.network import Network
from bernstein_ggm.estimators.bayes.correlations import Correlations, distinct_variables
from bernstein_ggm.estimators.bayes.prior import MAX_PARENTS
from bernstein_ggm.estimators.bayes.sampling import GOOD_AGREEMENT, Budget, sample
from bernstein_ggm.estimators.bayes.score import bayes_factors
from bernstein_ggm.estimators.bayes.undirected import Edges, undirected_edges

MIN_SAMPLES = MIN_SAMPLES_BY_DEFAULT  # the workflow checks its config against this name


def bayes(
    data: Dataset,
    *,
    effort: Annotated[float, Interval(gt=0, le=1000)] = 1.0,
    max_chains: Annotated[int, Ge(2)] | None = None,
    seed: int = 0,
    threads: int = 1,
    progress: bool = False,
) -> Network:
    """Every edge of non-negligible posterior probability.

    `effort` multiplies the length of each chain. Chains are added while they disagree, up to
    `max_chains`, which by default falls from 64 to 8 as the table grows. An exact copy of a
    variable is joined to that variable alone.
    """
    n = data.effective_n
    if n < MIN_SAMPLES:
        spent = f", of which adjustment leaves the worth of {n}" if data.lost_df else ""
        raise InputError(
            f"The estimator 'bayes' needs at least {MIN_SAMPLES} samples; there are "
            f"{data.n}{spent}."
        )
    factor = data.correlation.factor
    distinct, copies, originals = distinct_variables(factor, data.names)
    edges, agreement, chains, sweeps = Edges.none(), 1.0, 0, 0
    if len(distinct) > 1:
        correlations = Correlations.of(factor[:, distinct])
        tables = bayes_factors(n, min(MAX_PARENTS, n // 3))
        budget = Budget.of(len(distinct), effort, max_chains)
        tally, agreement, chains, sweeps = sample(
            correlations, tables, budget, seed, threads, progress
        )
        edges = undirected_edges(tally, correlations, n)
    converged = agreement >= GOOD_AGREEMENT
    if not converged:
        warnings.warn(
            f"The {chains} chains agree at {agreement:.2f}, short of {GOOD_AGREEMENT}: another "
            "seed would change some edges. Use fewer genes, or raise the option max_chains.",
            ConvergenceWarning,
            stacklevel=2,
        )
    ends = np.hstack([(distinct[edges.one], distinct[edges.other]), (copies, originals)])
    signs = np.sign(np.einsum("ij,ij->j", factor[:, copies], factor[:, originals]))
    return Network(
        data.p,
        ends.min(axis=0),
        ends.max(axis=0),
        np.concatenate([edges.weight, signs]),
        probability=np.concatenate([edges.probability, np.ones(len(copies))]),
        converged=converged,
        details={
            "agreement": agreement,
            "chains": chains,
            "sweeps": sweeps,
            "expected_edges": edges.expected + len(copies),
        },
    )
