"""Dijkstra's search from many points to many, over a graph held in arrays."""

from math import inf

import numpy as np

from ..arrays import Array
from ..kernels import kernel, lean_kernel


@lean_kernel
def _push(costs: Array, nodes: Array, size: int, cost: float, node: int) -> None:
    while size and costs[(size - 1) // 2] > cost:
        parent = (size - 1) // 2
        costs[size], nodes[size], size = costs[parent], nodes[parent], parent
    costs[size], nodes[size] = cost, node


@lean_kernel
def _drop_first(costs: Array, nodes: Array, size: int) -> None:
    """`size` is what is left."""
    slot = 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        if child + 1 < size and costs[child + 1] < costs[child]:
            child += 1
        if costs[child] >= costs[size]:
            break
        costs[slot], nodes[slot], slot = costs[child], nodes[child], child
    costs[slot], nodes[slot] = costs[size], nodes[size]


@kernel
def costs_to_nodes(
    firsts: Array, ends: Array, weights: Array, seeds: Array, seed_costs: Array, goals: Array
) -> Array:
    """(sources, goals): the least cost to each of some distinct nodes.

    Node n's edges are `firsts[n]` up to `firsts[n + 1]`. A source steps onto the graph at any of
    its row of `seeds`, at that cost. A search ends when it has settled every goal.
    """
    count, room = len(firsts) - 1, len(ends) + seeds.shape[1] + 1
    result, best = np.empty((len(seeds), len(goals))), np.empty(count)
    costs, nodes, is_goal = np.empty(room), np.empty(room, np.int64), np.zeros(count, np.int64)
    for goal in goals:
        is_goal[goal] = 1
    for source in range(len(seeds)):
        for node in range(count):
            best[node] = inf
        size, unsettled = 0, len(goals)
        for slot in range(seeds.shape[1]):
            node, cost = seeds[source, slot], seed_costs[source, slot]
            if cost < best[node]:
                best[node] = cost
                _push(costs, nodes, size, cost, node)
                size += 1
        while size and unsettled:
            cost, node, size = costs[0], nodes[0], size - 1
            _drop_first(costs, nodes, size)
            if cost > best[node]:
                continue
            unsettled -= is_goal[node]
            for edge in range(firsts[node], firsts[node + 1]):
                further = cost + weights[edge]
                if further < best[ends[edge]]:
                    best[ends[edge]] = further
                    _push(costs, nodes, size, further, ends[edge])
                    size += 1
        for slot in range(len(goals)):
            result[source, slot] = best[goals[slot]]
    return result
