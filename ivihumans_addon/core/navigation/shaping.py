"""Turning a searched way into one that a person would walk: taut, clear of walls, rounded.

Each change is tried on the surface first, so the way never leaves it or breaks a rule of paint.
"""

from math import ceil, inf

import numpy as np

from ..arrays import Array
from ..kernels import inline_kernel, kernel, lean_kernel
from .queries import UNTIMED, height_at, line_cost, toll, walk_line, wall_at
from .search import BY_RIDE, IN_REGION, WAY_COLUMNS
from .surface import Surface

_SPACING = 0.6  # metres between points, before bends are refined
_FINEST = 0.14
_SETTLED = 0.004  # metres; a smaller move is not made
_SHARP = 0.25  # the tangent of the turn at which a point's segments are split
_AVERSION = 12.0  # metres of detour for each metre walked, times the squared shortfall of room
_HARDNESS = 400.0  # the same, for a shortfall of the agent's own radius


@inline_kernel
def _cost(surface: Surface, way: Array, start: int, end: int) -> float:
    region = int(way[start, IN_REGION])
    to_x, to_y, to_z = way[end, 0], way[end, 1], way[end, 2]
    return line_cost(surface, region, way[start, 0], way[start, 1], to_x, to_y, to_z)


@inline_kernel
def _copy(source: Array, row: int, target: Array, to_row: int) -> None:
    for column in range(WAY_COLUMNS):
        target[to_row, column] = source[row, column]


@lean_kernel
def _cut_short(surface: Surface, way: Array) -> int:
    """Drop the points that a straight line can skip at no more cost. Returns how many are left."""
    # The last column is free here, and holds the cost so far.
    way[0, BY_RIDE] = 0
    for i in range(1, len(way)):
        dx, dy = way[i, 0] - way[i - 1, 0], way[i, 1] - way[i - 1, 1]
        paint = toll(surface, int(way[i - 1, IN_REGION]), dx, dy)
        way[i, BY_RIDE] = way[i - 1, BY_RIDE] + np.sqrt(dx * dx + dy * dy) * (1 + paint)
    kept, here, last = 1, 0, len(way) - 1
    while here < last:
        best, stride = here + 1, 4
        while stride and best < last:
            ahead = min(best + stride, last)
            if _cost(surface, way, here, ahead) <= way[ahead, BY_RIDE] - way[here, BY_RIDE] + 1e-6:
                best = ahead
            else:
                stride >>= 1
        _copy(way, best, way, kept)
        kept, here = kept + 1, best
    return kept


@lean_kernel
def _is_sharp(way: Array, i: int) -> bool:
    if i == 0 or i == len(way) - 1:
        return False
    ux, uy = way[i, 0] - way[i - 1, 0], way[i, 1] - way[i - 1, 1]
    vx, vy = way[i + 1, 0] - way[i, 0], way[i + 1, 1] - way[i, 1]
    return abs(ux * vy - uy * vx) > _SHARP * (ux * vx + uy * vy)


@kernel
def _split(surface: Surface, way: Array, level: int) -> Array:
    """At level 0 cut every segment to `_SPACING`; after that, halve those beside a sharp bend."""
    parts, total = np.empty(len(way) - 1, np.int64), 1
    for i in range(len(parts)):
        length = np.sqrt((way[i + 1, 0] - way[i, 0]) ** 2 + (way[i + 1, 1] - way[i, 1]) ** 2)
        if level:
            sharp = length > _FINEST and (_is_sharp(way, i) or _is_sharp(way, i + 1))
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


@inline_kernel
def _unease(surface: Surface, distance: float, room: float) -> tuple[float, float, float]:
    """For each metre at this distance from a wall: its value, minus its slope, its curvature."""
    soft = max(surface.radius + room - distance, 0.0)
    hard = max(surface.radius + 0.01 - distance, 0.0)
    stiffness = (_AVERSION if soft > 0 else 0.0) + (_HARDNESS if hard > 0 else 0.0)
    value = _AVERSION * soft * soft + _HARDNESS * hard * hard
    return value, 2 * (_AVERSION * soft + _HARDNESS * hard), 2 * stiffness


@lean_kernel
def _ease(surface: Surface, way: Array, i: int, room: float) -> bool:
    """Move a point across the way, by a Newton step on length plus unease. Returns if it moved."""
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
    present = before + after - 2e-3 + weight * unease
    while abs(step) > _SETTLED:
        dx, dy = step * across_x, step * across_y
        moved, gone, _paid = walk_line(surface, region, x, y, dx, dy, UNTIMED)
        step *= 0.45 * gone
        to_x, to_y = x + dx, y + dy
        length = np.sqrt((to_x - ax) ** 2 + (to_y - ay) ** 2) + np.sqrt(
            (bx - to_x) ** 2 + (by - to_y) ** 2
        )
        unease = weight * _unease(surface, wall_at(surface, moved, to_x, to_y)[0], room)[0]
        if gone < 1 or length + unease >= present:
            continue
        to_z = height_at(surface, moved, to_x, to_y)
        cost = line_cost(surface, int(way[i - 1, IN_REGION]), ax, ay, to_x, to_y, to_z)
        cost += line_cost(surface, moved, to_x, to_y, bx, by, way[i + 1, 2])
        if length + 1e-6 < cost < inf:
            cost -= _cost(surface, way, i - 1, i) + _cost(surface, way, i, i + 1) - before - after
        if cost + unease < present + 2e-3:
            way[i, 0], way[i, 1], way[i, 2], way[i, IN_REGION] = to_x, to_y, to_z, moved
            return True
    return False


@kernel
def _relax(surface: Surface, way: Array, room: float) -> None:
    stirred = np.empty(len(way), np.bool_)
    for sweep in range(3):
        for k in range(1, len(way) - 1):
            i = len(way) - 1 - k if sweep & 1 else k
            if sweep == 0 or stirred[i]:
                stirred[i] = _ease(surface, way, i, room)
                if stirred[i]:
                    stirred[i - 1], stirred[i + 1] = True, True


@lean_kernel
def _thin_out(surface: Surface, way: Array) -> int:
    """Drop points that lie on a straight line, or on the last one. Returns how many are left."""
    kept = 1
    for i in range(1, len(way) - 1):
        ux, uy = way[i, 0] - way[kept - 1, 0], way[i, 1] - way[kept - 1, 1]
        vx, vy = way[i + 1, 0] - way[i, 0], way[i + 1, 1] - way[i, 1]
        before, after = np.sqrt(ux * ux + uy * uy), np.sqrt(vx * vx + vy * vy)
        climb = (way[i, 2] - way[kept - 1, 2]) * after - (way[i + 1, 2] - way[i, 2]) * before
        bend = abs(ux * vy - uy * vx) + abs(climb)
        # Trying a long straight again from its start, for each point, would take quadratic time.
        if before > 3 and bend <= 1e-10 * before * after and ux * vx + uy * vy > 0:
            continue
        straight = bend <= 1e-4 * before * after
        if not (straight or before < 0.03) or _cost(surface, way, kept - 1, i + 1) > 1e5:
            _copy(way, i, way, kept)
            kept += 1
    _copy(way, len(way) - 1, way, kept)
    return kept + 1


@lean_kernel
def _is_plain(surface: Surface, way: Array, room: float) -> bool:
    """Whether a straight way is level, and has room all along. Most across a square are."""
    x, y, region = way[0, 0], way[0, 1], int(way[0, IN_REGION])
    dx, dy = way[1, 0] - x, way[1, 1] - y
    parts = max(ceil(np.sqrt(dx * dx + dy * dy) / _SPACING), 1)
    dx, dy = dx / parts, dy / parts
    for _ in range(1, parts):
        box = surface.regions[region]
        if not (box["x0"] < x + dx < box["x1"] and box["y0"] < y + dy < box["y1"]):
            region = walk_line(surface, region, x, y, dx, dy, UNTIMED)[0]
        x, y, box = x + dx, y + dy, surface.regions[region]
        if box["top"] != box["z"] or abs(box["z"] - way[0, 2]) > 1e-4:
            return False
        margin = min(x - box["x0"], box["x1"] - x, y - box["y0"], box["y1"] - y)
        if (
            margin < room + 0.03
            and wall_at(surface, region, x, y)[0] < surface.radius + room + 0.01
        ):
            return False
    return True


@kernel
def _shape(surface: Surface, way: Array, room: float) -> Array:
    """Takes two or more points with no ride, and keeps `room` metres from walls if it can."""
    way = way[: _cut_short(surface, way)]
    # The points between two corners may offer a shorter cut than the corners do.
    for _ in range(2 if len(way) > 2 else 0):
        way = _split(surface, way, 0)
        way = way[: _cut_short(surface, way)]
    if len(way) == 2 and _is_plain(surface, way, room):
        return way
    _relax(surface, way, room)
    for level in range(4):
        count = len(way)
        way = _split(surface, way, level)
        if level and len(way) == count:
            break
        _relax(surface, way, room)
    return way[: _thin_out(surface, way)]


@kernel
def shape(surface: Surface, ways: Array, ends: Array, room: float) -> tuple[Array, Array]:
    """Shape ways that follow each other in `ways`, each stopping short of its row in `ends`.

    Returns (n, 3) points and their ends, likewise. `ways` is spoilt.
    """
    points, new_ends, count = np.empty((4 * len(ways), 3)), np.empty(len(ends), np.int64), 0
    for k in range(len(ends)):
        way = _shape(surface, ways[ends[k - 1] if k else 0 : ends[k]], room)
        points = with_room(points, count, len(way))
        for row in range(len(way)):
            for axis in range(3):
                points[count + row, axis] = way[row, axis]
        count += len(way)
        new_ends[k] = count
    return points[:count], new_ends


@kernel
def with_room(rows: Array, used: int, more: int) -> Array:
    """These rows, or a longer copy of those used."""
    if used + more <= len(rows):
        return rows
    longer = np.empty((2 * (used + more), rows.shape[1]))
    for row in range(used):
        for column in range(rows.shape[1]):
            longer[row, column] = rows[row, column]
    return longer
