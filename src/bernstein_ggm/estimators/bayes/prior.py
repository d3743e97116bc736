"""The prior over directed acyclic graphs, and over the kind of each node as a parent.

Given the hyperparameters, a graph with k_i parents and c_i children at node i has the weight

    Π_i  q(k_i) k_i! / Λ^k_i  ×  g(0) g(1) … g(c_i - 1)  ×  Q(strength_i | c_i)  ×  s(sign_i).

q is the law of the number of parents. g(c) is the popularity of a node with c children, and Λ the
popularity of all nodes together. A node's kind is its strength and its prevailing sign.
"""

import math

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.estimators.bayes.compiled import Record, Records, records, step

MAX_PARENTS = 6

# The effect of an edge is Fisher's z of its partial correlation. Its size is log-normal.
LOG_STRENGTHS = np.log(np.geomspace(0.09, 2.2, 12))  # a parent's median effect size
POSITIVE_SHARES = (0.02, 0.5, 0.98)  # a parent's chance of a positive effect
SPREADS = (0.15, 0.25, 0.35, 0.5, 0.7)  # the standard deviation of log size, within a parent
# With each spread goes a share of edges that are weak, whatever their parent's strength.
WEAK_SHARES, WEAK_EFFECT, WEAK_SPREAD = (0.0, 0.0, 0.1, 0.25, 0.5), 0.15, 0.5
STRENGTHS, SIGNS = len(LOG_STRENGTHS), len(POSITIVE_SHARES)
KINDS = SIGNS * STRENGTHS  # a kind is sign * STRENGTHS + strength
LARGE_HUB = 63  # more children than this say no more about a parent's strength

# Hyperpriors, chosen on simulated graphs. Log strength is normal about a line in log children;
# the line's intercept, its slope and the log of the standard deviation are normal in turn.
TREND_MEAN, TREND_SD = np.array([-1.5, 0.25, -1.5]), np.array([0.3, 0.1, 0.4])
TAIL_MEAN, TAIL_SD = 0.7, 1.3
SIZE_COUNTS = np.array([1.0, *(16 * 0.5 ** np.arange(1, MAX_PARENTS + 1))])  # Dirichlet, for q
SIGN_COUNT = 0.5  # Dirichlet, for s


def size_counts(p: int) -> Floats:
    """Dirichlet counts for q, under which graphs of any size have about 1.5 edges a node.

    Among few nodes, the ban on cycles removes many parents; so larger families get more weight.
    """
    counts = SIZE_COUNTS * min(1 + (10 / p) ** 2, 1.8) ** np.arange(MAX_PARENTS + 1)
    return counts * SIZE_COUNTS.sum() / counts.sum()


def initial_prior(p: int, max_parents: int) -> Records:
    """One record of hyperparameters that favour a forest."""
    held = records(
        1,
        [
            ("max_parents", np.int64),
            ("updates", np.int64),  # by `learning`, so far
            ("fixed", np.bool_),
            ("size_counts", np.float64, MAX_PARENTS + 1),
            ("sizes", np.float64, MAX_PARENTS + 1),  # q, up to a factor
            ("signs", np.float64, SIGNS),  # s, up to a factor
            ("trend", np.float64, 3),
            ("spread", np.int64),  # an index into SPREADS
            ("tail", np.float64),
            ("mean_children", np.float64),
            # The rest follows from the above and from the graph; see `learning`.
            ("strengths", np.float64, (LARGE_HUB + 1, STRENGTHS)),  # Q
            ("urn", np.float64, 2),  # (a, b) of g
            ("log_sizes", np.float64, MAX_PARENTS + 1),  # log(q(k) k! / Λ^k)
        ],
    )
    prior = held[0]
    prior.max_parents, prior.signs, prior.trend = max_parents, 1.0, TREND_MEAN
    prior.sizes[: max_parents + 1] = [0.1, *(18 * 0.05 ** np.arange(1, max_parents + 1))]
    prior.size_counts, prior.mean_children = size_counts(p), 0.5
    return held


@step
def popularity_shape(tail: float, mean_children: float) -> tuple[float, float]:
    """(a, b) such that the number of children is beta-negative-binomial (a, a, b).

    A tail of 0 gives the power law of preferential attachment; a larger one is lighter.
    """
    return math.sqrt(mean_children * math.exp(tail)), 1 + math.exp(tail)


@step
def popularity(children: int, a: float, b: float) -> float:
    """g(c), which is (c + 1) P(c + 1 children) / P(c children)."""
    return (children + a) ** 2 / (children + 2 * a + b)


@step
def strength_law(trend: Floats, children: int, chances: Floats) -> None:
    """Fill `chances` with Q(strength | children)."""
    centre = trend[0] + trend[1] * math.log(children if children else 1)
    precision, whole = math.exp(-2 * trend[2]), 0.0
    for strength in range(STRENGTHS):
        exponent = 0.5 * precision * (LOG_STRENGTHS[strength] - centre) ** 2
        chances[strength] = 1e-12 + (math.exp(-exponent) if exponent < 40 else 0.0)
        whole += chances[strength]
    for strength in range(STRENGTHS):
        chances[strength] /= whole


@step
def opposite(kind: int) -> int:
    """The same strength with the opposite prevailing sign."""
    return (SIGNS - 1 - kind // STRENGTHS) * STRENGTHS + kind % STRENGTHS


@step
def attraction(prior: Record, children: int, kind: int) -> float:
    """The factor by which one more child multiplies a parent's part of the weight."""
    factor = popularity(children, prior.urn[0], prior.urn[1])
    if children >= LARGE_HUB:
        return factor
    strength = kind % STRENGTHS
    return factor * prior.strengths[children + 1, strength] / prior.strengths[children, strength]
