"""Shapes of the left hand: (15, 3) angles, by finger and then from the palm outwards."""

import numpy as np

from ..arrays import Array
from .mixer import Layer
from .pose import Poses, mirrored
from .skeleton import FINGERS, HAND_PARTS, INDEX, SIDES, finger_joints


def fingers_of(side: int) -> slice:
    first = INDEX[finger_joints(SIDES[side], FINGERS[0])[0]]
    return slice(first, first + 3 * len(FINGERS))


def hand_layer(side: int, shape: Array, rows: slice, weight: Array, rank: int) -> Layer:
    pose = Poses.zero(1)
    pose.angles[fingers_of(side), 0] = mirrored(shape, side)
    return Layer(pose, rows, weight, frozenset({HAND_PARTS[side]}), rank)


def _shape(thumb: float, *curls: float, spread: float = 0.0) -> Array:
    """From how far the thumb and each finger are closed, 0 to 1."""
    angles = np.zeros((5, 3, 3))
    angles[0] = thumb * np.radians([(12, 22, -15), (25, 12, 0), (35, 12, 0)])
    angles[1:, :, 1] = np.outer(curls, np.radians([78, 95, 60])) + np.radians([0, 1.5, 0])
    angles[1:, 0, 0] = spread * np.array([-1.0, -0.2, 0.5, 1.2])
    return angles.reshape(15, 3)


RELAXED = _shape(0.3, 0.16, 0.22, 0.28, 0.33)
OPEN = _shape(0.0, 0.02, 0.02, 0.03, 0.04, spread=0.12)
GRIP = _shape(0.6, 0.42, 0.46, 0.5, 0.54)
FIST = _shape(1.0, 0.95, 1.0, 1.0, 1.0)
POINTING = _shape(0.9, 0.0, 0.9, 1.0, 1.0)
