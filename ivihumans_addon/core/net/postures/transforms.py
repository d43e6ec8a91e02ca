"""A posture as the place and rotation of each of seventeen parts of the body."""

from itertools import pairwise

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from ...motion import rotations
from ...motion.live.reference import HIPS, REFERENCE, relaxed
from ...motion.pose import SHOULDERS, UPPER_ARMS, Placement, Poses
from ...motion.rotations import IDENTITY, inverse, multiply, to_angles
from ...motion.skeleton import INDEX, PARENTS, SIDES

_TRUNK = [INDEX[name] for name in ("hips", "spine", "upper_chest", "upper_neck", "head")]
_LIMBS = ("upper_arm", "lower_arm", "hand", "upper_leg", "lower_leg", "foot")
PART_JOINTS = [*_TRUNK, *(INDEX[f"{side}_{name}"] for side in SIDES for name in _LIMBS)]
PART_COUNT = len(PART_JOINTS)


def transforms_of(pose: Poses) -> Array:
    """(17, 6) on the stage: each part's joint, and its rotation as an axis times an angle."""
    placement = Placement(REFERENCE, pose)
    turns = np.concatenate([placement.rotation(joint) for joint in PART_JOINTS])
    turns *= np.where(turns[:, :1] < 0, -1, 1)
    angles = 2 * np.arctan2(length(turns[:, 1:]), turns[:, 0])
    places = np.concatenate([placement.position(joint) for joint in PART_JOINTS])
    return np.hstack([places, unit(turns[:, 1:]) * angles[:, None]])


def from_transforms(transforms: Array) -> Poses:
    """Bones keep their lengths, so only the hips' and the shoulders' places count."""
    halves = length(transforms[:, 3:])[:, None] / 2
    quaternions = np.hstack([np.cos(halves), np.sin(halves) * unit(transforms[:, 3:])])
    turns = dict(zip(PART_JOINTS, quaternions, strict=True))
    pose = relaxed()
    pose.shift[0], pose.angles[0] = transforms[0, :3] - HIPS, to_angles(turns[0])
    for below, joint in pairwise(_TRUNK):
        own, share = multiply(inverse(turns[below]), turns[joint]), np.array(1 / (joint - below))
        pose.angles[below + 1 : joint + 1] = to_angles(rotations.blend(IDENTITY, own, share))
    chest, places = _TRUNK[2], dict(zip(PART_JOINTS, transforms[:, :3], strict=True))
    for collar, arm in zip(SHOULDERS, UPPER_ARMS, strict=True):
        way = rotations.rotate(inverse(turns[chest]), places[arm] - places[chest])
        rest = unit(REFERENCE.bone(arm))
        own = rotations.between(rest, unit(way - REFERENCE.bone(collar)))
        pose.angles[collar], turns[collar] = to_angles(own), multiply(turns[chest], own)
    limbs = PART_JOINTS[len(_TRUNK) :]
    parents = np.array([turns[PARENTS[joint]] for joint in limbs])
    pose.angles[limbs, 0] = to_angles(multiply(inverse(parents), quaternions[len(_TRUNK) :]))
    pose.limit(slice(1, None))
    return pose
