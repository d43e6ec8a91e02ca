"""Skinning: weights in the form that a host takes quickly, and the posing of a surface."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..motion.skeleton import BIND_ANGLES, Skeleton
from .model import Piece

WEIGHT_STEPS = 48
_MOST_JOINTS = 4  # glTF keeps no more for a point


def posed(surface: Piece, skeleton: Skeleton, angles: Array) -> Array:
    """(n, 3) points at (j, 3) joint angles, blended linearly as an armature does."""
    rest, rest_rotations = skeleton.posed(BIND_ANGLES)
    positions, rotations = skeleton.posed(angles)
    turns = rotations @ rest_rotations.transpose(0, 2, 1)
    shifts = positions - np.einsum("jab,jb->ja", turns, rest)
    blended = (surface.weights @ turns.reshape(-1, 9)).reshape(-1, 3, 3)
    return np.einsum("nab,nb->na", blended, surface.points) + surface.weights @ shifts


def influences(weights: Array) -> Iterator[tuple[int, int, list[int]]]:
    """(joint, weight in steps, points). Each point's steps add up to `WEIGHT_STEPS`."""
    rows = np.arange(len(weights))
    remaining = weights.copy()
    joints = np.empty((len(weights), _MOST_JOINTS), int)
    kept = np.empty(joints.shape)
    for rank in range(_MOST_JOINTS):
        joints[:, rank] = strongest = remaining.argmax(1)
        kept[:, rank] = remaining[rows, strongest]
        remaining[rows, strongest] = 0
    steps = np.round(kept * (WEIGHT_STEPS / kept.sum(1, keepdims=True))).astype(int)
    steps[:, 0] += WEIGHT_STEPS - steps.sum(1)

    points = np.nonzero(steps)[0]
    keys = (joints * (WEIGHT_STEPS + 1) + steps)[steps > 0].astype(np.int16)
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    ordered, bounds = points[order].tolist(), [*starts.tolist(), len(order)]
    for key, start, end in zip(distinct.tolist(), bounds, bounds[1:], strict=False):
        yield key // (WEIGHT_STEPS + 1), key % (WEIGHT_STEPS + 1), ordered[start:end]
