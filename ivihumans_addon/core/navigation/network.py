"""The locomotion network: key locations and sampled standing points, joined by ways to walk.

Every region belongs to the node nearest to it on foot, and nodes whose regions touch are joined.
So the network connects wherever the ground does, through the narrowest door.
"""

from math import inf
from typing import Any

import numpy as np

from ..arrays import Array
from ..kernels import kernel
from ..world.scenario import Scenario
from .queries import height_at, line_cost, locate, wall_at
from .routes import Router, length_of
from .search import IN_REGION, WAY_COLUMNS
from .surface import RIDE, Standing, Surface

SPACING = 1.5  # metres between standing points
_DEAREST = 1001  # for each metre; only going against one-way paint costs more
_MOST_POINTS = 20_000  # beyond which they are spread wider


def locomotion_network(router: Router, scenario: Scenario) -> Any:
    """A `networkx.DiGraph`.

    Nodes have `x`, `y`, `z` in metres, `kind`, `name` and `part`. A key location's node is its
    name. Edges have `distance` in metres, `weight` with the cost of paint, and `link`, the name of
    an escalator or lift or "".
    """
    import networkx

    surface, graph = router.surface, networkx.DiGraph()
    labels, nodes = _nodes(surface, scenario)
    parts = np.unique(surface.part[nodes[:, IN_REGION].astype(int)], return_inverse=True)[1]
    for (key, kind, name), (x, y, z), part in zip(
        labels, nodes[:, :3].tolist(), parts, strict=True
    ):
        graph.add_node(key, kind=kind, name=name, x=x, y=y, z=z, part=int(part))
    pairs = _neighbouring(surface, nodes)
    costs = _straight_costs(surface, nodes, pairs)
    distances = np.linalg.norm(nodes[pairs[:, 0], :3] - nodes[pairs[:, 1], :3], axis=1)
    for (a, b), cost, distance in zip(
        pairs.tolist(), costs.tolist(), distances.tolist(), strict=True
    ):
        if cost == inf:
            # Round a corner: it takes a real route.
            route = router.shortest(nodes[[a, b]])
            if route is None or len(route.legs) > 1:
                continue
            cost = distance = length_of(route.points)
        elif cost > _DEAREST * max(distance, 1e-3):
            continue
        graph.add_edge(
            labels[a][0], labels[b][0], distance=distance, weight=max(cost, distance), link=""
        )
    for ride in surface.rides:
        name = scenario.links[ride["link"]].name
        ends = [f"{name}: start", f"{name}: end"][:: -1 if ride["back"] else 1]
        distance = float(np.linalg.norm([ride[f"{k}1"] - ride[f"{k}0"] for k in "xyz"]))
        graph.add_edge(*ends, distance=distance, weight=float(ride["cost"]), link=name)
    return graph


def _nodes(surface: Surface, scenario: Scenario) -> tuple[list[tuple[str, str, str]], Array]:
    """Each node's key, kind and name, and its row of a way."""
    labels, points = [], []
    for place in scenario.key_locations:
        labels.append((place.name, "key_location", place.name))
        points.append(place.position)
        for number, candidate in enumerate(place.candidates, 1):
            labels.append((f"{place.name}: position {number}", "candidate", place.name))
            points.append(candidate)
    for link in scenario.links:
        labels += [(f"{link.name}: {end}", "link", link.name) for end in ("start", "end")]
        points += [link.start, link.end]
    regions, snapped = locate(surface, np.reshape(points, (-1, 3)), 0.9, 1.1, int(Standing.KEPT))
    given = np.column_stack([snapped, regions, np.full(len(regions), -1)])[regions >= 0]
    labels = [label for label, region in zip(labels, regions, strict=True) if region >= 0]
    sampled = _standing_points(surface, given)
    labels += [(f"standing point: {number}", "standing", "") for number in range(len(sampled))]
    return labels, np.concatenate([given, sampled])


def _spacing(surface: Surface) -> float:
    return max(SPACING, float(np.sqrt(surface.areas[surface.kept].sum() / _MOST_POINTS)))


def _standing_points(surface: Surface, given: Array) -> Array:
    """In each square of a lattice, on each storey of each part: the point with the most room."""
    spacing = _spacing(surface)
    rows = _samples(surface, surface.kept, spacing / 3)
    squares = np.floor(rows[:, :3] / (spacing, spacing, 2.0))
    off_centre = np.linalg.norm(rows[:, :2] / spacing - squares[:, :2] - 0.5, axis=1)
    rows = rows[order := np.argsort(0.3 * off_centre - rows[:, -1], kind="stable")]
    keys = np.column_stack([squares[order], surface.part[rows[:, IN_REGION].astype(int)]])
    rows = rows[np.sort(np.unique(keys, axis=0, return_index=True)[1])]
    for point in given:
        rows = rows[np.linalg.norm(rows[:, :3] - point[:3], axis=1) > 0.4 * spacing]
    rows[:, -1] = -1
    return rows


@kernel
def _samples(surface: Surface, regions: Array, gap: float) -> Array:
    """Rows of a way all over these regions, with the room round each in the last column."""
    count = 0
    for region in regions:
        box = surface.regions[region]
        count += (1 + int((box["x1"] - box["x0"]) / gap)) * (1 + int((box["y1"] - box["y0"]) / gap))
    rows, count = np.empty((count, WAY_COLUMNS)), 0
    for region in regions:
        box = surface.regions[region]
        across, along = (
            1 + int((box["x1"] - box["x0"]) / gap),
            1 + int((box["y1"] - box["y0"]) / gap),
        )
        for k in range(across * along):
            x = box["x0"] + (box["x1"] - box["x0"]) * (k % across + 0.5) / across
            y = box["y0"] + (box["y1"] - box["y0"]) * (k // across + 0.5) / along
            rows[count, 0], rows[count, 1], rows[count, 2] = x, y, height_at(surface, region, x, y)
            rows[count, IN_REGION] = region
            rows[count, WAY_COLUMNS - 1] = min(
                wall_at(surface, region, x, y)[0], surface.radius + 0.4
            )
            count += 1
    return rows


def _neighbouring(surface: Surface, nodes: Array) -> Array:
    """(e, 2) ordered pairs of nodes to join, each pair both ways."""
    portals = surface.portals[surface.portals["kind"] != RIDE]
    a, b = (portals[side].astype(np.int64) for side in "ab")
    a, b = np.concatenate([a, b]), np.concatenate([b, a])
    regions, owner = nodes[:, IN_REGION].astype(np.int64), np.full(len(surface.regions), -1)
    owner[regions] = np.arange(len(nodes))
    # The regions that hold no node are claimed ring by ring, from those that do.
    while (frontier := (owner[a] >= 0) & (owner[b] < 0)).any():
        owner[b[frontier]] = owner[a[frontier]]
    touching = np.stack([owner[a], owner[b]], axis=1)[(owner[a] != owner[b])]
    sharing = np.stack([np.arange(len(nodes)), owner[regions]], axis=1)
    close = _close_pairs(nodes, _spacing(surface))
    close = close[_straight_costs(surface, nodes, close) < inf]
    needed = _still_apart(len(nodes), close, np.concatenate([sharing, touching]), nodes)
    return np.unique(np.concatenate([close, needed, needed[:, ::-1]]), axis=0)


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
def _straight_costs(surface: Surface, nodes: Array, pairs: Array) -> Array:
    costs = np.empty(len(pairs))
    for k in range(len(pairs)):
        a, b = nodes[pairs[k, 0]], nodes[pairs[k, 1]]
        costs[k] = line_cost(surface, int(a[IN_REGION]), a[0], a[1], b[0], b[1], b[2])
    return costs
