"""The locomotion network: key locations and sampled standing points, joined by ways to walk."""

from typing import Any

import numpy as np

from ..arrays import Array
from ..kernels import kernel
from ..world.scenario import Scenario
from .network_edges import join, straight_costs
from .queries import height_at, locate, wall_at
from .routes import Router
from .search import IN_REGION, WAY_COLUMNS
from .surface import Standing, Surface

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
    nodes, pairs = join(router, nodes, _spacing(surface))
    labels += [(f"standing point: {n}", "standing", "") for n in range(len(nodes) - len(labels))]
    parts = np.unique(surface.part[nodes[:, IN_REGION].astype(int)], return_inverse=True)[1]
    for (key, kind, name), (x, y, z), part in zip(
        labels, nodes[:, :3].tolist(), parts, strict=True
    ):
        graph.add_node(key, kind=kind, name=name, x=x, y=y, z=z, part=int(part))
    costs = straight_costs(surface, nodes, pairs)
    distances = np.linalg.norm(nodes[pairs[:, 0], :3] - nodes[pairs[:, 1], :3], axis=1)
    edges = zip(pairs.tolist(), costs.tolist(), distances.tolist(), strict=True)
    for (a, b), cost, distance in edges:
        if cost <= _DEAREST * max(distance, 1e-3):
            weight = max(cost, distance)
            graph.add_edge(labels[a][0], labels[b][0], distance=distance, weight=weight, link="")
    for ride in surface.rides:
        name = scenario.links[ride["link"]].name
        ends = [f"{name}: start", f"{name}: end"][:: -1 if ride["back"] else 1]
        distance = float(np.linalg.norm([ride[f"{k}1"] - ride[f"{k}0"] for k in "xyz"]))
        graph.add_edge(*ends, distance=distance, weight=float(ride["cost"]), link=name)
    return graph


def _nodes(surface: Surface, scenario: Scenario) -> tuple[list[tuple[str, str, str]], Array]:
    """The key, kind and name of the author's nodes; and rows of a way for them, then the rest."""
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
    return labels, np.concatenate([given, _standing_points(surface, given)])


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
