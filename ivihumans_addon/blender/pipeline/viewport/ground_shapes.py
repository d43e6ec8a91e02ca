"""The triangles, lines and colours that picture the ground, in metres."""

from math import ceil
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.navigation.surface import Surface
from ....core.world.layout import Paint, Stroke

# By size, so that the main ground keeps its colour. None is a colour of paint.
PART_COLOURS = np.array(
    [(0.1, 0.8, 0.45), (0.75, 0.3, 1.0), (0.0, 0.8, 0.9), (1.0, 0.4, 0.7), (0.6, 0.7, 0.1)]
)
PAINT_COLOURS = {
    Paint.WALK: (0.1, 0.8, 0.45),
    Paint.BLOCK: (1.0, 0.1, 0.08),
    Paint.AVOID: (1.0, 0.65, 0.0),
    Paint.ERASE: (0.15, 0.15, 0.15),
    Paint.ONE_WAY: (0.15, 0.35, 1.0),
    Paint.CROSSING: (1.0, 1.0, 1.0),
}
_MOST_PATCHES = 200_000
_QUAD = [0, 1, 2, 0, 2, 3]


def part_colours(surface: Surface) -> Array:
    """(parts, 3)."""
    kept = surface.kept
    areas = np.bincount(surface.part[kept], surface.areas[kept], surface.part.max(initial=0) + 1)
    rank = np.argsort(np.argsort(-areas, kind="stable"))
    return PART_COLOURS[np.where(rank == 0, 0, 1 + (rank - 1) % (len(PART_COLOURS) - 1))]


def ground_triangles(surface: Surface, with_paint: bool) -> tuple[Array, Array]:
    """(n, 3) corners and their (n, 3) colours."""
    regions, colours = (
        surface.regions[surface.kept],
        part_colours(surface)[surface.part[surface.kept]],
    )
    if with_paint:
        colours[regions["cost"] > 1] = PAINT_COLOURS[Paint.AVOID]
        colours[(regions["way_x"] != 0) | (regions["way_y"] != 0)] = PAINT_COLOURS[Paint.ONE_WAY]
        colours[regions["closed"] > 0] = PAINT_COLOURS[Paint.CROSSING]
    uneven, columns, rows = regions["top"] > regions["z"], regions["columns"], regions["rows"]
    fine = max(1, ceil(np.sqrt((columns * rows)[uneven].sum() / _MOST_PATCHES)))
    side = np.where(uneven, fine, np.maximum(columns, rows))
    across, counts = -(-columns // side), -(-columns // side) * -(-rows // side)
    owner = np.repeat(np.arange(len(regions)), counts)
    number = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    box, (row, column) = regions[owner], np.divmod(number, across[owner])
    column = np.minimum(
        (column[:, None] + [0, 1, 1, 0]) * side[owner, None], box["columns"][:, None]
    )
    row = np.minimum((row[:, None] + [0, 0, 1, 1]) * side[owner, None], box["rows"][:, None])
    # Each corner takes the highest cell round it, so that the picture never dips into a stair.
    heights = np.zeros(row.shape)
    for down, left in np.ndindex(2, 2):
        cell = np.clip(row - down, 0, box["rows"][:, None] - 1) * box["columns"][:, None]
        cell += np.clip(column - left, 0, box["columns"][:, None] - 1)
        heights = np.maximum(heights, surface.cells[box["first_cell"][:, None] + cell, 0])
    offsets = np.stack([column * surface.cell, row * surface.cell, heights / 1000], axis=-1)
    corners = offsets + np.stack([box["x0"], box["y0"], box["z"]], axis=-1)[:, None]
    return corners[:, _QUAD].reshape(-1, 3), np.repeat(colours[owner], 6, axis=0)


def strip_triangles(strips: Array) -> Array:
    """From (n, 5) rows of x0, y0, x1, y1, z."""
    return strips[:, np.array([(0, 1, 4), (2, 1, 4), (2, 3, 4), (0, 3, 4)])[_QUAD]].reshape(-1, 3)


def arrow_heads(tips: Array, directions: Array, size: float) -> Array:
    """Pairs of points, for (n, 3) tips and (n, 2) unit directions."""
    forwards = np.column_stack([directions, np.zeros(len(tips))]) * size
    left = forwards[:, [1, 0, 2]] * (-0.6, 0.6, 0)
    return np.stack([tips - forwards + left, tips, tips, tips - forwards - left], 1).reshape(-1, 3)


def one_way_arrows(surface: Surface) -> Array:
    regions = surface.regions[surface.kept]
    directed = (regions["way_x"] != 0) | (regions["way_y"] != 0)
    regions = regions[directed & (np.minimum(regions["columns"], regions["rows"]) >= 6)]
    middles = [(regions[f"{axis}0"] + regions[f"{axis}1"]) / 2 for axis in "xy"]
    ways = np.column_stack([regions["way_x"], regions["way_y"]])
    return arrow_heads(np.column_stack([*middles, regions["top"]]), ways, 0.2)


def network_lines(surface: Surface, graph: Any) -> tuple[Array, Array]:
    """Pairs of points for the edges and for a tick on each node, and their colours."""
    place = {key: (n["x"], n["y"], n["z"], n["part"]) for key, n in graph.nodes(data=True)}
    edges = [(a, b) for a, b in graph.edges if a < b or not graph.has_edge(b, a)]
    ticks = np.repeat(np.reshape(list(place.values()), (-1, 4)), 2, axis=0)
    ticks[1::2, 2] += 0.15
    rows = np.concatenate(
        [np.reshape([place[end] for edge in edges for end in edge], (-1, 4)), ticks]
    )
    colours = part_colours(surface)[np.unique(surface.part[surface.kept])]
    return rows[:, :3], 0.4 * colours[rows[:, 3].astype(int)]


def stroke_triangles(stroke: Stroke) -> Array:
    """A ribbon with round ends."""
    points = np.concatenate([stroke.points, stroke.points[-1:]])
    tangents = np.gradient(points[:, :2], axis=0)
    tangents[-1] = tangents[-2]
    angles = np.arctan2(tangents[:, 1], tangents[:, 0])

    def rim(centres: Array, turns: Array) -> Array:
        return centres + stroke.radius * np.stack([np.cos(turns), np.sin(turns), 0 * turns], -1)

    left, right = rim(points, angles + np.pi / 2), rim(points, angles - np.pi / 2)
    pieces = [np.stack([left[:-1], right[:-1], right[1:], left[1:]], axis=1)[:, _QUAD]]
    for end, start in ((0, np.pi / 2), (-1, -np.pi / 2)):
        arc = rim(points[end], angles[end] + start + np.linspace(0, np.pi, 13))
        pieces.append(np.stack([arc[:-1], arc[1:], 0 * arc[1:] + points[end]], axis=1))
    return np.concatenate([piece.reshape(-1, 3) for piece in pieces])
