"""Dijkstra's search from many points to many, over a graph held in arrays."""

from math import inf

import numpy as np

from ..arrays import Array
from ..kernels import inline_kernel, kernel
from ..navigation.heap import pop, sift_up

_NODE = np.dtype([("rank", np.float64), ("slot", np.int64)])


@inline_kernel
def _reach(heap: Array, nodes: Array, size: int, node: int, cost: float) -> int:
    """Note a way to the node, if it is the best so far. Returns the heap's size."""
    known = nodes[node]["rank"] < inf
    if not cost < nodes[node]["rank"]:
        return size
    nodes[node]["rank"] = cost
    sift_up(heap, nodes, nodes[node]["slot"] if known else size, node)
    return size if known else size + 1


@kernel
def costs_to_nodes(
    firsts: Array, ends: Array, weights: Array, seeds: Array, seed_costs: Array, goals: Array
) -> Array:
    """(sources, goals): the least cost to each of some distinct nodes.

    Node n's edges are `firsts[n]` up to `firsts[n + 1]`. A source steps onto the graph at any of
    its row of `seeds`, at that cost. A search ends when it has settled every goal.
    """
    count = len(firsts) - 1
    result, is_goal = np.empty((len(seeds), len(goals))), np.zeros(count, np.int64)
    heap, nodes = np.empty(count, np.int64), np.empty(count, _NODE)
    for goal in goals:
        is_goal[goal] = 1
    for source in range(len(seeds)):
        for node in range(count):
            nodes[node]["rank"] = inf
        size, unsettled = 0, len(goals)
        for slot in range(seeds.shape[1]):
            size = _reach(heap, nodes, size, seeds[source, slot], seed_costs[source, slot])
        while size and unsettled:
            node, size = pop(heap, nodes, size), size - 1
            unsettled -= is_goal[node]
            for edge in range(firsts[node], firsts[node + 1]):
                size = _reach(heap, nodes, size, ends[edge], nodes[node]["rank"] + weights[edge])
        for slot in range(len(goals)):
            result[source, slot] = nodes[goals[slot]]["rank"]
    return result
