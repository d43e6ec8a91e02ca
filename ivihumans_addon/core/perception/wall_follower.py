"""Walking by three rays, with no ground or network (Semião, Carmo and Cláudio, section 4)."""

import math

import numpy as np

from ..arrays import Array
from ..geometry import ahead
from .caster import Caster, solid_distance

BEARINGS = np.radians([50.0, 0.0, -50.0])  # left, ahead, right
RANGE = 4.0  # metres
LEVEL = 0.45  # metres above the feet, at which the rays meet tables and chairs too
TOO_CLOSE = 1.3  # metres ahead, within which it turns sharply
CLEARANCE = 0.35  # metres ahead at which it stands and only turns
GENTLE_TURN = 0.5  # radians from the heading, towards the farther side
SHARP_TURN = 1.3
TURNING_SPEED = 0.15  # of the speed: enough to give the velocity a direction


def follow_walls(
    distances: Array, heading: Array, speed: Array, turning: Array
) -> tuple[Array, Array]:
    """(n, 2) desired velocities from (n, 3) distances to the left, ahead and to the right.

    It keeps to the middle by turning slowly to the farther side, and turns sharply when a wall is
    close ahead. `turning` is 1 during a sharp turn to the left, -1 to the right, or 0; it is
    returned for the next step, since choosing afresh would dither in a corner.
    """
    left, front, right = distances.T
    room = np.minimum(front, 2.5 * np.minimum(left, right))
    side = np.where(turning != 0, turning, np.where(left >= right, 1, -1))
    turning = np.where(front < TOO_CLOSE, side, 0)
    balance = (left - right) / np.maximum(left + right, 1e-9)
    direction = heading + np.where(turning != 0, turning * SHARP_TURN, GENTLE_TURN * balance)
    pace = speed * np.clip((room - CLEARANCE) / (TOO_CLOSE - CLEARANCE), TURNING_SPEED, 1.0)
    return np.stack([pace * np.cos(direction), pace * np.sin(direction)], axis=1), turning


def three_rays(caster: Caster, position: Array, heading: Array) -> Array:
    """(n, 3) metres to the nearest surfaces, level with the ground."""
    bearings = (heading[:, None] + BEARINGS).ravel() % math.tau
    origins = np.repeat(position + np.array([0.0, 0.0, LEVEL]), 3, axis=0)
    hits = caster.cast(origins, ahead(bearings), np.full(len(origins), RANGE))
    return solid_distance(hits).reshape(-1, 3)
