"""The reference body of the protocol's postures, and how far a posture has travelled.

A performer moves on a stage of its own, with the body's axes: it faces -Y, and +X is its left.
"""

import numpy as np

from ...arrays import Array
from ...geometry import turned, wrapped
from ..hands import RELAXED, fingers_of
from ..pose import Physique, Placement, Poses, mirrored
from ..skeleton import BODY_JOINTS, REFERENCE_HEIGHT, skeleton_of

REFERENCE = Physique(skeleton_of(REFERENCE_HEIGHT))
HIPS = REFERENCE.skeleton.joints[0]


def relaxed(count: int = 1) -> Poses:
    """The zero pose, with the fingers at ease."""
    poses = Poses.zero(count)
    for side in range(2):
        poses.angles[fingers_of(side)] = mirrored(RELAXED, side)[:, None]
    return poses


def travel_of(poses: Poses) -> Array:
    """(n, 3) the hips' x and y, and their turn about Z."""
    return np.column_stack([poses.shift[:, :2], poses.angles[0, :, 2]])


def carried(poses: Poses, travel: Array) -> Poses:
    """Turned about the stage's origin and then moved, by (n, 3) x, y and radians."""
    angles, yaw = poses.angles.copy(), travel[:, 2]
    angles[0] = turned(angles[0], yaw)
    angles[0, :, 2] = wrapped(angles[0, :, 2] + yaw)
    return Poses(angles, turned(poses.shift, yaw) + travel * (1, 1, 0))


def seen_from(poses: Poses, travel: Array) -> Poses:
    """The inverse of `carried`."""
    return carried(Poses(poses.angles, poses.shift - travel * (1, 1, 0)), travel * (0, 0, -1))


def joint_positions(poses: Poses) -> Array:
    """(n, b, 3) metres: the body's joints, without the fingers."""
    placement = Placement(REFERENCE, poses)
    return np.stack([placement.position(joint) for joint in range(BODY_JOINTS)], 1)
