"""Cutting a tile's triangles into a fragment for each cell that they touch.

Within a tile, x and y count cells from the corner of its apron, and z stays in metres.
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...kernels import kernel, lean_kernel
from .soup import BARRIER, FLAT, FOOTING

FRAGMENT_RECORD = np.dtype(
    [
        ("low", np.float64),
        ("high", np.float64),
        ("stand", np.float64),  # its height at the cell's centre; -inf if it is upright
        ("triangle", np.int32),
        ("next", np.int32),  # in the same cell, or -1
    ]
)


class Fragments(NamedTuple):
    triangles: Array  # rows of the soup, in the tile's coordinates
    first: Array  # (side, side) int32 by row and column: a fragment of the cell, or -1
    records: Any  # FRAGMENT_RECORD


@lean_kernel
def _clip(
    work: Array, source: int, count: int, target: int, axis: int, edge: float, sign: float
) -> int:
    """Keep the side of polygon `work[source]` where `sign * (coordinate - edge) >= 0`."""
    kept = 0
    for corner in range(count):
        following = corner + 1 if corner + 1 < count else 0
        here = sign * (work[source, corner, axis] - edge)
        there = sign * (work[source, following, axis] - edge)
        if here >= 0:
            for k in range(3):
                work[target, kept, k] = work[source, corner, k]
            kept += 1
        if here * there < 0:
            share = here / (here - there)
            for k in range(3):
                start = work[source, corner, k]
                work[target, kept, k] = start + (work[source, following, k] - start) * share
            kept += 1
    return kept


@lean_kernel
def _cut_row(work: Array, triangle: Array, row: int) -> int:
    """Leaves the polygon in `work[2]`, and returns its number of corners."""
    for k in range(9):
        work[0, k // 3, k % 3] = triangle[k]
    return _clip(work, 1, _clip(work, 0, 3, 1, 1, row, 1.0), 2, 1, row + 1, -1.0)


@lean_kernel
def _cut_cell(work: Array, corners: int, column: int) -> int:
    """From the row's polygon; leaves the cell's in `work[0]`."""
    return _clip(work, 1, _clip(work, 2, corners, 1, 0, column, 1.0), 0, 0, column + 1, -1.0)


@kernel
def polygon_room() -> Array:
    return np.empty((3, 16, 3))


@lean_kernel
def _covers(t: Array, area: float, x: float, y: float) -> bool:
    """Whether the triangle covers the whole cell centred here."""
    for corner in range(3):
        from_x, from_y = t[3 * corner], t[3 * corner + 1]
        dx, dy = t[(3 * corner + 3) % 9] - from_x, t[(3 * corner + 4) % 9] - from_y
        inside = dx * (y - from_y) - dy * (x - from_x)
        if (inside if area > 0 else -inside) < (abs(dx) + abs(dy)) / 2:
            return False
    return True


@lean_kernel
def cut(fragments: Fragments, work: Array) -> bool:
    """Fill in `first` and `records`. False if the records have too little room."""
    last, count = len(fragments.first) - 1, 0
    for index in range(len(fragments.triangles)):
        t = fragments.triangles[index]
        ux, uy, uz = t[3] - t[0], t[4] - t[1], t[5] - t[2]
        vx, vy, vz = t[6] - t[0], t[7] - t[1], t[8] - t[2]
        area = ux * vy - uy * vx
        broad = abs(area) > 1e-9
        slope_x = (uz * vy - uy * vz) / area if broad else 0.0
        slope_y = (ux * vz - uz * vx) / area if broad else 0.0
        spread = (abs(slope_x) + abs(slope_y)) / 2
        lowest, highest = max(min(t[1], t[4], t[7]), 0.0), min(max(t[1], t[4], t[7]), last)
        for row in range(int(lowest), int(np.floor(highest)) + 1):
            corners = _cut_row(work, t, row)
            least, most = float(last + 1), -1.0
            for corner in range(corners):
                least, most = min(least, work[2, corner, 0]), max(most, work[2, corner, 0])
            for column in range(int(max(least, 0.0)), int(np.floor(min(most, last))) + 1):
                x, y = column + 0.5, row + 0.5
                middle = t[2] + slope_x * (x - t[0]) + slope_y * (y - t[1])
                low, high = middle - spread, middle + spread
                if not (broad and _covers(t, area, x, y)):
                    low, high = inf, -inf
                    for corner in range(_cut_cell(work, corners, column)):
                        low, high = min(low, work[0, corner, 2]), max(high, work[0, corner, 2])
                if low > high:
                    continue
                if count == len(fragments.records):
                    return False
                record = fragments.records[count]
                record["low"], record["high"], record["triangle"] = low, high, index
                record["stand"] = -inf
                if t[FLAT] == 1:
                    record["stand"] = min(max(middle, low), high)
                elif t[FLAT] > 0:
                    record["stand"] = high - 0.01  # so that a level face beside it wins
                record["next"] = fragments.first[row, column]
                fragments.first[row, column] = count
                count += 1
    return True


@lean_kernel
def blocks(fragments: Fragments, fragment: int, z: float, step: float, height: float) -> bool:
    """Whether it is in the way of someone standing at this height."""
    record = fragments.records[fragment]
    if record["low"] >= z + height or record["high"] < z - 0.01:
        return False
    return record["high"] > z + step or fragments.triangles[record["triangle"], FOOTING] == BARRIER


@lean_kernel
def nearest_point(
    triangle: Array, column: int, row: int, x: float, y: float, work: Array
) -> tuple[float, float, float]:
    """Of a triangle's part in a cell, seen from above: the squared distance, then the point."""
    corners = _cut_cell(work, _cut_row(work, triangle, row), column)
    best = (inf, x, y)
    for corner in range(corners):
        following = corner + 1 if corner + 1 < corners else 0
        from_x, from_y = work[0, corner, 0], work[0, corner, 1]
        dx, dy = work[0, following, 0] - from_x, work[0, following, 1] - from_y
        share = ((x - from_x) * dx + (y - from_y) * dy) / (dx * dx + dy * dy + 1e-18)
        share = min(max(share, 0.0), 1.0)
        near_x, near_y = from_x + dx * share, from_y + dy * share
        if (near_x - x) ** 2 + (near_y - y) ** 2 < best[0]:
            best = ((near_x - x) ** 2 + (near_y - y) ** 2, near_x, near_y)
    return best
