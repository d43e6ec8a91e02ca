"""A whole body from its head and hands, by inverse kinematics in closed form."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, turned, unit, vectors
from ..gait import arm_clearance, bend_spine
from ..gaze import NECK_JOINTS, neck_angles
from ..limbs import forearm_roll, hinge_angles, shrug
from ..pose import (
    EYES,
    FEET,
    HANDS,
    LOWER_ARMS,
    LOWER_LEGS,
    SHOULDERS,
    SIGNS,
    UPPER_ARMS,
    UPPER_LEGS,
    Placement,
    Poses,
    mirrored,
)
from ..rotations import (
    X,
    Y,
    Z,
    about,
    from_angles,
    from_matrix,
    inverse,
    multiply,
    rotate,
    to_angles,
)
from ..signals import ease
from .reference import HIPS, REFERENCE, relaxed

_HEAD = NECK_JOINTS[2]
_TO_EYES = REFERENCE.bone(EYES[0]) * (0, 1, 1)
_EYE_LEVEL = REFERENCE.skeleton.joints[EYES[0], 2]
ARMS = tuple(zip(UPPER_ARMS, LOWER_ARMS, HANDS, strict=True))
LEGS = tuple(zip(UPPER_LEGS, LOWER_LEGS, FEET, strict=True))


class Effector(NamedTuple):
    position: Array  # (n, 3) metres on the stage
    rotation: Array  # (n, 4) from the zero pose


class Effectors(NamedTuple):
    """The point between the eyes, and the wrists. An arm that is not tracked hangs."""

    head: Effector
    left: Effector | None = None
    right: Effector | None = None


def effectors_of(poses: Poses) -> Effectors:
    placement = Placement(REFERENCE, poses)
    hands = (Effector(placement.position(hand), placement.rotation(hand)) for hand in HANDS)
    return Effectors(Effector(placement.point(_HEAD, _TO_EYES), placement.rotation(_HEAD)), *hands)


def bend_limb(poses: Poses, limb: tuple[int, ...], end: Effector, pole: Array) -> None:
    """Put a wrist or an ankle on `end`, with the elbow or the knee towards (n, 3) `pole`."""
    root, hinge, tip = limb
    way = -1.0 if limb in ARMS else 1.0
    poses.angles[root] = 0
    placement = Placement(REFERENCE, poses)
    to_parent = inverse(placement.rotation(root))
    offset = rotate(to_parent, end.position - placement.position(root)) - 1e-9 * Z
    bend, lead = hinge_angles(length(offset), REFERENCE.span(hinge), REFERENCE.span(tip))
    z = -unit(offset)
    x = unit(np.cross(-way * rotate(to_parent, pole), z) + 1e-7 * X)
    first = multiply(from_matrix(np.stack([x, np.cross(z, x), z], -1)), about(X, -way * lead))
    last = multiply(inverse(multiply(first, about(X, way * bend))), to_parent, end.rotation)
    roll = forearm_roll(last) * float(way < 0)
    poses.angles[root] = to_angles(first)
    poses.angles[hinge] = vectors(way * bend, 0.0, roll)
    poses.angles[tip] = to_angles(multiply(about(Z, -roll), last))


def inferred(effectors: Effectors) -> Poses:
    """The head is met exactly, and each wrist as far as the arm's length and limits allow."""
    head, hands = effectors.head, effectors[1:]
    poses = relaxed(len(head.position))
    yaw = _facing(effectors)
    nod, lean, _ = to_angles(multiply(about(Z, -yaw), head.rotation)).T
    # A head that is low has been brought there by the back and the knees together.
    drop = np.maximum(_EYE_LEVEL - head.position[:, 2] - 0.1 * np.maximum(nod, 0), 0)
    bow = 0.75 * np.tanh(1.6 * drop) + 0.15 * nod
    poses.angles[0] = to_angles(multiply(about(Z, yaw), about(X, 0.55 * bow)))
    bend_spine(poses.angles, vectors(0.45 * bow, 0.2 * lean, 0.0))
    chest = Placement(REFERENCE, poses).rotation(_HEAD)
    poses.angles[NECK_JOINTS] = neck_angles(multiply(inverse(chest), head.rotation))
    poses.limit(slice(1, _HEAD + 1))
    poses.shift[:] = head.position - Placement(REFERENCE, poses).point(_HEAD, _TO_EYES)

    for side, hand in enumerate(hands):
        _reach(poses, side, hand, chest)
    under = (HIPS + poses.shift) * (1, 1, 0) - turned(0.14 * np.outer(bow, Y), yaw)
    for leg, sign in zip(LEGS, SIGNS, strict=True):
        ankle = under + turned(REFERENCE.skeleton.joints[leg[2]] * (1.15, 1, 1), yaw)
        bend_limb(poses, leg, Effector(ankle, about(Z, yaw)), turned(0.15 * sign * X - Y, yaw))
    poses.limit(slice(1, None))
    return poses


def _facing(effectors: Effectors) -> Array:
    """(n,) radians. People look about with the head, and keep their hands on either side."""
    head, left, right = effectors
    yaw = to_angles(head.rotation)[:, 2]
    if left is None or right is None:
        return yaw
    across = turned(left.position - right.position, -yaw)
    square = np.arctan2(across[:, 1], np.abs(across[:, 0]) + 0.1)
    return yaw + np.clip(0.8 * square * ease(across[:, 0], -0.1, 0.2), -0.9, 0.9)


def _reach(poses: Poses, side: int, hand: Effector | None, chest: Array) -> None:
    if hand is None:
        poses.angles[UPPER_ARMS[side]] = mirrored((0.03, -arm_clearance(REFERENCE), -0.15), side)
        poses.angles[LOWER_ARMS[side]] = (-0.25, 0, 0)
        return
    shoulder = Placement(REFERENCE, poses).position(UPPER_ARMS[side])
    way = rotate(inverse(chest), hand.position - shoulder) / REFERENCE.arm
    poses.angles[SHOULDERS[side]] = shrug(way, side)
    # An elbow hangs down, back and out, and tends to lie behind its hand.
    hanging = rotate(chest, np.array([0.45 * SIGNS[side], 0.6, -0.7]))
    bend_limb(poses, ARMS[side], hand, hanging + 0.6 * rotate(hand.rotation, Z))


def looking(head: Array, gaze: Array) -> Poses:
    """One pose, from the head's (3,) angles on the chest and the eyes' (2,) down and left."""
    poses = relaxed()
    poses.angles[NECK_JOINTS] = neck_angles(from_angles(head[None]))
    poses.angles[list(EYES)] = (gaze[0], 0, gaze[1])
    return poses
