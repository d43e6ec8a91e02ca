"""Cadence: steps a second, from speed and height.

People of different sizes move alike at the same Froude number, so each law is stated for a person
of 1.75 m and scaled: speeds and durations by sqrt(height / 1.75).
"""

import numpy as np

from ..arrays import Array
from .skeleton import REFERENCE_HEIGHT

_WALK_RATIO = 1.34 / 1.85**2  # step length over cadence, which a walker keeps at every speed
_ODD_LEGS = 0.08  # the share of its cadence by which a body may be hurried or held back
_BREAK_INTO_RUN = (2.0, 2.3)  # m/s


def running(speed: Array, height: Array) -> Array:
    """0 for a walk and 1 for a run, from m/s and metres."""
    slowest, fastest = _BREAK_INTO_RUN
    like_speed = speed * np.sqrt(REFERENCE_HEIGHT / height)
    return np.clip((like_speed - slowest) / (fastest - slowest), 0.0, 1.0)


def gear_of(own: Array, simulated: Array) -> Array:
    """The factor on a recorded cadence for a body with its own. It is 1 unless they differ much."""
    return np.where(np.abs(own / simulated - 1) > _ODD_LEGS, own / simulated, 1.0)


def cadence(speed: Array, height: Array) -> Array:
    """Steps a second, from m/s and metres: sqrt(v / walk ratio), or 2.3 + 0.14 v in a run."""
    quickness = np.sqrt(REFERENCE_HEIGHT / height)
    like_speed = speed * quickness
    walk = np.sqrt(like_speed / _WALK_RATIO)
    return quickness * (walk + (2.3 + 0.14 * like_speed - walk) * running(speed, height))
