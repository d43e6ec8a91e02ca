"""The channels of analysed motion: (frames, rows, 3) numbers that can be mixed linearly.

They are in the frame of a root that follows the performer, for legs of the usual length.
"""

import numpy as np

from ...arrays import Array
from ..pose import LOWER_ARMS, UPPER_ARMS
from ..skeleton import INDEX, MIRROR

RATE = 30  # frames a second

# Rows: the hips' shift, each leg, and then the joints' angles, with or without the fingers.
SHIFT, LEGS, ANGLES = 0, [1, 2], 3
PITCH, KNEE, YAW = range(3)  # radians of a leg: its heel's rise, its knee's bend, its foot's turn

_MIRRORED = np.concatenate([[SHIFT], LEGS[::-1], ANGLES + MIRROR])
_SIGNS = np.array([(-1, 1, 1), (1, 1, -1), (1, 1, -1), *[(1, -1, -1)] * len(MIRROR)], np.float32)
_SPINE = slice(ANGLES, ANGLES + INDEX["neck"])


def mirror(channels: Array) -> Array:
    rows = slice(channels.shape[-2])
    return channels[..., _MIRRORED[rows], :] * _SIGNS[rows]


def posture(channels: Array) -> Array:
    """(..., 11) radians by which two poses above the legs are compared."""
    arms = channels[..., ANGLES + np.array(UPPER_ARMS), :] * (1.0, 1.0, 0.3)
    elbows = 0.6 * channels[..., ANGLES + np.array(LOWER_ARMS), 0]
    trunk = 2 * channels[..., _SPINE, :].sum(axis=-2)
    return np.concatenate([trunk, arms[..., 0, :], arms[..., 1, :], elbows], axis=-1)


def between(channels: Array, frames: Array) -> Array:
    """At (n,) places between the frames, on a Catmull-Rom spline."""
    frames = np.clip(frames, 0, len(channels) - 1)
    rows = frames.astype(np.int64)
    powers = (frames - rows)[:, None] ** np.arange(4)
    around = channels[np.clip(rows[:, None] + np.arange(-1, 3), 0, len(channels) - 1)]
    return np.einsum("nk,nk...->n...", powers @ _SPLINE, around.astype(np.float64))


_SPLINE = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
