"""The floors of a tile: each height in each cell at which a person has footing and headroom."""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...kernels import lean_kernel
from ..headroom import NOTCH, NOTCHES
from .fragments import Fragments, blocks
from .grid import Grid
from .soup import BASE, DETECTED, FLAT, FOOTING, PIECE, SOLID, WALKABLE

# Flags. The first six are counted for each region, to tell ground from stray islands.
MARKED = 1  # on an object that is marked walkable
CHOSEN = 2  # painted by a stroke at its own height
RAISED = 4  # over something else that is level
ROOF = 8  # under the sky, and a storey or more above other footing
LIDDED = 16  # under a piece that reaches down to here
HOLLOW = 32  # and its lid has no thickness, and it is closed or stands on another: it is a solid
COUNTED_FLAGS = 6
STEEP = 64  # on a face too steep to stand on, so only good for stepping over
GROUND = 128  # marked or detected
PAINTED = 256
BLOCKED = 512
CLIFF = 2048  # steep, and too wide or too high to step over
NEAR_GROUND = 1024  # ground, or the margin beside it that a body may overhang

_LEAST_HEADROOM = 0.5  # metres

FLOOR_RECORD = np.dtype(
    [
        ("z", np.float64),
        # The nearest wall, in cells, and the squared distance to it.
        *[(name, np.float32) for name in ("wall_x", "wall_y", "wall")],
        *[(name, np.int16) for name in ("column", "row", "flags", "rule")],
        ("region", np.int32),
    ]
)


class Floors(NamedTuple):
    first: Array  # (side * side + 1,) int32: where each cell's floors start, highest first
    records: Any  # FLOOR_RECORD
    beside: Array  # (n, 4) int32: the floor that one can step to along +X, +Y, -X, -Y, or -1


@lean_kernel
def _highest(fragments: Fragments, fragment: int, limit: float) -> int:
    best, height = -1, -inf
    while fragment >= 0:
        record = fragments.records[fragment]
        if height < record["stand"] <= limit:
            best, height = fragment, record["stand"]
        fragment = record["next"]
    return best


@lean_kernel
def _lid_flags(fragments: Fragments, first: int, z: float, lid: int, step: float) -> int:
    cover = fragments.records[lid]
    owner = fragments.triangles[cover["triangle"]]
    if owner[BASE] > z + step:
        return 0
    enclosed, fragment = owner[SOLID] == 1, first
    while fragment >= 0:
        record = fragments.records[fragment]
        if fragments.triangles[record["triangle"], PIECE] != owner[PIECE]:
            enclosed = enclosed or abs(record["stand"] - z) <= step
        elif record["low"] > cover["high"] + 0.02:
            return LIDDED
        fragment = record["next"]
    return LIDDED | (HOLLOW if enclosed else 0)


@lean_kernel
def _flags(fragments: Fragments, first: int, top: int, grid: Grid) -> int:
    """Of the floor on fragment `top`, or -1 if something is in the way there."""
    z = fragments.records[top]["stand"]
    piece = fragments.triangles[fragments.records[top]["triangle"], PIECE]
    sloped = fragments.triangles[fragments.records[top]["triangle"], FLAT] < 1
    flags, lid, fragment = STEEP if sloped else 0, -1, first
    while fragment >= 0:
        record = fragments.records[fragment]
        triangle = fragments.triangles[record["triangle"]]
        if blocks(fragments, fragment, z, grid.step, grid.height):
            return -1
        if record["low"] > z + grid.step:
            if lid < 0 or record["low"] < fragments.records[lid]["low"]:
                lid = fragment
        elif record["stand"] >= z - grid.step:
            # So a rug or a doorsill is as walkable as what lies under it.
            if triangle[FOOTING] == WALKABLE:
                flags |= GROUND | MARKED
            elif triangle[FOOTING] == DETECTED:
                flags |= GROUND
        elif triangle[FLAT] == 1:
            own_underside = triangle[PIECE] == piece and record["stand"] < triangle[BASE] + 0.02
            if record["stand"] > z - grid.height:
                flags |= RAISED
            elif not (own_underside and triangle[SOLID]):
                flags |= RAISED | ROOF
        fragment = record["next"]
    if lid < 0:
        return flags
    return flags & ~ROOF | _lid_flags(fragments, first, z, lid, grid.step)


@lean_kernel
def find_floors(fragments: Fragments, grid: Grid, floors: Floors) -> int:
    """Fill in `first` and `records`, which has room for a floor on every fragment."""
    count = 0
    for row in range(grid.side):
        for column in range(grid.side):
            floors.first[row * grid.side + column] = count
            first = fragments.first[row, column]
            top = _highest(fragments, first, inf)
            while top >= 0:
                z, flags = fragments.records[top]["stand"], _flags(fragments, first, top, grid)
                if flags >= 0:
                    floor = floors.records[count]
                    floor["z"], floor["flags"], floor["rule"], floor["region"] = z, flags, 0, -1
                    floor["column"], floor["row"] = column, row
                    count += 1
                top = _highest(fragments, first, z - grid.height)
    floors.first[grid.side * grid.side] = count
    return count


@lean_kernel
def find_ceilings(fragments: Fragments, grid: Grid) -> int:
    """As bits: the headroom over whatever someone of any height could stand on."""
    ceilings = 0
    for row in range(grid.side):
        for column in range(grid.side):
            first = fragments.first[row, column]
            if first < 0 or fragments.records[first]["next"] < 0:
                continue
            top = _highest(fragments, first, inf)
            while top >= 0:
                z, lid, fragment = fragments.records[top]["stand"], -1, first
                room = (NOTCHES - 1) * NOTCH
                while fragment >= 0:
                    if blocks(fragments, fragment, z, grid.step, room):
                        room, lid = fragments.records[fragment]["low"] - z, fragment
                    fragment = fragments.records[fragment]["next"]
                open_to_some = lid >= 0 and room > _LEAST_HEADROOM
                if open_to_some and not _lid_flags(fragments, first, z, lid, grid.step) & HOLLOW:
                    ceilings |= 1 << int((room + 1e-3) / NOTCH)
                top = _highest(fragments, first, z - _LEAST_HEADROOM)
    return ceilings


@lean_kernel
def floor_near(floors: Floors, cell: int, z: float, within: float) -> int:
    """The cell's floor nearest to a height, or -1."""
    best = -1
    for index in range(floors.first[cell], floors.first[cell + 1]):
        if abs(floors.records[index]["z"] - z) <= within:
            best, within = index, abs(floors.records[index]["z"] - z)
    return best


@lean_kernel
def _is_stepped_over(floors: Floors, index: int, way: int, grid: Grid) -> bool:
    """Whether level floors lie close by on both sides, along X or Y, within one step's height."""
    floor, cells = floors.records[index], 0
    low = high = floor["z"]
    for sign in (-1, 1):
        column, row, other = floor["column"] + 0, floor["row"] + 0, index
        while floors.records[other]["flags"] & STEEP:
            column, row, cells = column + sign * (1 - way), row + sign * way, cells + 1
            if min(column, row) < 0 or max(column, row) >= grid.side:
                return False
            other = floor_near(floors, row * grid.side + column, floor["z"], grid.step)
            if other < 0 or (cells - 2) * grid.cell > 1.5 * grid.step:
                return False
            z = floors.records[other]["z"]
            low, high = min(low, z), max(high, z)
    # The level floors may themselves slope a little, over the cell to each side.
    return high - low <= grid.step + 0.2 * grid.cell


@lean_kernel
def find_cliffs(floors: Floors, grid: Grid) -> None:
    """Tell steep ground from the slanting face of a kerb, a bevel or a stone."""
    for index in range(len(floors.records)):
        if floors.records[index]["flags"] & STEEP and not (
            _is_stepped_over(floors, index, 0, grid) or _is_stepped_over(floors, index, 1, grid)
        ):
            floors.records[index]["flags"] |= CLIFF


@lean_kernel
def join_floors(floors: Floors, grid: Grid) -> None:
    """Fill in `beside`, which starts as -1. Nothing joins a blocked floor or a cliff."""
    for index in range(len(floors.records)):
        floor = floors.records[index]
        if floor["flags"] & (BLOCKED | CLIFF):
            continue
        for way in range(2):
            column, row = floor["column"] + 1 - way, floor["row"] + way
            if max(column, row) < grid.side:
                other = floor_near(floors, row * grid.side + column, floor["z"], grid.step)
                if other >= 0 and not floors.records[other]["flags"] & (BLOCKED | CLIFF):
                    floors.beside[index, way], floors.beside[other, way + 2] = other, index
