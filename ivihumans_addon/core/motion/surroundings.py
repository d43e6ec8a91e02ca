"""Feel by rays for what someone could lean or rest on: walls, rails, tables and parts of a seat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import turned, vectors
from ..world.bodies import FEET_AHEAD
from ..world.overhead import Reach
from .rotations import X, Y, Z

_PITCH = 0.02  # metres between the rays that look for a ledge
_LEVEL = 0.025  # metres by which a ledge may be uneven


class Ledge(NamedTuple):
    """A table, a counter or a rail."""

    edges: Array  # (2, 3) on top of its near edge, before the left and the right shoulder
    depth: float

    @property
    def top(self) -> float:
        return float(self.edges[:, 2].max())

    @property
    def edge(self) -> float:
        """Its y, straight ahead."""
        return float(self.edges[:, 1].mean())


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Metres in the frame that the root had when they were felt for."""

    root: Array | None = None  # (3,) from the tracks' origin
    facing: float = 0.0
    seat: float | None = None  # its height
    front: float = 0.0  # the y of its front edge
    back: tuple[float, float] | None = None  # the y and z of a point of a wall or a back rest
    wall: float | None = None  # the x of a wall beside a shoulder
    ledge: Ledge | None = None  # ahead
    rail: Ledge | None = None  # behind
    arm_rests: tuple[Array | None, Array | None] = (None, None)  # (3,) beside each hip
    knee_room: bool = True  # to put one over the other

    @property
    def bears(self) -> bool:
        """Whether someone who stands has anything to lean on."""
        return bool(self.back or self.ledge or self.rail or self.wall)


class _Rays(NamedTuple):
    reach: Reach | None
    root: Array
    facing: float

    def free(self, starts: Array, way: Array, most: float) -> Array:
        """Metres from each of (..., 3) starts, or infinity beyond `most`."""
        if self.reach is None:
            return np.full(starts.shape[:-1], np.inf)
        origins = self.root + turned(starts.reshape(-1, 3), self.facing)
        ways = np.tile(turned(way, self.facing), (len(origins), 1))
        free = self.reach(origins, ways, np.full(len(origins), most)).astype(np.float64)
        return np.where(free < most - 1e-4, free, np.inf).reshape(starts.shape[:-1])

    def tops(self, x: Array | float, y: Array | float, low: float, high: float) -> Array:
        """The heights between these two, as seen from above; NaN where there is none."""
        tops = high + 0.25 - self.free(vectors(x, y, high + 0.25), -Z, high + 0.25 - low)
        return np.where((tops > low) & (tops < high), tops, np.nan)

    def ledge(self, half: float, ys: Array, within: float, low: float, high: float) -> Ledge | None:
        """One that begins `within` so far along `ys`. Slats and crockery do not end it."""
        tops = self.tops(np.array([[half], [-half]]), ys, low, high)
        firsts = np.isfinite(tops).argmax(axis=1)
        if np.isnan(tops[(0, 1), firsts]).any() or firsts.max() * _PITCH > within:
            return None
        near = [np.nanmax(row[at : at + 3]) for row, at in zip(tops, firsts, strict=True)]
        if abs(near[0] - near[1]) > 2 * _LEVEL:
            return None
        level = np.abs(tops - max(near)) < _LEVEL
        depth = np.min(len(ys) - level[:, ::-1].argmax(axis=1) - firsts) * _PITCH
        return Ledge(vectors(np.array([half, -half]), ys[firsts], np.array(near)), float(depth))

    def wall(self, starts: Array, way: Array, most: float) -> float | None:
        """How far a flat thing is that meets all these rays squarely."""
        free = self.free(starts, way, most)
        return float(free.min()) if np.isfinite(free).all() and np.ptp(free) < 0.09 else None


def around_standing(reach: Reach | None, root: Array, facing: float, height: float) -> Surroundings:
    rays, size = _Rays(reach, root, facing), height / 1.75
    across, levels = np.array([[-0.09], [0.09]]) * size, np.array([0.55, 0.8]) * height
    behind = rays.wall(vectors(across, 0.0, levels), Y, 0.52 * size)
    sides = [(s, rays.wall(vectors(0.0, across, levels), s * X, 0.46 * size)) for s in (1, -1)]
    line, heights = np.arange(0.12, 1.0, _PITCH), (0.46 * height, 0.72 * height)
    # A rail along a wall leaves no room for the head.
    open_ahead = np.isinf(rays.free(0.85 * height * Z, -Y, 0.7 * size))
    return Surroundings(
        root,
        facing,
        back=None if behind is None else (behind, 0.76 * height),
        wall=next((sign * free for sign, free in sides if free is not None), None),
        ledge=rays.ledge(0.2 * size, -line, 0.42 * size, *heights) if open_ahead else None,
        rail=None
        if behind
        else rays.ledge(0.27 * size, line, 0.3 * size, heights[0], 0.66 * height),
    )


def around_seated(
    reach: Reach | None, root: Array, facing: float, height: float, seat: float
) -> Surroundings:
    rays, size, hips = _Rays(reach, root, facing), height / 1.75, FEET_AHEAD * height
    line = hips - np.arange(0.1, 1.1, _PITCH)
    table = rays.ledge(0.16 * size, line, 0.36 * size, seat + 0.15, seat + 0.45 * size)
    table = table if table and table.depth > 0.2 else None
    # The point of the back rest that a reclining back meets first.
    rises = np.arange(0.2, 0.46, 0.05) * size
    free = rays.free(vectors(np.array([[-0.06], [0.06]]), hips, seat + rises), Y, 0.6).min(axis=0)
    first = int(((free - 0.11 * size) / rises).argmin())
    rests: list[Array | None] = []
    for sign in (1, -1):
        xs = sign * np.arange(0.22, 0.44, _PITCH) * size
        tops = rays.tops(xs, np.array([[hips - 0.03], [hips - 0.22]]), seat + 0.13, seat + 0.33)
        on = np.flatnonzero(np.abs(tops[0] - tops[1]) < _LEVEL)[:5]
        rests.append(vectors(xs[on].mean(), hips, tops[:, on].max()) if len(on) else None)
    knees = vectors(
        np.array([[-0.12], [0.0], [0.12]]), hips - np.array([0.3, 0.5]) * size, seat + 0.1
    )
    shins = vectors(np.array([[-0.1], [0.0], [0.1]]), 0.0, np.array([0.1, 0.3, seat]))
    shin_room = bool(np.isinf(rays.free(shins, -Y, 0.42 * size)).all())
    return Surroundings(
        root,
        facing,
        seat,
        front=min(float(rays.free((seat - 0.03) * Z, Y, hips)), hips - 0.15),
        back=(hips + free[first], seat + rises[first]) if np.isfinite(free[first]) else None,
        ledge=table,
        arm_rests=(None, None) if table else (rests[0], rests[1]),
        knee_room=shin_room and bool(np.isinf(rays.free(knees, Z, 0.24 * size)).all()),
    )


def is_clear(
    reach: Reach | None, around: Surroundings, middle: Array, half: float, over: float = 0.1
) -> bool:
    """Whether a square of a table or the floor is level, with nothing on it."""
    assert around.root is not None
    rays, grid = _Rays(reach, around.root, around.facing), np.linspace(-half, half, 4)
    tops = rays.tops(middle[0] + grid[:, None], middle[1] + grid, middle[2] - 0.1, middle[2] + over)
    return bool((np.abs(tops - middle[2]) < 0.012).all())
