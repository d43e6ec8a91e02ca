"""Skinning: weights in the form that a host takes quickly, and the posing of a surface."""

import numpy as np

from ..arrays import Array
from ..motion.skeleton import BIND_ANGLES, JOINTS, Skeleton
from .model import Piece

_WEIGHT_STEPS = 48  # Blender takes all the points of one weight in one call
INFLUENCES = 4  # glTF keeps no more for a point


def posed(surface: Piece, skeleton: Skeleton, angles: Array) -> Array:
    """(n, 3) points at (j, 3) joint angles, blended linearly as an armature does."""
    rest, rest_rotations = skeleton.posed(BIND_ANGLES)
    positions, rotations = skeleton.posed(angles)
    turns = rotations @ rest_rotations.transpose(0, 2, 1)
    shifts = positions - np.einsum("jab,jb->ja", turns, rest)
    blended = (surface.weights @ turns.reshape(-1, 9)).reshape(-1, 3, 3)
    return np.einsum("nab,nb->na", blended, surface.points) + surface.weights @ shifts


def strongest(weights: Array) -> tuple[Array, Array]:
    """(n, `INFLUENCES`) each row's heaviest columns in order, and their weights, which sum to 1."""
    rows, remaining = np.arange(len(weights)), weights.copy()
    joints = np.empty((len(weights), INFLUENCES), np.int64)
    kept = np.empty(joints.shape, weights.dtype)
    for rank in range(INFLUENCES):
        joints[:, rank] = heaviest = remaining.argmax(1)
        kept[:, rank] = remaining[rows, heaviest]
        remaining[rows, heaviest] = 0
    return joints, kept / kept.sum(1, keepdims=True)


def pruned(weights: Array) -> Array:
    """Each row with its `strongest` alone."""
    joints, kept = strongest(weights)
    result = np.zeros(weights.shape, np.float32)
    result[np.nonzero(kept)[0], joints[kept != 0]] = kept[kept != 0]
    return result


def vertex_groups(weights: Array) -> dict[str, Array]:
    """(n,) for each joint that is used: weights in a few steps, and NaN for none."""
    joints, kept = strongest(weights)
    steps = np.round(kept * _WEIGHT_STEPS).astype(int)
    steps[:, 0] += _WEIGHT_STEPS - steps.sum(1)
    table, used = np.full(weights.shape[::-1], np.nan, np.float32), steps > 0
    table[joints[used], np.nonzero(used)[0]] = steps[used] / _WEIGHT_STEPS
    return {JOINTS[joint]: table[joint] for joint in np.flatnonzero(np.bincount(joints[used]))}
