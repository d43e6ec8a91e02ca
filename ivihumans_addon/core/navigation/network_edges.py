"""Build the locomotion network's edges. Every edge is a straight walk.

Every region belongs to a node near it on foot, and nodes whose regions touch are joined, by way of
more nodes where they cannot see each other. So the network connects wherever the ground does.
"""

from itertools import pairwise
from math import inf

import numpy as np

from ..arrays import Array
from ..kernels import kernel
from .queries import line_cost, locate
from .routes import Router
from .search import IN_REGION
from .surface import ACROSS_X, RIDE, Surface


def join(router: Router, nodes: Array, spacing: float) -> tuple[Array, Array]:
    """The nodes, as rows of a way, with those added at bends; and (e, 2) pairs, each both ways."""
    surface = router.surface
    close = _close_pairs(nodes, spacing)
    close = close[straight_costs(surface, nodes, close) < inf]
    needed = _still_apart(len(nodes), close, _touching(surface, nodes), nodes)
    hidden = straight_costs(surface, nodes, needed) == inf
    rows, pairs, count = [nodes], [close, needed[~hidden]], len(nodes)
    for a, b in needed[hidden].tolist():
        # One-way paint may allow only one of the two directions.
        for start, end in ((a, b), (b, a)):
            route = router.shortest(nodes[[start, end]])
            if route is not None and len(route.legs) == 1:
                rows.append(_bends(surface, route.points))
                pairs.append(
                    np.array([*pairwise([start, *range(count, count + len(rows[-1])), end])])
                )
                count += len(rows[-1])
                break
    joined = np.concatenate(pairs)
    return np.concatenate(rows), np.unique(np.concatenate([joined, joined[:, ::-1]]), axis=0)


def _bends(surface: Surface, points: Array) -> Array:
    """The fewest of a route's inner points that leave each in sight of the next."""
    regions, snapped = locate(surface, np.ascontiguousarray(points), 0.01, 0.6, 0)
    way, kept = np.column_stack([snapped, regions, np.full(len(regions), -1)]), [0]
    while kept[-1] < len(way) - 1:
        ahead = np.arange(kept[-1] + 1, len(way), dtype=np.int64)
        costs = straight_costs(surface, way, np.column_stack([0 * ahead + kept[-1], ahead]))
        kept.append(int(ahead[costs < inf].max(initial=ahead[0])))
    return way[kept[1:-1]]


def _touching(surface: Surface, nodes: Array) -> Array:
    """(e, 2) nodes that share a region, or are the nearest to each side of a portal."""
    portals = surface.portals[surface.portals["kind"] != RIDE]
    a, b = (portals[side].astype(np.int64) for side in "ab")
    middles = np.stack([portals["at"], (portals["low"] + portals["high"]) / 2], axis=1)
    middles = np.where((portals["kind"] == ACROSS_X)[:, None], middles, middles[:, ::-1])
    regions, home = nodes[:, IN_REGION].astype(np.int64), np.full(len(surface.regions), -1)
    home[regions] = regions
    # The regions that hold no node are claimed ring by ring, from those that do.
    sources, targets = np.concatenate([a, b]), np.concatenate([b, a])
    while (frontier := (home[sources] >= 0) & (home[targets] < 0)).any():
        home[targets[frontier]] = home[sources[frontier]]
    border, order = home[a] != home[b], np.argsort(regions, kind="stable")
    counts = np.bincount(regions, minlength=len(home))
    firsts = np.cumsum(counts) - counts
    ends = []
    for side in (home[a[border]], home[b[border]]):
        slots = np.minimum(np.arange(counts.max(initial=1)), counts[side, None] - 1)
        choices = order[firsts[side, None] + slots]
        gaps = np.linalg.norm(nodes[choices, :2] - middles[border, None], axis=2)
        ends.append(choices[np.arange(len(side)), gaps.argmin(axis=1)])
    sharing = np.stack([np.arange(len(nodes)), order[firsts[regions]]], axis=1)
    return np.concatenate([sharing, np.stack(ends, axis=1)])


def _close_pairs(nodes: Array, spacing: float) -> Array:
    """Ordered pairs of nodes in the same or touching squares of the lattice."""
    if len(nodes) < 2:
        return np.empty((0, 2), np.int64)
    columns, rows = np.floor(nodes[:, :2] / spacing).astype(np.int64).T
    keys = rows * 2**32 + columns
    order = np.argsort(keys, kind="stable")
    pairs = []
    for shift in (-(2**32), 0, 2**32):
        first = np.searchsorted(keys[order], keys + shift - 1)
        counts = np.searchsorted(keys[order], keys + shift + 2) - first
        slots = np.arange(counts.sum()) + np.repeat(first - np.cumsum(counts) + counts, counts)
        pairs.append(np.stack([np.repeat(np.arange(len(nodes)), counts), order[slots]], axis=1))
    found = np.concatenate(pairs)
    return found[found[:, 0] != found[:, 1]]


def _still_apart(count: int, joined: Array, touching: Array, nodes: Array) -> Array:
    """Of the touching pairs, those that are not within two edges of each other yet."""
    around: list[set[int]] = [{node} for node in range(count)]
    for a, b in joined.tolist():
        around[a].add(b)
    touching = np.unique(np.sort(touching, axis=1), axis=0)
    gaps = np.linalg.norm(nodes[touching[:, 0], :3] - nodes[touching[:, 1], :3], axis=1)
    needed = []
    for a, b in touching[np.argsort(gaps, kind="stable")].tolist():
        if around[a].isdisjoint(around[b]):
            around[a].add(b)
            around[b].add(a)
            needed.append((a, b))
    return np.array(needed, np.int64).reshape(-1, 2)


@kernel
def straight_costs(surface: Surface, nodes: Array, pairs: Array) -> Array:
    costs = np.empty(len(pairs))
    for k in range(len(pairs)):
        a, b = nodes[pairs[k, 0]], nodes[pairs[k, 1]]
        # Nodes lie on the grid, so a line may graze a corner exactly, and pass one way only.
        for nudge in (0.0, 1e-5, -1e-5):
            x, y = b[0] + nudge * (b[1] - a[1]), b[1] - nudge * (b[0] - a[0])
            costs[k] = line_cost(surface, int(a[IN_REGION]), a[0], a[1], x, y, b[2])
            if costs[k] < inf:
                break
    return costs
