"""Shapes of the left hand: (15, 3) angles, by finger and then from the palm outwards.

In the zero pose its fingers point along -Z, its thumb is towards -Y and its palm faces -X. What it
holds is placed from the palm's point, `Physique.palm`, which is `PALM_DEPTH` off the skin.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..geometry import length, unit
from .mixer import Layer
from .pose import HANDS, SIGNS, Physique, Poses, mirrored
from .rotations import from_angles, from_matrix, multiply, rotate
from .skeleton import (
    FINGERS,
    HAND_PARTS,
    INDEX,
    LIMITS,
    REFERENCE_HEIGHT,
    SIDES,
    finger_joints,
    skeleton_of,
)

PALM_DEPTH = 0.018  # metres, on an adult
_FINGER = 0.0085  # metres from a finger's bone to its skin
_ADULT = Physique(skeleton_of(REFERENCE_HEIGHT))
# Metres from (..., 3) places to the surface of what the left hand holds; negative inside it.
Distance = Callable[[Array], Array]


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
FLAT = _shape(0.25, 0.0, 0.0, 0.0, 0.0, spread=-0.03)  # fingers together: a clap, a hand on a table
CUPPED = _shape(0.35, 0.12, 0.14, 0.15, 0.15, spread=-0.03)  # on a shoulder, a back or a knee
HOOK = _shape(0.45, 0.72, 0.76, 0.78, 0.78)  # a bag hangs from the fingers
HOOK[3::3, 1] = np.radians(38)
SPREAD = _shape(0.5, 0.3, 0.3, 0.3, 0.3, spread=0.16)  # over a ball
THUMB_UP = _shape(-0.4, 0.95, 1.0, 1.0, 1.0)


def hand_turn(fingers: Array | Sequence[float], palm: Array | Sequence[float], side: int) -> Array:
    """(..., 4) the rotation of a hand whose fingers point one way, and whose palm faces another."""
    z = -unit(np.asarray(fingers, float))
    y = unit(np.cross(z, -SIGNS[side] * np.asarray(palm, float)))
    return from_matrix(np.stack(np.broadcast_arrays(np.cross(y, z), y, z), axis=-1))


def finger_points(angles: Array, finger: int, physique: Physique = _ADULT) -> Array:
    """(..., 6, 3) the middle and the end of each bone, from the palm's point, at (..., 3, 3)."""
    skeleton, first = physique.skeleton, fingers_of(0).start + 3 * finger
    ends = skeleton.joints[first : first + 3]
    ends = np.vstack([ends, ends[2] + 0.75 * (ends[2] - ends[1])])  # A rig tells of no tips.
    at, points = ends[0] - skeleton.joints[HANDS[0]] - physique.palm(0), []
    turn = np.array([1.0, 0, 0, 0])
    for bone, way in enumerate(np.diff(ends, axis=0)):
        turn = multiply(turn, from_angles(angles[..., bone, :]))
        step = rotate(turn, way)
        points += [at + step / 2, at := at + step]
    return np.stack(points, axis=-2)


def closed_on(distance: Distance, like: Array = GRIP, physique: Physique = _ADULT) -> Array:
    """The shape near `like` whose fingers lie on a surface, and not in it."""
    shape, chance = like.reshape(5, 3, 3).copy(), np.random.default_rng(0)
    least, most = np.moveaxis(LIMITS[fingers_of(0)].reshape(5, 3, 3, 2), -1, 0)
    skin = _FINGER * physique.skeleton.height / REFERENCE_HEIGHT
    for finger, usual in enumerate(shape.copy()):
        # Fingers only curl. The thumb's root is in the palm, and need touch nothing.
        free = (most - least)[finger] * ((0, 1, 0) if finger else 1)
        pull = np.array([0.2, 0.4, 0.6, 0.8, 1, 1] if finger else [0, 0, 0, 0.3, 1, 1.5])
        for spread in (0.4, 0.15, 0.05):
            tried = shape[finger] + spread * free * chance.standard_normal((200, 3, 3))
            tried[0] = shape[finger]
            tried = np.clip(tried, least[finger], most[finger])
            gap = distance(finger_points(tried, finger, physique)) - skin
            cost = np.minimum(abs(gap), 0.04) @ pull + 8 * np.maximum(-gap[:, 1:], 0).sum(axis=1)
            cost += 0.012 * np.square(tried - usual).sum(axis=(1, 2))
            shape[finger] = tried[np.argmin(cost)]
    return shape.reshape(15, 3)


def bar_middle(radius: float) -> Array:
    """(3,) from the palm's point to the axis of a bar in the hand, which runs along Y."""
    return np.array([PALM_DEPTH - radius, 0.0, -0.004])


@lru_cache(maxsize=64)
def round_bar(radius: float, physique: Physique = _ADULT) -> Array:
    """Round a handle, a rail, a cup or a bottle that lies at `bar_middle`."""
    return closed_on(
        lambda at: length((at - bar_middle(radius)) * (1, 0, 1)) - radius, GRIP, physique
    )


@lru_cache(maxsize=64)
def round_ball(radius: float, physique: Physique = _ADULT) -> Array:
    """Round a ball whose middle is at `bar_middle`."""
    return closed_on(lambda at: length(at - bar_middle(radius)) - radius, SPREAD, physique)


# The fingers lie flat under a sheet, a folder or a plate, and the thumb presses on it.
PINCH = _shape(0.75, 0.1, 0.12, 0.15, 0.18)
PINCH[3::3, 1] = np.radians([48, 50, 52, 54])
# The fingers go round the edge of the other's hand, and the thumb lies over its back.
HANDSHAKE = _shape(0.45, 0.3, 0.38, 0.44, 0.5)
