"""The floors of a tile: each height in each cell at which a person has footing and headroom."""

from math import inf
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...kernels import lean_kernel
from .fragments import Fragments, blocks
from .grid import Grid
from .soup import BASE, DETECTED, FOOTING, PIECE, SOLID, WALKABLE

# Flags. The first five are counted for each region, to tell ground from stray islands.
MARKED = 1  # on an object that is marked walkable
CHOSEN = 2  # painted by a stroke at its own height
RAISED = 4  # over something else that is level
ROOF = 8  # under the sky, and a storey or more above other footing
HOLLOW = 16  # inside a solid
COUNTED_FLAGS = 5
GROUND = 32  # marked or detected
PAINTED = 64
BLOCKED = 128
NEAR_GROUND = 256  # ground, or the margin beside it that a body may overhang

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
    records: Array  # FLOOR_RECORD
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
def _is_hollow(fragments: Fragments, first: int, z: float, lid: int, step: float) -> bool:
    """Under the bare lid of something that stands on this floor, or inside a closed shell."""
    cover = fragments.records[lid]
    owner = fragments.triangles[cover["triangle"]]
    enclosed, fragment = owner[SOLID] == 1, first
    while fragment >= 0:
        record = fragments.records[fragment]
        if fragments.triangles[record["triangle"], PIECE] != owner[PIECE]:
            enclosed = enclosed or abs(record["stand"] - z) <= step
        elif record["low"] > cover["high"] + 0.02:
            return False
        fragment = record["next"]
    return enclosed and owner[BASE] <= z + step


@lean_kernel
def _flags(fragments: Fragments, first: int, top: int, grid: Grid) -> int:
    """Of the floor on fragment `top`, or -1 if something is in the way there."""
    z = fragments.records[top]["stand"]
    piece = fragments.triangles[fragments.records[top]["triangle"], PIECE]
    flags, lid, fragment = 0, -1, first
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
        elif record["stand"] > -inf:
            own_underside = triangle[PIECE] == piece and record["stand"] < triangle[BASE] + 0.02
            if record["stand"] > z - grid.height:
                flags |= RAISED
            elif not (own_underside and triangle[SOLID]):
                flags |= RAISED | ROOF
        fragment = record["next"]
    if lid < 0:
        return flags
    return flags & ~ROOF | (HOLLOW if _is_hollow(fragments, first, z, lid, grid.step) else 0)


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
def floor_near(floors: Floors, cell: int, z: float, within: float) -> int:
    """The cell's floor nearest to a height, or -1."""
    best = -1
    for index in range(floors.first[cell], floors.first[cell + 1]):
        if abs(floors.records[index]["z"] - z) <= within:
            best, within = index, abs(floors.records[index]["z"] - z)
    return best


@lean_kernel
def join_floors(floors: Floors, grid: Grid) -> None:
    """Fill in `beside`, which starts as -1. Nothing joins a blocked floor."""
    for index in range(len(floors.records)):
        floor = floors.records[index]
        if floor["flags"] & BLOCKED:
            continue
        for way in range(2):
            column, row = floor["column"] + 1 - way, floor["row"] + way
            if max(column, row) < grid.side:
                other = floor_near(floors, row * grid.side + column, floor["z"], grid.step)
                if other >= 0 and not floors.records[other]["flags"] & BLOCKED:
                    floors.beside[index, way], floors.beside[other, way + 2] = other, index
