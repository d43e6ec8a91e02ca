"""What a body does besides moving: it counts its strides, and turns its head to what is attended
to, or else to where it is going."""

import numpy as np

from ..arrays import Array
from ..kernels import inline_kernel, lean_kernel
from ..motion.skeleton import REFERENCE_HEIGHT
from ..motion.stride import cadence
from ..navigation.stepping import wrapped
from ..navigation.walkers import GONE, PLACED, STANDING
from ..world.bodies import EYE_LEVEL, Bodies, Posture
from ..world.clock import STEP

_YAW, _DOWN, _UP = 1.3, 0.7, 0.5  # radians, at most
_RESPONSE = 0.16  # seconds
_FASTEST = 4.0  # radians a second
_BEHIND = 2.6
_ON_FOOT = int(Posture.ON_FOOT)
# `cadence` at the reference height, by the root of the speed, in which a walk's is linear.
_PER_ROOT = 100
_CADENCES = cadence((np.arange(600) / _PER_ROOT) ** 2, np.array(REFERENCE_HEIGHT))


def carry_bodies(bodies: Bodies, gaze: Array, walkers: Array) -> None:
    where = (bodies.position, bodies.velocity, bodies.heading, bodies.height)
    _carry(where, bodies.posture, gaze, walkers, bodies.head, bodies.phase)


@inline_kernel
def _strides(speed: float, height: float) -> float:
    quickness = np.sqrt(REFERENCE_HEIGHT / height)
    place = min(np.sqrt(speed * quickness) * _PER_ROOT, len(_CADENCES) - 2.0)
    below = int(place)
    steps = _CADENCES[below] + (_CADENCES[below + 1] - _CADENCES[below]) * (place - below)
    return quickness * steps * STEP / 2


@inline_kernel
def _towards(angle: float, wanted: float) -> float:
    return angle + min(max((wanted - angle) * (1 / _RESPONSE), -_FASTEST), _FASTEST) * STEP


@lean_kernel
def _carry(
    where: tuple[Array, ...], posture: Array, gaze: Array, walkers: Array, head: Array, phase: Array
) -> None:
    position, velocity, heading, height = where
    for i in range(len(walkers)):
        walker, yaw, pitch = walkers[i], 0.0, 0.0
        if walker["mode"] == GONE or walker["mode"] == PLACED:
            continue
        if posture[i] == _ON_FOOT:
            phase[i] += _strides(np.sqrt(velocity[i, 0] ** 2 + velocity[i, 1] ** 2), height[i])
        if np.isfinite(gaze[i, 0]):
            dx, dy = gaze[i, 0] - position[i, 0], gaze[i, 1] - position[i, 1]
            rise = gaze[i, 2] - position[i, 2] - EYE_LEVEL * height[i]
            yaw = wrapped(np.arctan2(dy, dx) - heading[i])
            pitch = np.arctan2(rise, np.sqrt(dx * dx + dy * dy))
        elif walker["mode"] >= STANDING and np.isfinite(walker["onward"]):
            yaw = wrapped(walker["onward"] - heading[i])
        if abs(yaw) > _BEHIND:
            # Something right behind is looked for over one shoulder, not each in turn.
            yaw = np.copysign(yaw, head[i, 0] + 0.1 * yaw)
        head[i, 0] = _towards(head[i, 0], min(max(yaw, -_YAW), _YAW))
        head[i, 1] = _towards(head[i, 1], min(max(pitch, -_DOWN), _UP))
