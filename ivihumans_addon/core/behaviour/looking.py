"""Turning the head: to what is attended to, or else to where the agent is going."""

import numpy as np

from ..arrays import Array
from ..body.rotations import wrapped
from ..navigation.walkers import WALKING
from ..world.bodies import Bodies
from ..world.clock import STEP

_LIMITS = np.array([[-1.3, -0.7], [1.3, 0.5]])  # yaw and pitch, in radians
_RESPONSE = 0.16  # seconds
_FASTEST = 4.0  # radians a second
_BEHIND = 2.6


def turn_heads(bodies: Bodies, gaze: Array, walkers: Array) -> None:
    offset = gaze - bodies.eyes
    attends = np.isfinite(offset[:, 0])
    walks = (walkers["mode"] == WALKING) & (walkers["yielding"] <= 0) & (walkers["left"] > 0.5)
    onward = np.where(walks, np.arctan2(walkers["want_y"], walkers["want_x"]), bodies.heading)
    yaw = np.where(attends, np.arctan2(offset[:, 1], offset[:, 0]), onward) - bodies.heading
    yaw = wrapped(yaw)
    # Something right behind is looked for over one shoulder, not each in turn.
    yaw = np.where(np.abs(yaw) > _BEHIND, np.copysign(yaw, bodies.head[:, 0] + 0.1 * yaw), yaw)
    pitch = np.where(attends, np.arctan2(offset[:, 2], np.hypot(offset[:, 0], offset[:, 1])), 0)
    wanted = np.clip(np.stack([yaw, pitch], axis=1), *_LIMITS)
    bodies.head[:] += np.clip((wanted - bodies.head) / _RESPONSE, -_FASTEST, _FASTEST) * STEP
