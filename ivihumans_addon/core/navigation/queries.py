"""Surface queries: about one point, or one straight line."""

from math import floor, inf

import numpy as np

from ..arrays import Array
from ..kernels import inline_kernel, kernel, lean_kernel
from .surface import ACROSS_X, ACROSS_Y, NO_WALL, TILE, Surface

UNTIMED = -1e30  # in place of a time, where crossings count as open
FORBIDDEN = 1e6  # the cost of a metre against one-way paint
_HAIR = 1e-7
_OWN_FLOOR = 0.75  # of the headroom, within which no other floor lies


@lean_kernel
def tile_key(column: int, row: int) -> int:
    return row * 2**32 + column + 2**31


@lean_kernel
def tile_index(tiles: Array, column: int, row: int) -> int:
    """Its place among the sorted keys, or -1."""
    key, low, high = tile_key(column, row), 0, len(tiles)
    while low < high:
        middle = (low + high) // 2
        if tiles[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low if low < len(tiles) and tiles[low] == key else -1


@inline_kernel
def _cell_of(surface: Surface, region: int, x: float, y: float) -> tuple[int, int]:
    box = surface.regions[region]
    column = min(max(int((x - box["x0"]) / surface.cell), 0), box["columns"] - 1)
    return column, min(max(int((y - box["y0"]) / surface.cell), 0), box["rows"] - 1)


@inline_kernel
def height_at(surface: Surface, region: int, x: float, y: float) -> float:
    box = surface.regions[region]
    if box["top"] == box["z"]:
        return box["z"]
    column, row = _cell_of(surface, region, x, y)
    return box["z"] + 1e-3 * surface.cells[box["first_cell"] + row * box["columns"] + column, 0]


@inline_kernel
def is_floor_of(surface: Surface, region: int, x: float, y: float, z: float) -> bool:
    """Whether a point over the region is on it, and not on a floor or a flight above or below."""
    return abs(height_at(surface, region, x, y) - z) <= _OWN_FLOOR * surface.headroom


@inline_kernel
def wall_at(surface: Surface, region: int, x: float, y: float) -> tuple[float, float, float]:
    """The distance to the nearest wall or edge, and the direction away from it."""
    box = surface.regions[region]
    column, row = _cell_of(surface, region, x, y)
    index = box["first_cell"] + row * box["columns"] + column
    if surface.cells[index, 1] == NO_WALL:
        return inf, 0.0, 0.0
    away_x = x - box["x0"] - (column + 0.5) * surface.cell - 1e-3 * surface.cells[index, 1]
    away_y = y - box["y0"] - (row + 0.5) * surface.cell - 1e-3 * surface.cells[index, 2]
    distance = np.sqrt(away_x * away_x + away_y * away_y) + _HAIR
    return distance, away_x / distance, away_y / distance


@lean_kernel
def nearest(
    surface: Surface, x: float, y: float, z: float, reach: float, rise: float, least: int
) -> tuple[int, float, float, float]:
    """The region and the point of it nearest to a point; region -1 if there is none.

    It is within `reach` sideways and `rise` up or down, and of `least` standing or better.
    """
    size = TILE * surface.cell
    best, found = inf, (-1, x, y, z)
    for row in range(floor((y - reach) / size), floor((y + reach) / size) + 1):
        for column in range(floor((x - reach) / size), floor((x + reach) / size) + 1):
            tile = tile_index(surface.tiles, column, row)
            if tile < 0:
                continue
            for region in range(surface.tile_regions[tile], surface.tile_regions[tile + 1]):
                box = surface.regions[region]
                near_x = min(max(x, box["x0"]), box["x1"])
                near_y = min(max(y, box["y0"]), box["y1"])
                aside = (near_x - x) ** 2 + (near_y - y) ** 2
                if aside > min(reach * reach + _HAIR**2, best) or surface.standing[region] < least:
                    continue
                near_z = height_at(surface, region, near_x, near_y)
                # Within a step, height says nothing about which ground is meant.
                score = aside + max(abs(near_z - z) - surface.step, 0.0) ** 2
                if abs(near_z - z) <= rise and score < best:
                    best, found = score, (region, near_x, near_y, near_z)
    return found


@kernel
def locate(
    surface: Surface, points: Array, reach: float, rise: float, least: int
) -> tuple[Array, Array]:
    """`nearest` for (n, 3) points: (n,) regions and (n, 3) points."""
    regions, snapped = np.empty(len(points), np.int64), np.empty((len(points), 3))
    for i in range(len(points)):
        regions[i], snapped[i, 0], snapped[i, 1], snapped[i, 2] = nearest(
            surface, points[i, 0], points[i, 1], points[i, 2], reach, rise, least
        )
    return regions, snapped


@inline_kernel
def _through(surface: Surface, region: int, kind: int, forwards: bool, along: float) -> int:
    """The region beyond one side of this one, at a point along that side, or -1."""
    for slot in range(surface.region_portals[region], surface.region_portals[region + 1]):
        portal = surface.portals[surface.portal_list[slot]]
        faces = portal["kind"] == kind and (portal["a"] == region) == forwards
        if faces and portal["low"] - _HAIR <= along <= portal["high"] + _HAIR:
            return portal["b"] if forwards else portal["a"]
    return -1


@inline_kernel
def toll(surface: Surface, region: int, dx: float, dy: float) -> float:
    """What paint adds to the cost of each metre walked this way in the region."""
    box = surface.regions[region]
    return FORBIDDEN if dx * box["way_x"] + dy * box["way_y"] < -_HAIR else box["cost"] - 1.0


@inline_kernel
def _is_shut(surface: Surface, region: int, time: float) -> bool:
    box = surface.regions[region]
    if time == UNTIMED or box["closed"] == 0:
        return False
    return (time - box["offset"]) % (box["open"] + box["closed"]) >= box["open"]


@lean_kernel
def walk_line(
    surface: Surface, region: int, x: float, y: float, dx: float, dy: float, time: float
) -> tuple[int, float, float]:
    """Go straight from a point of a region: the last region, the share gone, and the toll.

    The toll is for each metre of the whole line. A crossing that is closed at `time` stops the
    line, unless it is on one already.
    """
    gone, paid = 0.0, 0.0
    while True:
        box = surface.regions[region]
        to_x = ((box["x1"] if dx > 0 else box["x0"]) - x) / dx if abs(dx) > _HAIR else inf
        to_y = ((box["y1"] if dy > 0 else box["y0"]) - y) / dy if abs(dy) > _HAIR else inf
        leaves = max(min(to_x, to_y), gone)
        paid += (min(leaves, 1.0) - gone) * toll(surface, region, dx, dy)
        if leaves >= 1 - _HAIR:
            return region, 1.0, paid
        gone, beyond = leaves, -1
        if to_x <= gone + _HAIR:
            beyond = _through(surface, region, ACROSS_X, dx > 0, y + dy * gone)
        if beyond < 0 and to_y <= gone + _HAIR:
            beyond = _through(surface, region, ACROSS_Y, dy > 0, x + dx * gone)
        if beyond < 0 or (box["closed"] == 0 and _is_shut(surface, beyond, time)):
            return region, gone, paid
        region = beyond


@inline_kernel
def line_cost(
    surface: Surface, region: int, x: float, y: float, to_x: float, to_y: float, to_z: float
) -> float:
    """The cost of going straight to a point; infinite past a wall or on another storey."""
    end, gone, paid = walk_line(surface, region, x, y, to_x - x, to_y - y, UNTIMED)
    within = min(2 * surface.step, _OWN_FLOOR * surface.headroom)
    if gone < 1 or abs(height_at(surface, end, to_x, to_y) - to_z) > within:
        return inf
    return np.sqrt((to_x - x) ** 2 + (to_y - y) ** 2) * (1 + paid)


@lean_kernel
def slide(
    surface: Surface, region: int, x: float, y: float, dx: float, dy: float, time: float
) -> tuple[int, float, float]:
    """Move as far as walls allow, and along them for the rest: the region and the point reached."""
    distance, away_x, away_y = wall_at(surface, region, x, y)
    # The true wall gives a smooth slide, where the edges of cells would catch.
    excess = -(dx * away_x + dy * away_y) - max(distance - surface.radius - surface.cell / 2, 0.0)
    if excess > 0:
        dx, dy = dx + excess * away_x, dy + excess * away_y
    region, gone, _ = walk_line(surface, region, x, y, dx, dy, time)
    x, y, dx, dy = x + dx * gone, y + dy * gone, dx * (1 - gone), dy * (1 - gone)
    if gone == 1:
        return region, x, y
    region_x, gone_x, _ = walk_line(surface, region, x, y, dx, 0.0, time)
    region_y, gone_y, _ = walk_line(surface, region, x, y, 0.0, dy, time)
    if abs(dx * gone_x) >= abs(dy * gone_y):
        return region_x, x + dx * gone_x, y
    return region_y, x, y + dy * gone_y
