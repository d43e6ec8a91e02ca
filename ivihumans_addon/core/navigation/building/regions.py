"""Merging the floors where an agent fits into rectangles, and finding the portals between them."""

from math import inf

from ...arrays import Array
from ...kernels import lean_kernel
from ..surface import ACROSS_X, ACROSS_Y, NO_WALL, REGION, TILE
from .floors import COUNTED_FLAGS, GROUND, NEAR_GROUND, PAINTED, Floors
from .grid import Grid

_FREE = -2  # a floor's region, where an agent fits and no rectangle has it yet
# Cells. A gap one cell wider than an agent must leave a connected thread at any angle, which
# takes a strip 1.41 cells wide.
_SLACK = 0.25
STOUT = 8  # cells; stout rectangles go first, or slanting walls would shred the open floor


@lean_kernel
def free_floors(floors: Floors, grid: Grid) -> int:
    """Mark where an agent fits in the tile proper, and count those floors."""
    least, count = (grid.radius / grid.cell - _SLACK) ** 2, 0
    for floor in floors.records:
        column, row = floor["column"] - grid.apron, floor["row"] - grid.apron
        is_ground = floor["flags"] & NEAR_GROUND and floor["flags"] & (GROUND | PAINTED)
        if is_ground and floor["wall"] >= least and 0 <= column < TILE and 0 <= row < TILE:
            floor["region"] = _FREE
            count += 1
    return count


@lean_kernel
def _extend(floors: Floors, block: Array, columns: int, rows: int, way: int) -> bool:
    """Try to add a column (way 0) or a row (way 1) of floors to the block."""
    if (rows if way else columns) == REGION:
        return False
    rule, previous = floors.records[block[0, 0]]["rule"], -1
    for k in range(columns if way else rows):
        index = floors.beside[block[rows - 1, k] if way else block[k, columns - 1], way]
        if index < 0 or (k and floors.beside[previous, 1 - way] != index):
            return False
        if floors.records[index]["region"] != _FREE or floors.records[index]["rule"] != rule:
            return False
        if way:
            block[rows, k] = index
        else:
            block[k, columns] = index
        previous = index
    return True


@lean_kernel
def _grow(floors: Floors, block: Array, least: int) -> tuple[int, int]:
    """The columns and rows of a rectangle from `block[0, 0]`; none if a side is under `least`."""
    columns, rows, wider, taller = 1, 1, True, True
    while wider or taller:
        wider = wider and _extend(floors, block, columns, rows, 0)
        columns += int(wider)
        taller = taller and _extend(floors, block, columns, rows, 1)
        rows += int(taller)
        if (not wider and columns < least) or (not taller and rows < least):
            return 0, 0
    return columns, rows


@lean_kernel
def merge_regions(
    floors: Floors, grid: Grid, block: Array, regions: Array, cells: Array, counts: Array
) -> int:
    """Fill in regions, their cells, and their counts of each flag; returns how many there are.

    Corners are left in cells from the tile's own, and `cost` as the number of the rule.
    """
    count, used, millimetres = 0, 0, 1000 * grid.cell
    for least in (3 * STOUT, STOUT, 1):
        for index in range(len(floors.records)):
            first = floors.records[index]
            if first["region"] != _FREE:
                continue
            block[0, 0] = index
            columns, rows = _grow(floors, block, least)
            if columns == 0:
                continue
            low, high = inf, -inf
            for row in range(rows):
                for column in range(columns):
                    z = floors.records[block[row, column]]["z"]
                    low, high = min(low, z), max(high, z)
            region = regions[count]
            region["x0"], region["y0"] = first["column"] - grid.apron, first["row"] - grid.apron
            region["x1"], region["y1"] = region["x0"] + columns, region["y0"] + rows
            region["z"], region["top"] = low, high if high > low + 5e-4 else low
            region["first_cell"], region["columns"], region["rows"] = used, columns, rows
            region["cost"], region["fringe"] = first["rule"], 0
            for flag in range(COUNTED_FLAGS):
                counts[count, flag] = 0
            for row in range(rows):
                for column in range(columns):
                    floor = floors.records[block[row, column]]
                    floor["region"] = count
                    cells[used, 0] = min(1000 * (floor["z"] - low) + 0.5, 32767.0)
                    cells[used, 1], cells[used, 2] = NO_WALL, 0
                    if floor["wall"] < inf:
                        cells[used, 1] = (floor["wall_x"] - floor["column"] - 0.5) * millimetres
                        cells[used, 2] = (floor["wall_y"] - floor["row"] - 0.5) * millimetres
                    for flag in range(COUNTED_FLAGS):
                        counts[count, flag] += floor["flags"] >> flag & 1
                    used += 1
            count += 1
    return count


@lean_kernel
def _join(
    regions: Array, cells: Array, a: int, b: int, kind: int, grid: Grid, portals: Array, count: int
) -> int:
    """Add a portal for each stretch of their shared side where the heights meet."""
    one, two, sideways = regions[a], regions[b], kind == ACROSS_X
    start_one, start_two = (one["y0"], two["y0"]) if sideways else (one["x0"], two["x0"])
    low = max(start_one, start_two)
    high = min(one["y1"], two["y1"]) if sideways else min(one["x1"], two["x1"])
    length = int((high - low) / grid.cell + 0.5)
    skip_one = int((low - start_one) / grid.cell + 0.5)
    skip_two = int((low - start_two) / grid.cell + 0.5)
    all_meet = max(one["top"] - two["z"], two["top"] - one["z"]) <= grid.step
    begun = 0 if all_meet else -1
    for k in range(length if all_meet else 0, length + 1):
        meets = False
        if k < length:
            if sideways:
                last, first = (
                    (skip_one + k + 1) * one["columns"] - 1,
                    (skip_two + k) * two["columns"],
                )
            else:
                last, first = (one["rows"] - 1) * one["columns"] + skip_one + k, skip_two + k
            rise = 1e-3 * (cells[one["first_cell"] + last, 0] - cells[two["first_cell"] + first, 0])
            meets = abs(one["z"] - two["z"] + rise) <= grid.step + 1e-3
        if meets and begun < 0:
            begun = k
        elif not meets and begun >= 0:
            if count < len(portals):
                portal = portals[count]
                portal["a"], portal["b"], portal["kind"] = a, b, kind
                portal["at"] = one["x1"] if sideways else one["y1"]
                portal["low"], portal["high"] = low + begun * grid.cell, low + k * grid.cell
                portal["cells"] = k - begun
            count, begun = count + 1, -1
    return count


@lean_kernel
def find_portals(regions: Array, cells: Array, pairs: Array, grid: Grid, portals: Array) -> int:
    """Portals from one run of regions to another, for each row of `pairs`.

    A row has both runs' starts and ends, then the only X and the only Y to look at, if not NaN.
    Returns how many portals there are, which may be more than there was room for.
    """
    count, hair = 0, grid.cell / 4
    for pair in pairs:
        for a in range(int(pair[0]), int(pair[1])):
            one = regions[a]
            at_x, at_y = not abs(one["x1"] - pair[4]) > hair, not abs(one["y1"] - pair[5]) > hair
            if not (at_x or at_y):
                continue
            for b in range(int(pair[2]), int(pair[3])):
                two = regions[b]
                share_x = min(one["x1"], two["x1"]) - max(one["x0"], two["x0"]) > hair
                share_y = min(one["y1"], two["y1"]) - max(one["y0"], two["y0"]) > hair
                if at_x and share_y and abs(one["x1"] - two["x0"]) < hair:
                    count = _join(regions, cells, a, b, ACROSS_X, grid, portals, count)
                elif at_y and share_x and abs(one["y1"] - two["y0"]) < hair:
                    count = _join(regions, cells, a, b, ACROSS_Y, grid, portals, count)
    return count
