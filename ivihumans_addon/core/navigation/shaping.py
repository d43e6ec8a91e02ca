"""Turning a searched way into one that a person would walk: taut, clear of walls, rounded.

Each change is tried on the surface first, so the way never leaves it or breaks a rule of paint.
"""

from math import ceil, hypot, inf

import numpy as np

from ..arrays import Array
from ..kernels import kernel, lean_kernel
from .queries import UNTIMED, height_at, line_cost, walk_line, wall_at
from .search import BY_RIDE, IN_REGION, WAY_COLUMNS
from .surface import Surface

_SPACING = 0.6  # metres between points, before bends are refined
_FINEST = 0.12
_SHARP = 0.2  # radians of turn at which a point's segments are split
_AVERSION = 12.0  # metres of detour for each metre walked, times the squared shortfall of room
_HARDNESS = 400.0  # the same, for a shortfall of the agent's own radius


@lean_kernel
def _cost(surface: Surface, way: Array, start: int, end: int) -> float:
    region = int(way[start, IN_REGION])
    to_x, to_y, to_z = way[end, 0], way[end, 1], way[end, 2]
    return line_cost(surface, region, way[start, 0], way[start, 1], to_x, to_y, to_z)


@lean_kernel
def _copy(source: Array, row: int, target: Array, to_row: int) -> None:
    for column in range(WAY_COLUMNS):
        target[to_row, column] = source[row, column]


@lean_kernel
def _cut_short(surface: Surface, way: Array) -> int:
    """Drop the points that a straight line can skip at no more cost. Returns how many are left."""
    kept, here = 1, 0
    while here < len(way) - 1:
        best, spent, misses = here + 1, _cost(surface, way, here, here + 1), 0
        for ahead in range(here + 2, len(way)):
            spent += _cost(surface, way, ahead - 1, ahead)
            direct = _cost(surface, way, here, ahead)
            if direct < inf and direct <= spent + 1e-6:
                best, misses = ahead, 0
            else:
                misses += 1
                if misses > 3:
                    break
        _copy(way, best, way, kept)
        kept, here = kept + 1, best
    return kept


@lean_kernel
def _turn(way: Array, i: int) -> float:
    if i == 0 or i == len(way) - 1:
        return 0.0
    ux, uy = way[i, 0] - way[i - 1, 0], way[i, 1] - way[i - 1, 1]
    vx, vy = way[i + 1, 0] - way[i, 0], way[i + 1, 1] - way[i, 1]
    return abs(np.arctan2(ux * vy - uy * vx, ux * vx + uy * vy))


@kernel
def _split(surface: Surface, way: Array, level: int) -> Array:
    """At level 0 cut every segment to `_SPACING`; after that, halve those beside a sharp bend."""
    parts, total = np.empty(len(way) - 1, np.int64), 1
    for i in range(len(parts)):
        length = hypot(way[i + 1, 0] - way[i, 0], way[i + 1, 1] - way[i, 1])
        if level:
            sharp = length > _FINEST and max(_turn(way, i), _turn(way, i + 1)) > _SHARP
            parts[i] = 2 if sharp else 1
        else:
            parts[i] = max(ceil(length / _SPACING), 1)
        total += parts[i]
    finer, count = np.empty((total, WAY_COLUMNS)), 0
    for i in range(len(parts)):
        _copy(way, i, finer, count)
        count += 1
        x, y, region = way[i, 0], way[i, 1], int(way[i, IN_REGION])
        dx, dy = (way[i + 1, 0] - x) / parts[i], (way[i + 1, 1] - y) / parts[i]
        for _ in range(1, parts[i]):
            region, gone, _paid = walk_line(surface, region, x, y, dx, dy, UNTIMED)
            if gone < 1:
                break
            x, y = x + dx, y + dy
            finer[count, 0], finer[count, 1] = x, y
            finer[count, 2] = height_at(surface, region, x, y)
            finer[count, IN_REGION], finer[count, BY_RIDE] = region, -1
            count += 1
    _copy(way, len(way) - 1, finer, count)
    return finer[: count + 1]


@lean_kernel
def _unease(surface: Surface, distance: float, room: float) -> tuple[float, float, float]:
    """For each metre at this distance from a wall: its value, and minus its slope, its curvature."""
    soft = max(surface.radius + room - distance, 0.0)
    hard = max(surface.radius + 0.01 - distance, 0.0)
    stiffness = (_AVERSION if soft > 0 else 0.0) + (_HARDNESS if hard > 0 else 0.0)
    value = _AVERSION * soft * soft + _HARDNESS * hard * hard
    return value, 2 * (_AVERSION * soft + _HARDNESS * hard), 2 * stiffness


@lean_kernel
def _ease(surface: Surface, way: Array, i: int, room: float) -> None:
    """Move a point across the way, by a Newton step on length plus unease."""
    x, y, region = way[i, 0], way[i, 1], int(way[i, IN_REGION])
    ax, ay, bx, by = way[i - 1, 0], way[i - 1, 1], way[i + 1, 0], way[i + 1, 1]
    before = np.sqrt((x - ax) ** 2 + (y - ay) ** 2) + 1e-3
    after = np.sqrt((bx - x) ** 2 + (by - y) ** 2) + 1e-3
    chord = np.sqrt((bx - ax) ** 2 + (by - ay) ** 2) + 1e-9
    across_x, across_y = (ay - by) / chord, (bx - ax) / chord
    distance, away_x, away_y = wall_at(surface, region, x, y)
    unease, push, stiffness = _unease(surface, distance, room)
    weight, facing = min((before + after) / 2, 1.0), away_x * across_x + away_y * across_y
    tension, offset = 1 / before + 1 / after, (x - ax) * across_x + (y - ay) * across_y
    step = (weight * push * facing - tension * offset) / (tension + weight * stiffness * facing**2)
    if abs(step) < 2e-3:
        return
    present = _cost(surface, way, i - 1, i) + _cost(surface, way, i, i + 1) + weight * unease
    for _ in range(4):
        dx, dy = step * across_x, step * across_y
        moved, gone, _paid = walk_line(surface, region, x, y, dx, dy, UNTIMED)
        step *= 0.45 * gone if gone < 1 else 0.45
        if gone < 1:
            continue
        to_x, to_y = x + dx, y + dy
        to_z = height_at(surface, moved, to_x, to_y)
        total = weight * _unease(surface, wall_at(surface, moved, to_x, to_y)[0], room)[0]
        total += line_cost(surface, int(way[i - 1, IN_REGION]), ax, ay, to_x, to_y, to_z)
        if total < present:
            total += line_cost(surface, moved, to_x, to_y, bx, by, way[i + 1, 2])
        if total < present:
            way[i, 0], way[i, 1], way[i, 2], way[i, IN_REGION] = to_x, to_y, to_z, moved
            return


@lean_kernel
def _relax(surface: Surface, way: Array, room: float) -> None:
    for sweep in range(4):
        for k in range(1, len(way) - 1):
            _ease(surface, way, len(way) - 1 - k if sweep & 1 else k, room)


@lean_kernel
def _thin_out(surface: Surface, way: Array) -> int:
    """Drop points that lie on a straight line, or on the last one. Returns how many are left."""
    kept = 1
    for i in range(1, len(way) - 1):
        ux, uy = way[i, 0] - way[kept - 1, 0], way[i, 1] - way[kept - 1, 1]
        vx, vy = way[i + 1, 0] - way[i, 0], way[i + 1, 1] - way[i, 1]
        before, after = np.sqrt(ux * ux + uy * uy), np.sqrt(vx * vx + vy * vy)
        climb = (way[i, 2] - way[kept - 1, 2]) * after - (way[i + 1, 2] - way[i, 2]) * before
        straight = abs(ux * vy - uy * vx) + abs(climb) <= 1e-4 * before * after
        if not (straight or before < 0.03) or _cost(surface, way, kept - 1, i + 1) > 1e5:
            _copy(way, i, way, kept)
            kept += 1
    _copy(way, len(way) - 1, way, kept)
    return kept + 1


@kernel
def shape(surface: Surface, way: Array, room: float) -> Array:
    """A way of two or more points with no ride in it, kept `room` metres clear of walls if it can."""
    way = way[: _cut_short(surface, way)]
    _relax(surface, way, room)
    for level in range(4):
        count = len(way)
        way = _split(surface, way, level)
        if level and len(way) == count:
            break
        _relax(surface, way, room)
    return way[: _thin_out(surface, way)]
