"""A body's points and the matrices that move them, in metres, facing -Y."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..motion.loops import PROBE
from ..motion.pose import EYES, HANDS, Placement, Poses
from ..motion.rigs.fitting import Fit, fit_rig
from ..motion.rigs.rig import Rig
from ..motion.rotations import inverse, multiply, to_matrix
from ..motion.skeleton import BIND_ANGLES, BODY_JOINTS, INDEX, JOINTS, PARENTS, Skeleton
from .model import Piece
from .skinning import posed

_FINGERS = (len(JOINTS) - BODY_JOINTS) // 2


@dataclass(frozen=True, eq=False)
class Skin:
    points: Array  # (v, 3) at rest
    weights: Array  # (v, bones); each row sums to 1

    @cached_property
    def terms(self) -> Array:
        """(v, bones * 4) by which the posed points are linear in the bones' matrices."""
        places = np.column_stack([self.points, np.ones(len(self.points))])
        return (self.weights[:, :, None] * places[:, None]).reshape(len(places), -1)

    def posed(self, matrices: Array) -> Array:
        """(v, rows * 3) from (rows, bones, 3, 4)."""
        return self.terms @ stacked(matrices)


def stacked(matrices: Array) -> Array:
    """(rows, m, 3, 4) as (m * 4, rows * 3)."""
    return matrices.transpose(1, 3, 0, 2).reshape(matrices.shape[1] * 4, -1)


def figure_fit(skeleton: Skeleton, points: Array) -> Fit:
    """The built-in human, measured as its armature would be."""
    heads, _ = skeleton.posed(BIND_ANGLES)
    rest = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    rest[:, :3, 3] = heads
    return fit_rig(Rig("Human", JOINTS, tuple(PARENTS), rest, heads, points), INDEX, 1.0)


def stiffened(surface: Piece, skeleton: Skeleton, poses: Poses) -> Piece:
    """The built-in human with its fingers set as they mostly are, and its eyes fixed."""
    angles = BIND_ANGLES.copy()
    angles[BODY_JOINTS:] = np.median(poses.angles[BODY_JOINTS:], axis=1)
    weights = surface.weights[:, :BODY_JOINTS].copy()
    weights[:, HANDS] += surface.weights[:, BODY_JOINTS:].reshape(-1, 2, _FINGERS).sum(axis=2)
    weights[:, INDEX["head"]] += weights[:, EYES].sum(axis=1)
    weights[:, EYES] = 0
    return replace(surface, points=posed(surface, skeleton, angles), weights=weights)


def joint_matrices(fit: Fit, poses: Poses, joints: int = BODY_JOINTS) -> Array:
    """(rows, `joints`, 3, 4) from the rest pose to these."""
    placement = Placement(fit.physique, poses)
    matrices = np.empty((len(poses.shift), joints, 3, 4))
    for joint in range(joints):
        turn = to_matrix(multiply(placement.rotation(joint), inverse(fit.bind[joint])))
        matrices[:, joint, :, :3] = turn
        matrices[:, joint, :, 3] = placement.position(joint) - turn @ fit.pivots[joint]
    return matrices


def turning_shares(matrices: Array) -> Array:
    """(m, 2) how much of a turn of the head, and of the chest, each matrix takes."""
    turns = matrices[-2:, :, :, :3] @ np.linalg.pinv(matrices[-3, :, :, :3])
    sine, cosine = turns[..., 1, 0] - turns[..., 0, 1], turns[..., 0, 0] + turns[..., 1, 1]
    return np.arctan2(sine, cosine).T / PROBE
