"""Metropolis-Hastings moves on the graph. Given the hyperparameters, each keeps the posterior."""

import math
from typing import NamedTuple

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.estimators.bayes import proposal
from bernstein_ggm.estimators.bayes.compiled import (
    Nodes,
    Record,
    Records,
    accept,
    below,
    step,
    wide,
)
from bernstein_ggm.estimators.bayes.correlations import Correlations, correlation
from bernstein_ggm.estimators.bayes.dag import (
    NONE,
    SLOTS,
    Dag,
    add_parent,
    copy_without,
    has_parent,
    parent_of,
    reaches,
    replace_family,
    update_attraction,
)
from bernstein_ggm.estimators.bayes.prior import MAX_PARENTS, STRENGTHS, attraction, opposite
from bernstein_ggm.estimators.bayes.proposal import Pool
from bernstein_ggm.estimators.bayes.score import Tables, empty_families, family_score, measure

SWAP_SHARE = 0.2  # of the turns; the two reversals share the rest
SWAP_CHILDREN = 12  # a swap rescores all children, so with more it is tried less often


class Mix(NamedTuple):
    """The moves that follow each redraw of a parent."""

    turns: int  # reversals and swaps
    shifts: int


class Drafts(NamedTuple):
    """Scratch for proposed families."""

    families: Records
    owners: Nodes
    lower: Floats

    @classmethod
    def of(cls, p: int) -> "Drafts":
        return cls(empty_families(p), np.zeros(p, np.int32), np.zeros((MAX_PARENTS + 1,) * 2))


@step
def sweep(
    dag: Dag,
    prior: Record,
    data: Correlations,
    tables: Tables,
    pool: Pool,
    drafts: Drafts,
    mix: Mix,
    rng: np.random.Generator,
) -> None:
    """For each node, redraw one of its parents, then try moves that keep the number of edges."""
    for node in range(len(dag.nodes)):
        redraw_parent(dag, prior, data, tables, pool, drafts, node, rng)
        if dag.edge_count[0] == 0:
            continue
        for _ in range(mix.turns):
            edge, choice = _random_edge(dag, rng), rng.random()
            if choice < SWAP_SHARE:
                swap_ends(dag, prior, data, tables, drafts, edge, rng)
            else:
                exchange = choice > (1 + SWAP_SHARE) / 2
                reverse_edge(dag, prior, data, tables, drafts, edge, exchange, rng)
        for _ in range(mix.shifts):
            shift_edge(dag, prior, data, tables, drafts, _random_edge(dag, rng), rng)


@step
def _random_edge(dag: Dag, rng: np.random.Generator) -> int:
    """Reversing edges in a fixed scan would not keep the posterior."""
    return wide(dag.edges[below(wide(dag.edge_count[0]), rng)])


@step
def redraw_parent(
    dag: Dag,
    prior: Record,
    data: Correlations,
    tables: Tables,
    pool: Pool,
    drafts: Drafts,
    child: int,
    rng: np.random.Generator,
) -> None:
    """Refill one of the child's slots, or a new one, with any node or with none."""
    family, draft = dag.families[child], drafts.families[0]
    slot = below(min(family.count + 1, prior.max_parents), rng)
    edge = child * SLOTS + slot if slot < family.count else NONE
    old = NONE if edge == NONE else parent_of(dag, edge)
    copy_without(family, slot, draft)
    others = draft.count
    factors = tables.proposals[prior.spread, others]
    listed = data.shortlists.shape[1] or len(dag.nodes)

    if old != NONE:
        dag.attractions[old] = attraction(prior, dag.nodes[old].children - 1, dag.kinds[old])
    proposal.gather(pool, dag, data.shortlists[child], edge, rng)
    if old != NONE:
        update_attraction(dag, prior, old)
    proposal.bin_partials(pool, data, draft, child, drafts.lower)
    proposal.exclude_relatives(pool, dag, listed, draft, child)
    # The second factor allows for the chance of picking this slot, when empty and when filled.
    vacant = math.exp(prior.log_sizes[others] - prior.log_sizes[others + 1])
    vacant *= min(others + 2, prior.max_parents) / (others + 1)
    new, place = proposal.draw_parent(pool, dag, factors, draft, child, old, vacant, rng)
    if new == old:
        return

    # The proposal held the prior and one Bayes factor; the ratio holds the rest of the score.
    proposed = 1.0
    if new != NONE:
        add_parent(draft, new)
        proposed *= factors[pool.cells[place]]
    if old != NONE:
        proposed /= factors[proposal.cell_of(pool, listed, old)]
    measure(draft, child, data, tables.n, drafts.lower)
    logs = tables.logs[prior.spread]
    gain = family_score(draft, dag.kinds, logs) - family_score(family, dag.kinds, logs)
    if accept(gain - math.log(proposed), rng):
        replace_family(dag, prior, child, draft)


@step
def shift_edge(
    dag: Dag,
    prior: Record,
    data: Correlations,
    tables: Tables,
    drafts: Drafts,
    edge: int,
    rng: np.random.Generator,
) -> None:
    """Offer the edge to one other parent, drawn by popularity.

    Where the data say little about single edges, hubs grow and dissolve faster by many of these
    cheap moves than by a few redraws.
    """
    child, old, new = edge // SLOTS, parent_of(dag, edge), proposal.draw_popular(dag, edge, rng)
    family, draft = dag.families[child], drafts.families[0]
    if new == child or has_parent(family, new):
        return
    copy_without(family, edge % SLOTS, draft)
    add_parent(draft, new)
    measure(draft, child, data, tables.n, drafts.lower)
    logs = tables.logs[prior.spread]
    gain = family_score(draft, dag.kinds, logs) - family_score(family, dag.kinds, logs)
    forth = proposal.popular_chance(dag, edge, new) / dag.attractions[new]
    back = proposal.popular_chance(dag, edge, old)
    back /= attraction(prior, dag.nodes[old].children - 1, dag.kinds[old])
    if rng.random() * forth < back * math.exp(gain) and not reaches(dag, child, new):
        replace_family(dag, prior, child, draft)


@step
def reverse_edge(
    dag: Dag,
    prior: Record,
    data: Correlations,
    tables: Tables,
    drafts: Drafts,
    edge: int,
    exchange: bool,
    rng: np.random.Generator,
) -> None:
    """Turn an edge round. With `exchange`, its ends also trade their other parents."""
    child, slot, parent = edge // SLOTS, edge % SLOTS, parent_of(dag, edge)
    of_child, of_parent = dag.families[child], dag.families[parent]
    for_child, for_parent = drafts.families[0], drafts.families[1]
    copy_without(of_child, slot, for_parent if exchange else for_child)
    copy_without(of_parent, of_parent.count, for_child if exchange else for_parent)
    if for_parent.count == prior.max_parents:
        return
    add_parent(for_parent, child)
    measure(for_child, child, data, tables.n, drafts.lower)
    measure(for_parent, parent, data, tables.n, drafts.lower)

    logs = tables.logs[prior.spread]
    lost = attraction(prior, dag.nodes[parent].children - 1, dag.kinds[parent])
    log_ratio = math.log(dag.attractions[child] / lost)
    for new, old in ((for_child, of_child), (for_parent, of_parent)):
        log_ratio += family_score(new, dag.kinds, logs) + prior.log_sizes[new.count]
        log_ratio -= family_score(old, dag.kinds, logs) + prior.log_sizes[old.count]
    if not accept(log_ratio, rng):
        return
    for other in range(of_child.count):
        if other != slot and reaches(dag, parent, wide(of_child.parents[other])):
            return
    replace_family(dag, prior, child, for_child)
    replace_family(dag, prior, parent, for_parent)


@step
def swap_ends(
    dag: Dag,
    prior: Record,
    data: Correlations,
    tables: Tables,
    drafts: Drafts,
    edge: int,
    rng: np.random.Generator,
) -> None:
    """Let the ends of an edge trade places and kinds, so that a hub can pass to a neighbour.

    The graph keeps its shape. If the ends correlate negatively, each correlates with the other's
    children in the opposite way, so it takes the opposite of the other's sign.
    """
    child, parent = edge // SLOTS, parent_of(dag, edge)
    children = dag.nodes[child].children + dag.nodes[parent].children
    if children < 2 or rng.random() * children > SWAP_CHILDREN:
        return
    owners, logs = drafts.owners, tables.logs[prior.spread]
    count = _families_with(dag, child, parent, owners)
    log_ratio = 0.0
    for index in range(count):
        log_ratio -= family_score(dag.families[owners[index]], dag.kinds, logs)
    of_child, of_parent = wide(dag.kinds[child]), wide(dag.kinds[parent])
    opposed = correlation(data, child, parent) < 0
    for_child = opposite(of_parent) if opposed and dag.nodes[parent].children > 1 else of_parent
    for_parent = opposite(of_child) if opposed and dag.nodes[child].children > 0 else of_child
    for new, old in ((for_child, of_parent), (for_parent, of_child)):
        log_ratio += math.log(prior.signs[new // STRENGTHS] / prior.signs[old // STRENGTHS])
    dag.kinds[child], dag.kinds[parent] = for_child, for_parent
    for index in range(count):
        family, draft = dag.families[owners[index]], drafts.families[index]
        draft.count = family.count
        for other in range(family.count):
            draft.parents[other] = _swapped(family.parents[other], child, parent)
        owners[index] = _swapped(owners[index], child, parent)
        measure(draft, wide(owners[index]), data, tables.n, drafts.lower)
        log_ratio += family_score(draft, dag.kinds, logs)
    if accept(log_ratio, rng):
        for index in range(count):
            replace_family(dag, prior, wide(owners[index]), drafts.families[index])
    else:
        dag.kinds[child], dag.kinds[parent] = of_child, of_parent


@step
def _families_with(dag: Dag, child: int, parent: int, owners: Nodes) -> int:
    """List the parent, and the children of either end once each. Returns their number."""
    owners[0], count = parent, 1
    for end in (parent, child):
        edge = dag.nodes[end].first_edge
        while edge != NONE:
            node = dag.nodes[edge // SLOTS]
            if not node.mark:
                node.mark, owners[count] = 1, edge // SLOTS
                count += 1
            edge = dag.links[edge].next
    for index in range(count):
        dag.nodes[owners[index]].mark = 0
    return count


@step
def _swapped(node: int, one: int, other: int) -> int:
    return other if node == one else one if node == other else node
