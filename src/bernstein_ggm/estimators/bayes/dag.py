"""The state of a chain: a directed acyclic graph, with each node's kind."""

from typing import NamedTuple

import numpy as np

from bernstein_ggm.estimators.bayes.compiled import Nodes, Record, Records, Singles, records, step
from bernstein_ggm.estimators.bayes.prior import attraction
from bernstein_ggm.estimators.bayes.score import empty_families

NONE = -1
SLOTS = 8  # an edge's number is child * SLOTS + its slot among the child's parents
_AHEAD, _BEHIND = 1, 2


class Dag(NamedTuple):
    """The edges out of a node form a doubly linked list, which starts at its `first_edge`."""

    families: Records
    nodes: Records
    kinds: Nodes
    attractions: Singles  # of each node as it stands; see `prior.attraction`
    links: Records
    edge_count: Nodes  # one number
    queues: Nodes  # scratch for `reaches`

    @classmethod
    def empty(cls, p: int) -> "Dag":
        fields = [(name, np.int32) for name in ("children", "first_edge", "mark")]
        nodes = records(p, fields)
        nodes["first_edge"] = NONE
        links = records(p * SLOTS, [("next", np.int32), ("previous", np.int32)])
        kinds, attractions = np.zeros(p, np.int32), np.zeros(p, np.float32)
        edge_count, queues = np.zeros(1, np.int32), np.empty((2, p), np.int32)
        return cls(empty_families(p), nodes, kinds, attractions, links, edge_count, queues)


@step
def copy_without(source: Record, slot: int, family: Record) -> None:
    """Give a family the parents of another, except the one in `slot`, if there is one."""
    family.count = 0
    for other in range(source.count):
        if other != slot:
            add_parent(family, source.parents[other])


@step
def add_parent(family: Record, parent: int) -> None:
    family.parents[family.count] = parent
    family.count += 1


@step
def update_attraction(dag: Dag, prior: Record, node: int) -> None:
    dag.attractions[node] = attraction(prior, dag.nodes[node].children, dag.kinds[node])


@step
def replace_family(dag: Dag, prior: Record, child: int, new: Record) -> None:
    family, links = dag.families[child], dag.links
    for slot in range(family.count):
        parent, link = dag.nodes[family.parents[slot]], links[child * SLOTS + slot]
        parent.children -= 1
        update_attraction(dag, prior, family.parents[slot])
        if link.previous == NONE:
            parent.first_edge = link.next
        else:
            links[link.previous].next = link.next
        if link.next != NONE:
            links[link.next].previous = link.previous
    dag.edge_count[0] += new.count - family.count
    dag.families[child] = new
    for slot in range(new.count):
        parent, edge = dag.nodes[new.parents[slot]], child * SLOTS + slot
        parent.children += 1
        update_attraction(dag, prior, new.parents[slot])
        links[edge].next, links[edge].previous = parent.first_edge, NONE
        if parent.first_edge != NONE:
            links[parent.first_edge].previous = edge
        parent.first_edge = edge


@step
def reaches(dag: Dag, start: int, goal: int) -> bool:
    """Whether a directed path leads from start to goal, so that goal → start would close a cycle.

    It searches from both ends, and so stops as soon as the smaller side is exhausted.
    """
    nodes, ahead, behind = dag.nodes, dag.queues[0], dag.queues[1]
    if start == goal or nodes[start].children == 0 or dag.families[goal].count == 0:
        return start == goal
    ahead[0], behind[0] = start, goal
    nodes[start].mark, nodes[goal].mark = _AHEAD, _BEHIND
    found_ahead = found_behind = 1
    done_ahead = done_behind = 0
    met = False
    while not met and done_ahead < found_ahead and done_behind < found_behind:
        if found_ahead < found_behind:
            edge = nodes[ahead[done_ahead]].first_edge
            done_ahead += 1
            while edge != NONE:
                child = edge // SLOTS
                met |= nodes[child].mark == _BEHIND
                if not nodes[child].mark:
                    nodes[child].mark, ahead[found_ahead] = _AHEAD, child
                    found_ahead += 1
                edge = dag.links[edge].next
        else:
            family = dag.families[behind[done_behind]]
            done_behind += 1
            for slot in range(family.count):
                parent = family.parents[slot]
                met |= nodes[parent].mark == _AHEAD
                if not nodes[parent].mark:
                    nodes[parent].mark, behind[found_behind] = _BEHIND, parent
                    found_behind += 1
    for place in range(found_ahead):
        nodes[ahead[place]].mark = 0
    for place in range(found_behind):
        nodes[behind[place]].mark = 0
    return met
