"""Updates of the nodes' kinds and of the hyperparameters, given the graph.

The kinds, the spread, the trend and the signs are drawn from their conditional laws. The laws of
the numbers of parents and children have an intractable constant, so their updates are approximate.
"""

import math
from typing import NamedTuple

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.estimators.bayes.compiled import (
    Nodes,
    Record,
    Singles,
    accept,
    below,
    choose,
    step,
    total,
)
from bernstein_ggm.estimators.bayes.dag import NONE, SLOTS, Dag, reaches, update_attraction
from bernstein_ggm.estimators.bayes.prior import (
    KINDS,
    LARGE_HUB,
    MAX_PARENTS,
    SIGN_COUNT,
    SIGNS,
    SPREADS,
    STRENGTHS,
    TAIL_MEAN,
    TAIL_SD,
    TREND_MEAN,
    TREND_SD,
    popularity,
    popularity_shape,
    strength_law,
)

HELD_SWEEPS = 15  # the graph grows for so long before the hyperparameters follow it
TREND_STEPS, TAIL_STEPS = 4, 6
MOST_FAILURES = 100  # of one node's draws from the prior
NODES_TRIED, WIDEST_STRIDE = 50, 64  # failures are counted on a systematic sample of nodes
_LAST_SPREAD = len(SPREADS) - 1


class Summaries(NamedTuple):
    """Scratch for what the updates need to know of the graph."""

    evidence: Floats  # [spread % 2, node, kind]: s(sign) × the likelihood of a parent's edges
    by_node: Floats
    by_children: Floats  # [0]: nodes with so many children; [1]: failed draws of such a node
    weights: Floats
    drawn: Nodes

    @classmethod
    def of(cls, p: int) -> "Summaries":
        evidence, drawn = np.zeros((2, p, KINDS)), np.zeros(MAX_PARENTS, np.int32)
        return cls(evidence, np.zeros(p), np.zeros((2, p)), np.zeros(KINDS), drawn)


@step
def learn(
    dag: Dag, prior: Record, logs: Singles, work: Summaries, rng: np.random.Generator
) -> None:
    """Redraw the kinds and, unless they are fixed, the hyperparameters."""
    scale = weigh_kinds(dag, prior, logs[prior.spread], work.evidence[prior.spread % 2])
    prior.updates += 1
    if prior.updates > HELD_SWEEPS and not prior.fixed:
        _update_effects(dag, prior, logs, scale, work, rng)
        _update_shape(dag, prior, work, rng)
    settle_strengths(dag, prior)
    draw_parents_kinds(dag, prior, work, rng)
    if not prior.fixed:
        _update_signs(dag, prior, rng)
    draw_other_kinds(dag, prior, rng)
    settle_attractions(dag, prior)
    if not prior.fixed:
        settle_sizes(dag, prior)


@step
def weigh_kinds(dag: Dag, prior: Record, logs: Singles, evidence: Floats) -> float:
    """Fill in each parent's evidence, up to a factor. Returns the log of all those factors."""
    scale = 0.0
    for node in range(len(dag.nodes)):
        edge, row = dag.nodes[node].first_edge, evidence[node]
        if edge == NONE:
            continue
        for kind in range(KINDS):
            row[kind] = 0
        while edge != NONE:
            family = dag.families[edge // SLOTS]
            of_edge = logs[family.count - 1, family.bins[edge % SLOTS]]
            for kind in range(KINDS):
                row[kind] += of_edge[kind]
            edge = dag.links[edge].next
        top = row[0]
        for kind in range(KINDS):
            top = max(top, row[kind])
        for kind in range(KINDS):
            gap = row[kind] - top
            row[kind] = prior.signs[kind // STRENGTHS] * math.exp(gap) if gap > -50 else 0.0
        scale += top
    return scale


@step
def draw_parents_kinds(dag: Dag, prior: Record, work: Summaries, rng: np.random.Generator) -> None:
    for node in range(len(dag.nodes)):
        if dag.nodes[node].children:
            law = prior.strengths[min(dag.nodes[node].children, LARGE_HUB)]
            evidence = work.evidence[prior.spread % 2, node]
            for kind in range(KINDS):
                work.weights[kind] = evidence[kind] * law[kind % STRENGTHS]
            dag.kinds[node] = choose(work.weights, rng)


@step
def draw_other_kinds(dag: Dag, prior: Record, rng: np.random.Generator) -> None:
    """The data say nothing about the kind of a node without children."""
    for node in range(len(dag.nodes)):
        if not dag.nodes[node].children:
            sign = choose(prior.signs, rng)
            dag.kinds[node] = sign * STRENGTHS + choose(prior.strengths[0], rng)


@step
def settle_strengths(dag: Dag, prior: Record) -> None:
    for children in range(min(LARGE_HUB, len(dag.nodes)) + 1):
        strength_law(prior.trend, children, prior.strengths[children])


@step
def settle_attractions(dag: Dag, prior: Record) -> None:
    prior.urn[0], prior.urn[1] = popularity_shape(prior.tail, prior.mean_children)
    for node in range(len(dag.nodes)):
        update_attraction(dag, prior, node)


@step
def settle_sizes(dag: Dag, prior: Record) -> None:
    """Λ is set to the sum of the attractions."""
    log_whole = math.log(total(dag.attractions))
    for size in range(prior.max_parents + 1):
        arrangements = math.lgamma(size + 1.0) - size * log_whole
        prior.log_sizes[size] = math.log(prior.sizes[size]) + arrangements


@step
def _update_signs(dag: Dag, prior: Record, rng: np.random.Generator) -> None:
    for sign in range(SIGNS):
        prior.signs[sign] = SIGN_COUNT
    for node in range(len(dag.nodes)):
        prior.signs[dag.kinds[node] // STRENGTHS] += dag.nodes[node].children > 0
    for sign in range(SIGNS):
        prior.signs[sign] = rng.standard_gamma(prior.signs[sign]) + 0.01


@step
def _update_effects(
    dag: Dag, prior: Record, logs: Singles, scale: float, work: Summaries, rng: np.random.Generator
) -> None:
    """Random-walk steps for the spread and the trend, with the kinds summed out."""
    now = _log_effects(dag, prior, work.evidence[prior.spread % 2])
    spread = prior.spread + (1 if rng.random() < 0.5 else -1)
    if 0 <= spread <= _LAST_SPREAD:
        new_scale = weigh_kinds(dag, prior, logs[spread], work.evidence[spread % 2])
        new = _log_effects(dag, prior, work.evidence[spread % 2])
        if accept(new + new_scale - now - scale, rng):
            prior.spread, now = spread, new
    for _ in range(TREND_STEPS):
        which = below(len(TREND_SD), rng)
        before = prior.trend[which]
        stride = TREND_SD[which] * (0.2 if rng.random() < 0.6 else 1.0)
        prior.trend[which] += stride * (2 * rng.random() - 1)
        new = _log_effects(dag, prior, work.evidence[prior.spread % 2])
        if accept(new - now, rng):
            now = new
        else:
            prior.trend[which] = before


@step
def _log_effects(dag: Dag, prior: Record, evidence: Floats) -> float:
    """The log posterior of the trend, up to a constant. It overwrites the prior's Q."""
    result, product = 0.0, 1.0
    for which in range(len(TREND_SD)):
        result -= 0.5 * ((prior.trend[which] - TREND_MEAN[which]) / TREND_SD[which]) ** 2
    for children in range(LARGE_HUB + 1):
        prior.strengths[children, 0] = 0  # not yet computed
    for node in range(len(dag.nodes)):
        children = min(dag.nodes[node].children, LARGE_HUB)
        if children:
            law, row, likelihood = prior.strengths[children], evidence[node], 0.0
            if law[0] == 0:
                strength_law(prior.trend, children, law)
            for sign in range(SIGNS):
                for strength in range(STRENGTHS):
                    likelihood += law[strength] * row[sign * STRENGTHS + strength]
            product *= likelihood
            if not 1e-200 < product < 1e200:
                result, product = result + math.log(product), 1.0
    return result + math.log(product)


@step
def _update_shape(dag: Dag, prior: Record, work: Summaries, rng: np.random.Generator) -> None:
    """Update the laws of the numbers of parents and of children."""
    p, sizes = len(dag.nodes), work.weights
    for size in range(prior.max_parents + 1):
        sizes[size] = prior.size_counts[size]
    most = 0
    for node in range(p):
        work.by_children[0, node] = work.by_children[1, node] = 0
    for node in range(p):
        sizes[dag.families[node].count] += 1
        work.by_children[0, dag.nodes[node].children] += 1
        most = max(most, dag.nodes[node].children)
    _count_failures(dag, prior, sizes, work, rng)
    for size in range(prior.max_parents + 1):
        prior.sizes[size] = rng.standard_gamma(sizes[size]) + 0.01 * prior.size_counts[size]

    prior.mean_children = (dag.edge_count[0] + 0.5) / p
    now = _log_tail(prior.tail, prior.mean_children, work.by_children, most)
    for _ in range(TAIL_STEPS):
        tail = prior.tail + 2 * rng.random() - 1
        new = _log_tail(tail, prior.mean_children, work.by_children, most)
        if accept(new - now, rng):
            prior.tail, now = tail, new


@step
def _count_failures(
    dag: Dag, prior: Record, sizes: Floats, work: Summaries, rng: np.random.Generator
) -> None:
    """Draw each node's parents from the prior until they are valid, and count the failures.

    Counted with the graph's own families, they offset the prior's ban on cycles and repeats.
    """
    p, cumulative, whole = len(dag.nodes), work.by_node, 0.0
    for node in range(p):
        whole += popularity(dag.nodes[node].children, prior.urn[0], prior.urn[1])
        cumulative[node] = whole
    stride = min(1 + (p - 1) // NODES_TRIED, WIDEST_STRIDE)
    for node in range(below(stride, rng), p, stride):
        for _ in range(MOST_FAILURES):
            size, invalid = choose(prior.sizes, rng), False
            for slot in range(size):
                parent = _first_above(cumulative, rng.random() * whole)
                work.drawn[slot] = parent
                for earlier in range(slot):
                    invalid |= work.drawn[earlier] == parent
                invalid = invalid or reaches(dag, node, parent)
            if not invalid:
                break
            sizes[size] += stride
            for slot in range(size):
                work.by_children[1, dag.nodes[work.drawn[slot]].children] += stride


@step
def _first_above(rising: Floats, value: float) -> int:
    low, span = 0, len(rising)
    while span > 1:
        half = span // 2
        low += half * (rising[low + half - 1] <= value)
        span -= half
    return low


@step
def _log_tail(tail: float, mean_children: float, by_children: Floats, most: int) -> float:
    """The log posterior of the tail, up to a constant, from each edge's parent given the rest."""
    a, b = popularity_shape(tail, mean_children)
    result, whole = -0.5 * ((tail - TAIL_MEAN) / TAIL_SD) ** 2, 0.0
    for children in range(most + 1):
        whole += by_children[0, children] * popularity(children, a, b)
    for children in range(most + 1):
        nodes, failed = by_children[0, children], by_children[1, children]
        weight = popularity(children, a, b)
        if failed:
            result += failed * math.log(weight / whole)
        if nodes and children:
            without = popularity(children - 1, a, b)
            result += nodes * children * math.log(without / (whole - weight + without))
    return result
