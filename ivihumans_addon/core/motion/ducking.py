"""Ducking under what is too low: a bow and a lowered head, and bent knees for the rest."""

import numpy as np

from ..arrays import Array
from ..geometry import vectors
from ..world.bodies import Posture
from ..world.clock import STEP
from ..world.overhead import Reach, duck_depths
from ..world.tracks import Tracks
from .gait import bend_spine
from .path import Path
from .pose import UPPER_ARMS, Physique, Placement, Poses
from .signals import ease, smooth, widen
from .skeleton import INDEX

_EVERY = 3  # steps between two looks overhead
_EARLY, _EASING = 0.5, 0.35  # seconds
_HEAD = INDEX["head"]


def depths_along(reach: Reach, window: Tracks, path: Path, physique: Physique) -> Array:
    """(n, a) metres by which the crown is to be lowered."""
    rows = np.arange(-round(window.start / STEP) % _EVERY, len(window.root) - _EVERY, _EVERY)
    upright = np.isin(window.posture, (Posture.ON_FOOT, Posture.RIDING))
    looks, agents = np.nonzero(upright[rows])
    at, onward = (rows[looks], agents), (rows[looks] + _EVERY, agents)
    starts, moves = window.root[at], window.root[onward] - window.root[at]
    moves[np.abs(moves).max(axis=1, initial=0) > 1] = 0  # a cut
    depths, heights = np.zeros(upright.shape), np.asarray(physique.skeleton.height)[agents]
    depths[at] = duck_depths(reach, starts, starts + moves, window.heading[at], heights)
    depths = widen(depths, _EARLY / STEP)[window.rows(path.times)]
    return smooth(depths, _EASING * path.rate)


def bow(physique: Physique, poses: Poses, depths: Array) -> Array:
    """Returns the (n, a) radians by which the head is to look down."""
    height = physique.skeleton.height
    angle = 2.5 * np.sqrt(depths / height) * ease(depths, 0, 0.12)
    poses.angles[0, ..., 0] += 0.35 * angle
    bend_spine(poses.angles, vectors(0.65 * angle, 0.0, 0.0))
    poses.angles[list(UPPER_ARMS), ..., 0] -= 0.7 * angle  # They hang.
    poses.shift[..., 1] += 0.1 * height * np.sin(angle)  # The weight stays over the feet.
    return 0.45 * np.tanh(2 * angle)


def bend_knees(physique: Physique, poses: Poses, depths: Array) -> None:
    """Lower the hips by as much as the crown is still too high. The skull counts as a ball."""
    height = physique.skeleton.height
    radius = (height - physique.skeleton.joints[_HEAD, ..., 2]) / 2
    middle = Placement(physique, poses).point(_HEAD, vectors(0.0, 0.0, radius))
    excess = middle[..., 2] + radius - (height - depths)
    poses.shift[..., 2] -= np.maximum(excess, 0) * ease(depths, 0, 0.02)
