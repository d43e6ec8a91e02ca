"""How a ball flies and rebounds, in the court's metres. It has no spin.

The true ball obeys this, and so does the ball that each watcher imagines.
"""

from enum import IntEnum
from math import copysign, inf, sqrt

import numpy as np

from ..arrays import Array
from .court import END_FENCE, FENCE_X, FENCE_Y, POST, SIDE_FENCE, net_height

RADIUS, GRAVITY = 0.0335, 9.81
DRAG = 0.0204  # 1/m: air of 1.2 kg/m³ and a coefficient of 0.55, on 57 g
BOUNCE, GRIP = 0.77, 0.68  # the shares of vertical and level speed that the ground gives back
STRINGS, BRUSH = 0.45, 0.15  # the same for a racket, through and along its face
_AT_REST = 0.5  # m/s downwards, below which it rolls
_ROLLING = 1.2  # of its speed, lost in a second

State = tuple[float, float, float, float, float, float]  # position and velocity


class Impact(IntEnum):
    """Stored in takes."""

    NONE = 0
    RACKET = 1
    GROUND = 2
    NET = 3
    FENCE = 4


def flown(state: State, seconds: float) -> State:
    """Through the air, by a = g - DRAG |v| v and the midpoint rule. It suits a step or less."""
    x, y, z, u, v, w = state
    half = seconds / 2
    kept = 1 - DRAG * sqrt(u * u + v * v + w * w) * half
    a, b, c = u * kept, v * kept, w * kept - GRAVITY * half
    lost = DRAG * sqrt(a * a + b * b + c * c) * seconds
    fallen = w - c * lost - GRAVITY * seconds
    return x + a * seconds, y + b * seconds, z + c * seconds, u - a * lost, v - b * lost, fallen


def advance(state: State, seconds: float, fixtures: bool = True) -> tuple[State, float, Impact]:
    """Up to just after its first impact: the state then, the seconds gone, and what it met.

    Without `fixtures` there is no net and no fence.
    """
    x, y, z, u, v, w = state
    if z <= RADIUS and w == 0:
        kept = 1 - _ROLLING * seconds
        after = (x + u * seconds, y + v * seconds, RADIUS, u * kept, v * kept, 0.0)
        stopped = fixtures and _fixture_met(state, after)[0] <= 1
        return (x, y, RADIUS, 0.0, 0.0, 0.0) if stopped else after, seconds, Impact.NONE
    after = flown(state, seconds)
    share, axis = _fixture_met(state, after) if fixtures else (inf, 0)
    if after[2] < RADIUS:
        landing = (w + sqrt(w * w + 2 * GRAVITY * max(z - RADIUS, 0.0))) / GRAVITY
        if (landing := min(landing, seconds)) <= share * seconds:
            x, y, _, u, v, w = flown(state, landing)
            if w > -_AT_REST:
                return (x, y, RADIUS, u, v, 0.0), landing, Impact.NONE
            return (x, y, RADIUS, GRIP * u, GRIP * v, -BOUNCE * w), landing, Impact.GROUND
    if share > 1:
        return after, seconds, Impact.NONE
    met = flown(state, share * seconds)
    if axis < 0:
        return _off_net(met), share * seconds, Impact.NET
    off = [*met[:3], *(0.4 * speed for speed in met[3:])]
    off[axis] = copysign((FENCE_X, FENCE_Y)[axis] - 2 * RADIUS, met[axis])
    off[3 + axis] *= -0.3
    return (off[0], off[1], off[2], off[3], off[4], off[5]), share * seconds, Impact.FENCE


def _fixture_met(before: State, after: State) -> tuple[float, int]:
    """The share of the way, and the axis across that fence, or -1 for the net."""
    if before[0] * after[0] < 0:
        share = before[0] / (before[0] - after[0])
        y, z = (before[i] + share * (after[i] - before[i]) for i in (1, 2))
        if abs(y) < POST and z < net_height(y) + RADIUS:
            return share, -1
    for axis, far, high in ((0, FENCE_X, END_FENCE), (1, FENCE_Y, SIDE_FENCE)):
        start, end = abs(before[axis]), abs(after[axis])
        if start < far - RADIUS <= end and after[2] < high:
            return (far - RADIUS - start) / (end - start), axis
    return inf, 0


def _off_net(state: State) -> State:
    """The net deadens it. The cord, met above its middle, throws it up and perhaps over."""
    _, y, z, u, v, w = state
    rise = min(max((z - net_height(y)) / RADIUS, 0.0), 1.0)
    back = -copysign(sqrt(1 - rise * rise), u)
    push, kept = -1.2 * min(u * back + w * rise, 0.0), 0.25 + 0.55 * rise**2
    u, v, w = (u + push * back) * kept, v * kept, (w + push * rise) * kept
    return copysign(1e-4, u), y, z, u, v, w


def off_racket(velocity: Array, normal: Array, speed: float) -> Array:
    """The ball's velocity after it meets a face that moves along its normal at this speed."""
    through = velocity @ normal
    return BRUSH * (velocity - through * normal) + (speed + STRINGS * (speed - through)) * normal


def racket_for(arriving: Array, leaving: Array) -> tuple[Array, float]:
    """The inverse of `off_racket`: the normal and the speed."""
    change = leaving - BRUSH * arriving
    size = max(float(np.linalg.norm(change)), 1e-9)
    normal = change / size
    return normal, float(size + (STRINGS + BRUSH) * (arriving @ normal)) / (1 + STRINGS)


def state_of(position: Array, velocity: Array) -> State:
    (x, y, z), (u, v, w) = position.tolist(), velocity.tolist()
    return x, y, z, u, v, w
