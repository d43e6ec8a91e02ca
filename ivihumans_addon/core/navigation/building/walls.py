"""The nearest wall to each floor of a tile.

Wall points come from the triangles themselves, so distances are far finer than the cells.
"""

from math import inf

from ...arrays import Array
from ...kernels import lean_kernel
from .floors import BLOCKED, CLIFF, GROUND, NEAR_GROUND, PAINTED, Floors, floor_near
from .fragments import Fragments, blocks, nearest_point
from .grid import Grid

_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))


@lean_kernel
def _offer(floors: Floors, index: int, x: float, y: float, within: float) -> bool:
    """Make this the floor's nearest point, if it is nearer than the last and than `within`."""
    floor = floors.records[index]
    squared = (floor["column"] + 0.5 - x) ** 2 + (floor["row"] + 0.5 - y) ** 2
    if squared >= min(floor["wall"] - 1e-3, within * within):
        return False
    floor["wall"], floor["wall_x"], floor["wall_y"] = squared, x, y
    return True


@lean_kernel
def _spread(floors: Floors, queue: Array, tail: int, within: float, over: int) -> None:
    """Pass nearest points on from the queued floors, to neighbours whose NEAR_GROUND is `over`.

    While it runs, a floor's `region` is 0 if it is in the queue.
    """
    head = 0
    while head != tail:
        index = queue[head]
        head = head + 1 if head + 1 < len(queue) else 0
        floor = floors.records[index]
        floor["region"] = -1
        for way in range(4):
            other = floors.beside[index, way]
            if other < 0 or floors.records[other]["flags"] & NEAR_GROUND != over:
                continue
            nearer = _offer(floors, other, floor["wall_x"], floor["wall_y"], within)
            if nearer and floors.records[other]["region"] < 0:
                floors.records[other]["region"] = 0
                queue[tail] = other
                tail = tail + 1 if tail + 1 < len(queue) else 0


@lean_kernel
def mark_near_ground(floors: Floors, grid: Grid, queue: Array) -> None:
    """Flag the ground, and bare floor within a body's radius of it.

    So an agent's centre can reach the very edge of the paint, and yet prefers not to.
    """
    for floor in floors.records:
        floor["wall"] = inf
        if floor["flags"] & (GROUND | PAINTED) and not floor["flags"] & (BLOCKED | CLIFF):
            floor["flags"] |= NEAR_GROUND
    tail = 0
    for index in range(len(floors.records)):
        floor = floors.records[index]
        if not floor["flags"] & NEAR_GROUND:
            continue
        for way in range(4):
            other = floors.beside[index, way]
            if other >= 0 and not floors.records[other]["flags"] & NEAR_GROUND:
                floor["wall_x"], floor["wall_y"] = floor["column"] + 0.5, floor["row"] + 0.5
                queue[tail] = index
                tail += 1
                break
    _spread(floors, queue, tail, grid.radius / grid.cell + 0.7, 0)
    for floor in floors.records:
        if floor["wall"] < inf:
            floor["wall"] = inf
            floor["flags"] |= NEAR_GROUND


@lean_kernel
def _offer_cell(
    fragments: Fragments, floors: Floors, index: int, dx: int, dy: int, grid: Grid, work: Array
) -> None:
    """Find what bars the way from a floor into a cell beside it: a wall, paint or a drop."""
    floor = floors.records[index]
    own_column, own_row = int(floor["column"]), int(floor["row"])
    column, row, z = own_column + dx, own_row + dy, floor["z"]
    if min(column, row) < 0 or max(column, row) >= grid.side:
        return
    x, y = own_column + 0.5, own_row + 0.5
    walled, fragment = False, fragments.first[row, column]
    while fragment >= 0:
        record = fragments.records[fragment]
        if blocks(fragments, fragment, z, grid.step, grid.height):
            triangle = fragments.triangles[record["triangle"]]
            _, near_x, near_y = nearest_point(triangle, column, row, x, y, work)
            _offer(floors, index, near_x, near_y, inf)
            walled = True
        fragment = record["next"]
    if walled:
        return
    edge = (inf, x + dx / 2, y + dy / 2)
    if floor_near(floors, row * grid.side + column, z, grid.step) < 0:
        fragment = fragments.first[own_row, own_column]
        while fragment >= 0:
            record = fragments.records[fragment]
            if abs(record["stand"] - z) <= grid.step:
                triangle = fragments.triangles[record["triangle"]]
                near = nearest_point(triangle, own_column, own_row, x + dx, y + dy, work)
                edge = near if near[0] < edge[0] else edge
            fragment = record["next"]
    _offer(floors, index, edge[1], edge[2], inf)


@lean_kernel
def _leads_on(floors: Floors, index: int, way: int) -> bool:
    other = floors.beside[index, way]
    return other >= 0 and floors.records[other]["flags"] & NEAR_GROUND != 0


@lean_kernel
def find_walls(fragments: Fragments, floors: Floors, grid: Grid, queue: Array, work: Array) -> None:
    tail = 0
    for index in range(len(floors.records)):
        floor = floors.records[index]
        if not floor["flags"] & NEAR_GROUND:
            continue
        for way in range(4):
            dx, dy = _WAYS[way]
            if _leads_on(floors, index, way):
                # The tip of a corner may lie in a cell that only touches this one diagonally.
                if _leads_on(floors, floors.beside[index, way], (way + 1) & 3):
                    continue
                dx, dy = dx - dy, dy + dx
            _offer_cell(fragments, floors, index, dx, dy, grid, work)
        if floor["wall"] < inf:
            floor["region"] = 0
            queue[tail] = index
            tail += 1
    _spread(floors, queue, tail, float(grid.apron), NEAR_GROUND)
