"""Strokes, cut into dabs for each tile and applied to its floors."""

from math import hypot

import numpy as np

from ...arrays import Array
from ...kernels import lean_kernel
from ...world.layout import Paint, Stroke
from ..surface import TILE
from .floors import BLOCKED, CHOSEN, PAINTED, Floors, floor_near
from .grid import Grid

# A dab is a row of float64: the two ends of a segment, then these.
RADIUS, KIND = 6, 7
RULE = slice(8, 14)  # cost, way_x, way_y, open, closed, offset, as a region holds them
PLAIN_RULE = (1.0, 0.0, 0.0, 0.0, 0.0, 0.0)

_BLOCK, _AVOID, _ERASE = int(Paint.BLOCK), int(Paint.AVOID), int(Paint.ERASE)
_ONE_WAY = int(Paint.ONE_WAY)
_DIRECTIONS = 16  # few, so that a shaky one-way stroke does not splinter the ground


def makes_ground(stroke: Stroke) -> bool:
    return stroke.kind in (Paint.WALK, Paint.ONE_WAY, Paint.CROSSING)


def tiles_at_least(stroke: Stroke, grid: Grid) -> float:
    """A quick lower bound on the tiles that a stroke touches."""
    size = TILE * grid.cell
    return max(np.pi * (stroke.radius / size) ** 2, np.ptp(stroke.points[:, :2], 0).max() / size)


def dabs_by_tile(stroke: Stroke, grid: Grid, margin: float) -> dict[int, Array]:
    """The dabs that come within `margin` of each tile, by its key."""
    size = TILE * grid.cell
    dabs = _dabs(stroke, size / 2)
    ends = dabs[:, :6].reshape(-1, 2, 3)[:, :, :2]
    low = np.floor((ends.min(axis=1) - stroke.radius - margin) / size).astype(np.int64)
    high = np.floor((ends.max(axis=1) + stroke.radius + margin) / size).astype(np.int64)
    members: dict[int, list[int]] = {}
    for index, ((i0, j0), (i1, j1)) in enumerate(zip(low.tolist(), high.tolist(), strict=True)):
        for j in range(j0, j1 + 1):
            for i in range(i0, i1 + 1):
                members.setdefault(j * 2**32 + i + 2**31, []).append(index)
    return {key: dabs[indices] for key, indices in members.items()}


def _dabs(stroke: Stroke, longest: float) -> Array:
    points = stroke.points if len(stroke.points) > 1 else np.repeat(stroke.points, 2, axis=0)
    counts = np.ceil(np.linalg.norm(np.diff(points, axis=0), axis=1) / longest + 1e-9).astype(int)
    marks = np.concatenate([[0], np.cumsum(counts)])
    points = np.stack([np.interp(np.arange(marks[-1] + 1), marks, axis) for axis in points.T], 1)
    dabs = np.zeros((len(points) - 1, RULE.stop))
    dabs[:, :3], dabs[:, 3:6] = points[:-1], points[1:]
    dabs[:, RADIUS], dabs[:, KIND], dabs[:, RULE] = stroke.radius, stroke.kind, PLAIN_RULE
    rule = dabs[:, RULE]
    if stroke.kind == Paint.AVOID:
        rule[:, 0] = stroke.cost
    elif stroke.kind == Paint.ONE_WAY:
        rule[:, 1:3] = _directions(points, stroke.radius)
    elif stroke.kind == Paint.CROSSING and stroke.timer:
        rule[:, 3:] = stroke.timer.open, stroke.timer.closed, stroke.timer.offset
    return dabs


def _directions(points: Array, span: float) -> Array:
    """For each segment, the way that the stroke runs over a stretch round it."""
    along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    middles = (along[:-1] + along[1:]) / 2
    dx, dy = (
        np.interp(middles + span / 2, along, axis) - np.interp(middles - span / 2, along, axis)
        for axis in points.T[:2]
    )
    angles = np.round(np.arctan2(dy, dx) * _DIRECTIONS / (2 * np.pi)) * 2 * np.pi / _DIRECTIONS
    return np.round(np.stack([np.cos(angles), np.sin(angles)], axis=1), 6)


@lean_kernel
def apply_dabs(floors: Floors, dabs: Array, rules: Array, grid: Grid) -> None:
    """`dabs` are in the tile's coordinates; `rules` numbers the rule of each."""
    for index in range(len(dabs)):
        dab = dabs[index]
        radius, kind = max(dab[RADIUS], 0.75), int(dab[KIND])
        dx, dy = dab[3] - dab[0], dab[4] - dab[1]
        # A dab's round start would turn the paint behind it the wrong way at a bend.
        follows = kind == _ONE_WAY and index > 0 and dabs[index - 1, 3] == dab[0]
        low_x, high_x = min(dab[0], dab[3]) - radius, max(dab[0], dab[3]) + radius
        low_y, high_y = min(dab[1], dab[4]) - radius, max(dab[1], dab[4]) + radius
        for row in range(max(int(low_y), 0), min(int(high_y) + 1, grid.side)):
            for column in range(max(int(low_x), 0), min(int(high_x) + 1, grid.side)):
                x, y = column + 0.5 - dab[0], row + 0.5 - dab[1]
                along = (x * dx + y * dy) / (dx * dx + dy * dy + 1e-12)
                share = min(max(along, 0.0), 1.0)
                aside = hypot(x - dx * share, y - dy * share)
                if aside > radius or (follows and along < 0):
                    continue
                # As far up or down as a slope could lead, but never to another storey.
                rise = min(2 * grid.step + aside * grid.cell * grid.grade, 0.75 * grid.height)
                z = dab[2] + (dab[5] - dab[2]) * share
                found = floor_near(floors, row * grid.side + column, z, rise)
                if found < 0:
                    continue
                floor = floors.records[found]
                floor["rule"] = rules[index]
                if kind == _BLOCK:
                    floor["flags"] |= BLOCKED
                elif kind == _ERASE:
                    floor["flags"] &= ~(BLOCKED | PAINTED | CHOSEN)
                elif kind == _AVOID:
                    floor["flags"] &= ~BLOCKED
                else:
                    level = CHOSEN if abs(floor["z"] - z) <= grid.step else 0
                    floor["flags"] = floor["flags"] & ~BLOCKED | PAINTED | level
