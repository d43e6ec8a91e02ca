"""Short walks round the furniture, as rows to write into a take's tracks."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import distances_along, length_of, level_distance, points_along, wrapped
from ...motion.signals import ease, limit_rate, smooth
from ...navigation.routes import Router
from ...world.clock import STEP

PACE = 1.15  # m/s
_RAMP = 0.6  # seconds to get under way, or to stop
_TURNING = 1.8  # radians a second
_SIDESTEP = 0.6  # metres that are covered without turning to face the way


class Spot(NamedTuple):
    position: Array  # (3,) metres
    heading: float


def way_between(router: Router, start: Array, goal: Array) -> Array | None:
    """(n, 3) on foot, or None if there is no way. Where there is no ground it is straight."""
    if (ends := router.ends(start, goal)) is None:
        return None if router.ends(start, start) is not None else np.array([start, goal])
    if (route := router.shortest(ends)) is None or len(route.legs) > 1:
        return None
    return np.vstack([start, route.points[1:-1], goal])


def way_by(router: Router, start: Array, via: Array, goal: Array) -> Array | None:
    """As `way_between`, by way of (k, 3) points."""
    legs = [start[None]]
    for ends in pairwise([start, *via, goal]):
        if (leg := way_between(router, *ends)) is None:
            return None
        legs.append(leg[1:])
    return np.vstack(legs)


def walking_time(way: Array, start: float, end: float, pace: float = PACE) -> float:
    """Seconds, for someone who faces the heading `start` before it and `end` after it."""
    far, turn = length_of(way), abs(wrapped(end - start))
    if far < 0.02 and turn < 0.05:
        return 0.0
    if far > _SIDESTEP:
        first, last = _tangents(way, np.array([0.0, far]))
        turn = abs(wrapped(first - start)) + abs(wrapped(end - last))
    return max(_RAMP + far / pace + 0.12 * turn, turn / _TURNING)


def walk_rows(way: Array, start: float, end: float, steps: int, speed: float = 0.0) -> Array:
    """(steps, 4) positions and headings, from rest to the way's end and `speed` m/s."""
    far, times = length_of(way), STEP * (np.arange(steps) + 0.5)
    seconds = steps * STEP
    ramp = min(_RAMP, seconds / 2)
    last = min(speed * seconds / max(far, 1e-6), 1.0)
    speeds = ease(times, 0, ramp) * (last + (1 - last) * ease(times, seconds, seconds - ramp))
    along = far * np.cumsum(speeds) / speeds.sum()
    headings = start + wrapped(end - start) * ease(times + STEP / 2, 0, seconds)
    if far > _SIDESTEP:
        # It turns towards the way as it sets off, and away from it as it arrives.
        margin = min(steps // 4, round(0.35 / STEP))
        facing = np.unwrap(np.concatenate([[start], _tangents(way, along), [end]]))
        facing[: margin + 1], facing[-margin - 1 :] = facing[0], facing[-1]
        turned = smooth(limit_rate(facing, 1.5 * _TURNING * STEP), 4)[1:-1]
        headings = turned + np.linspace(facing[0] - turned[0], facing[-1] - turned[-1], steps)
    return np.column_stack([points_along(way, along), headings])


def is_at(one: Spot, other: Spot) -> bool:
    near = level_distance(one.position, other.position) < 0.02
    return bool(near and abs(wrapped(one.heading - other.heading)) < 0.05)


def _tangents(way: Array, along: Array) -> Array:
    far = distances_along(way)[-1]
    before, after = (points_along(way, np.clip(along + lead, 0, far)) for lead in (-0.15, 0.15))
    return np.arctan2(*(after - before)[:, 1::-1].T)
