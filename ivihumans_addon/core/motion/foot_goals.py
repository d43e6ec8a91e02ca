"""Feet and knees that a verb puts somewhere, in place of where the gait has them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import length, unit
from . import rotations
from .feet import Foot
from .limbs import hinge_angles
from .pose import FEET, LOWER_LEGS, TOES, UPPER_LEGS, Physique, Placement, Poses
from .rotations import X, about, inverse, multiply, rotate, to_angles
from .signals import mix


@dataclass(frozen=True, eq=False)
class FootGoal:
    """Where an ankle should be, in the root's frame, over some rows."""

    side: int
    rows: slice
    weight: Array  # (r,)
    ankle: Array  # (r, 3)
    rotation: Array  # (r, 4) of the foot
    toes: Array | float = 0.0  # radians about X: under 0 they are bent up
    knee: Array | None = None  # (r, 3) a point towards which the knee bends


def move_to_goal(goal: FootGoal, foot: Foot) -> None:
    rows, weight = goal.rows, goal.weight
    foot.ankle[rows] = mix(foot.ankle[rows], goal.ankle, weight[:, None])
    foot.rotation[rows] = rotations.blend(foot.rotation[rows], goal.rotation, weight)
    foot.yaw[rows] = mix(foot.yaw[rows], to_angles(goal.rotation)[:, 2], weight)
    foot.toes[rows] = mix(foot.toes[rows], goal.toes, weight)


def hinged(root: Array, end: Array, towards: Array, upper: float, lower: float) -> Array:
    """(n, 3) the knee or elbow of a limb between two points, bent towards a third."""
    along, pole = unit(end - root), towards - root
    out = unit(pole - along * (pole * along).sum(axis=-1, keepdims=True) + 1e-9)
    _, lead = hinge_angles(length(end - root), upper, lower)
    return root + upper * (along * np.cos(lead)[..., None] + out * np.sin(lead)[..., None])


def aim_knee(physique: Physique, poses: Poses, goal: FootGoal, foot: Foot) -> None:
    """Solve a planted leg again, with its knee towards the goal's."""
    assert goal.knee is not None
    side, rows, weight = goal.side, goal.rows, goal.weight
    joints = [UPPER_LEGS[side], LOWER_LEGS[side], FEET[side], TOES[side]]
    shown = poses.rows(rows)
    placement = Placement(physique, shown)
    hip, ankle = placement.position(joints[0]), placement.position(joints[2])
    ankle = mix(ankle, foot.ankle[rows], weight[:, None])
    along = unit(ankle - hip)
    # The knee's axis, which is well defined even in a straight leg.
    wanted = unit(np.cross(along, hip - goal.knee) + 1e-9 * X)
    axis = mix(rotate(placement.rotation(joints[0]), X), wanted, weight[:, None])
    axis = unit(axis - along * (axis * along).sum(axis=1, keepdims=True))
    bend, lead = hinge_angles(length(ankle - hip), *map(physique.span, joints[1:3]))
    frame = rotations.from_matrix(np.stack([axis, np.cross(-along, axis), -along], axis=-1))
    thigh = multiply(frame, about(X, -lead))
    sole = rotations.blend(placement.rotation(joints[2]), foot.rotation[rows], weight)
    shown.angles[joints[0]] = to_angles(multiply(inverse(placement.rotation(0)), thigh))
    shown.angles[joints[1]] = np.outer(bend, X)
    shown.angles[joints[2]] = to_angles(multiply(inverse(multiply(thigh, about(X, bend))), sole))
    shown.angles[joints[3], :, 0] = mix(shown.angles[joints[3], :, 0], foot.toes[rows], weight)
