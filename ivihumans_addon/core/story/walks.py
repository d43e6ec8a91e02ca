"""Locomotion segments: walks between candidate positions, over the locomotion network."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length_of
from ..navigation.locating import on_ground, way_rows
from ..navigation.network import locomotion_network
from ..navigation.network_edges import straight_costs
from ..navigation.routes import Router
from ..navigation.search import IN_REGION
from ..world.scenario import Scenario
from .dijkstra import costs_to_nodes

_NEIGHBOURS = 6  # nodes to which a position is joined
_AROUND = 4.0  # metres within which they are sought first
_SHUNNED = 25.0  # the cost of a metre in an area of negative activation


class Joined(NamedTuple):
    """Positions, and their ways onto the network and off it."""

    rows: Array  # (n, WAY_COLUMNS)
    nodes: Array  # (n, k)
    onto: Array  # (n, k) metres, with the cost of paint; infinite past a wall
    off: Array


class Walks:
    NOT_STATE = ("network",)  # which stays as it is built

    def __init__(self, router: Router, scenario: Scenario, shunned: Array) -> None:
        """`shunned` is (z, 4): the middle and the radius of each area of negative activation."""
        self.router, self.shunned = router, shunned
        self.network: Any = locomotion_network(router, scenario)
        self._keys = list(self.network)
        numbers = {key: number for number, key in enumerate(self._keys)}
        places = [[node[axis] for axis in "xyz"] for node in self.network.nodes.values()]
        self.nodes = self._rows(np.array(places).reshape(-1, 3))
        edges = list(self.network.edges(data=True))  # They come node by node.
        starts, self._ends = (np.array([numbers[e[i]] for e in edges], np.int64) for i in (0, 1))
        self._firsts = np.searchsorted(starts, np.arange(len(numbers) + 1))
        crossing = self.crosses(self.nodes[starts], self.nodes[self._ends])
        for edge in np.flatnonzero(crossing):
            edges[edge][2]["weight"] *= _SHUNNED
        self._weights = np.array([edge[2]["weight"] for edge in edges], np.float64)

    def _rows(self, points: Array) -> Array:
        return way_rows(*on_ground(self.router.surface, points, 1.0, 1.1))

    def crosses(self, starts: Array, ends: Array) -> Array:
        """Whether each straight line enters an area of negative activation."""
        if not len(self.shunned):
            return np.zeros(len(starts), bool)
        run, offsets = (ends - starts)[:, None, :3], self.shunned[:, :3] - starts[:, None, :3]
        along = (offsets * run)[..., :2].sum(-1) / np.maximum((run**2)[..., :2].sum(-1), 1e-12)
        gaps = offsets - np.clip(along, 0, 1)[..., None] * run
        radii = self.shunned[:, 3]
        inside = np.hypot(gaps[..., 0], gaps[..., 1]) < radii
        return (inside & (np.abs(gaps[..., 2] - 0.8) < radii + 0.8)).any(axis=1)

    def near(self, low: Array, high: Array) -> Array:
        """The nodes within a box, seen from above."""
        x, y = self.nodes[:, 0], self.nodes[:, 1]
        return np.flatnonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))

    def join(self, points: Array) -> Joined:
        rows = self._rows(points)
        around = self.near(points.min(axis=0) - _AROUND, points.max(axis=0) + _AROUND)
        around = around if len(around) >= _NEIGHBOURS else np.arange(len(self.nodes))
        gaps = ((rows[:, None, :3] - self.nodes[around, :3]) ** 2).sum(axis=-1)
        nodes = around[np.argsort(gaps, axis=1)[:, :_NEIGHBOURS]]
        own, theirs = np.repeat(rows, nodes.shape[1], axis=0), self.nodes[nodes.ravel()]
        both = self._straight(np.vstack([own, theirs]), np.vstack([theirs, own]))
        onto, off = both.reshape(2, *nodes.shape)
        # In a nook that sees no node, the way to one has bends.
        for row in np.flatnonzero(np.isinf(onto).all(axis=1) & (rows[:, IN_REGION] >= 0)):
            for slot, node in enumerate(nodes[row]):
                if (way := self.router.path(rows[row, :3], self.nodes[node, :3])) is not None:
                    onto[row, slot] = off[row, slot] = length_of(way)
                    break
        return Joined(rows, nodes, onto, off)

    def _straight(self, starts: Array, ends: Array) -> Array:
        costs = np.full(len(starts), np.inf)
        on = np.flatnonzero((starts[:, IN_REGION] >= 0) & (ends[:, IN_REGION] >= 0))
        pairs = np.column_stack([on, on + len(starts)])
        costs[on] = straight_costs(self.router.surface, np.vstack([starts, ends]), pairs)
        return np.where(self.crosses(starts, ends), _SHUNNED * costs, costs)

    def distances(self, starts: Joined, ends: Joined) -> Array:
        """(starts, ends) metres. Positions in plain sight of each other are joined directly."""
        a = np.repeat(starts.rows, len(ends.rows), axis=0)
        b = np.tile(ends.rows, (len(starts.rows), 1))
        costs = self._straight(a, b).reshape(len(starts.rows), -1)
        apart = np.linalg.norm(a[:, :3] - b[:, :3], axis=1).reshape(costs.shape)
        hidden = np.flatnonzero((costs > apart + 1e-3).any(axis=1))
        if len(hidden):
            goals, slots = np.unique(ends.nodes.ravel(), return_inverse=True)
            graph = (self._firsts, self._ends, self._weights)
            reached = costs_to_nodes(*graph, starts.nodes[hidden], starts.onto[hidden], goals)
            round_about = (reached[:, slots.reshape(ends.nodes.shape)] + ends.off).min(axis=2)
            costs[hidden] = np.minimum(costs[hidden], round_about)
        return costs

    def way(self, start: Array, goal: Array) -> tuple[Array, bool]:
        """(n, 3) points, and whether they leave the usual route to keep out of an area."""
        usual = self.router.path(start, goal)
        if usual is None or not self.crosses(usual[:-1], usual[1:]).any():
            return np.array([start, goal]) if usual is None else usual, False
        import networkx

        ends = self.join(np.array([start, goal]))
        first, last = ends.nodes[0, ends.onto[0].argmin()], ends.nodes[1, ends.off[1].argmin()]
        try:
            keys = networkx.dijkstra_path(self.network, self._keys[first], self._keys[last])
        except networkx.NetworkXNoPath:
            return usual, False
        numbers = [self._keys.index(key) for key in keys]
        rows, kept = np.vstack([ends.rows[0], self.nodes[numbers], ends.rows[1]]), [0]
        while (here := kept[-1]) < len(rows) - 1:
            ahead = rows[here + 1 :]
            costs = self._straight(np.tile(rows[here], (len(ahead), 1)), ahead)
            if np.isinf(costs[0]):  # A lift or a bend, which only a route can take.
                return usual, False
            clear = costs <= np.linalg.norm(ahead[:, :3] - rows[here, :3], axis=1) + 1e-3
            kept.append(here + 1 + int(np.flatnonzero(clear).max(initial=0)))
        return rows[kept, :3], True
