"""Turn each head to what is attended to, or else to where the agent is going."""

import numpy as np

from ..arrays import Array
from ..kernels import inline_kernel, lean_kernel
from ..navigation.stepping import wrapped
from ..navigation.walkers import GONE, PLACED, STANDING
from ..world.bodies import Bodies
from ..world.clock import STEP

_YAW, _DOWN, _UP = 1.3, 0.7, 0.5  # radians, at most
_RESPONSE = 0.16  # seconds
_FASTEST = 4.0  # radians a second
_BEHIND = 2.6


def turn_heads(bodies: Bodies, gaze: Array, walkers: Array) -> None:
    # Finding the eyes costs more than the turning, and most crowds look at nothing.
    eyes = bodies.eyes if _anyone_looks(gaze) else gaze
    _turn_heads(eyes, bodies.heading, gaze, walkers, bodies.head)


@lean_kernel
def _anyone_looks(gaze: Array) -> bool:
    looks = False
    for i in range(len(gaze)):
        looks |= np.isfinite(gaze[i, 0])
    return looks


@inline_kernel
def _towards(angle: float, wanted: float) -> float:
    return angle + min(max((wanted - angle) * (1 / _RESPONSE), -_FASTEST), _FASTEST) * STEP


@lean_kernel
def _turn_heads(eyes: Array, heading: Array, gaze: Array, walkers: Array, head: Array) -> None:
    for i in range(len(walkers)):
        walker, yaw, pitch = walkers[i], 0.0, 0.0
        if walker["mode"] == GONE or walker["mode"] == PLACED:
            continue
        if np.isfinite(gaze[i, 0]):
            dx, dy = gaze[i, 0] - eyes[i, 0], gaze[i, 1] - eyes[i, 1]
            rise = gaze[i, 2] - eyes[i, 2]
            yaw = wrapped(np.arctan2(dy, dx) - heading[i])
            pitch = np.arctan2(rise, np.sqrt(dx * dx + dy * dy))
        elif walker["mode"] >= STANDING and np.isfinite(walker["onward"]):
            yaw = wrapped(walker["onward"] - heading[i])
        if abs(yaw) > _BEHIND:
            # Something right behind is looked for over one shoulder, not each in turn.
            yaw = np.copysign(yaw, head[i, 0] + 0.1 * yaw)
        head[i, 0] = _towards(head[i, 0], min(max(yaw, -_YAW), _YAW))
        head[i, 1] = _towards(head[i, 1], min(max(pitch, -_DOWN), _UP))
