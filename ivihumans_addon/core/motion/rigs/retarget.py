"""Canonical poses to a rig's bones, and back."""

from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from .. import rotations
from ..pose import Placement, Poses
from ..rotations import IDENTITY, inverse, multiply, rotate
from ..skeleton import BODY_JOINTS, INDEX, PARENTS
from .fitting import Fit


class BonePose(NamedTuple):
    """A bone's own channels, as in Blender's pose mode."""

    joint: int
    bone: int
    rotation: Array  # (n, 4), or (1, 4) for a finger that is still
    location: Array | None  # (n, 3) in the armature's units, along the bone's rest axes


def _chain(fit: Fit, joint: int) -> list[int]:
    """The joint, after those ancestors that have no bone."""
    chain = [joint]
    while (parent := int(PARENTS[chain[0]])) >= 0 and parent not in fit.bones:
        chain.insert(0, parent)
    return chain


def _resting(fit: Fit) -> dict[int, Array]:
    """For each joint, its bone's rotation at rest, along the body's axes."""
    rests = rotations.from_matrix(fit.axes @ fit.rig.rest[list(fit.bones.values()), :3, :3])
    return dict(zip(fit.bones, rests, strict=True))


def to_bones(
    fit: Fit, poses: Poses, leaders: dict[int, int], hinged: Container[int] = ()
) -> Iterator[BonePose]:
    """`leaders` gives, for each mapped bone, the mapped bone that it moves with, or -1.

    `hinged` bones move with their leader, but do not turn with it.
    """
    placement, resting = Placement(fit.physique, poses), _resting(fit)
    joints = {bone: joint for joint, bone in fit.bones.items()}

    def moved(joint: int, point: Array) -> Array:
        return placement.point(joint, rotate(inverse(fit.bind[joint]), point - fit.pivots[joint]))

    for joint, bone in fit.bones.items():
        rest, chain = resting[joint], _chain(fit, joint)
        leader = joints.get(leaders[bone], -1)
        head = fit.in_body(fit.rig.heads[bone])
        before = inverse(rest) if leader < 0 else multiply(inverse(rest), fit.bind[leader])
        after = multiply(inverse(fit.bind[joint]), rest)
        location = None
        if joint and leader == PARENTS[chain[0]] and np.abs(head - fit.pivots[joint]).max() < 1e-6:
            angles = poses.angles[chain]
            still = joint >= BODY_JOINTS and (angles == angles[:, :1]).all()
            turn = multiply(*rotations.from_angles(angles[:, :1] if still else angles))
        else:
            undo = IDENTITY if leader < 0 else inverse(placement.rotation(leader))
            turn = multiply(undo, placement.rotation(joint))
            offset = moved(joint, head) - (head if leader < 0 else moved(leader, head))
            location = rotate(multiply(before, undo), offset) / fit.scale
        if bone in hinged:
            before, turn = inverse(rest), placement.rotation(joint)
        # Multiplying by constants on both sides is linear, so one matrix does it.
        rotation = turn @ multiply(before, np.eye(4), after)
        yield BonePose(joint, bone, rotations.continuous(rotation), location)


def from_bones(fit: Fit, matrices: Array) -> Poses:
    """From (n, b, 4, 4) posed bones in the armature's space."""
    poses, resting = Poses.zero(len(matrices)), _resting(fit)
    turns = {
        joint: multiply(
            rotations.from_matrix(fit.axes @ matrices[:, bone, :3, :3]),
            inverse(resting[joint]),
            fit.bind[joint],
        )
        for joint, bone in fit.bones.items()
    }
    for joint, turn in turns.items():
        chain = _chain(fit, joint)
        own = multiply(inverse(turns.get(int(PARENTS[chain[0]]), IDENTITY)), turn)
        chain = chain if joint <= INDEX["head"] else [joint]
        poses.angles[chain] = rotations.to_angles(own) / len(chain)
    poses.shift[:] = fit.in_body(matrices[:, fit.bones[0], :3, 3]) - fit.physique.skeleton.joints[0]
    return poses
