"""Postures from a state alone: standing, sitting, or a point in a stride at some speed."""

from functools import lru_cache

import numpy as np

from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.tracks import Tracks
from ..animate import Performer, animate
from ..cues import Act, Cue
from ..pose import Poses
from ..skeleton import REFERENCE_HEIGHT
from ..stride import cadence
from .reference import REFERENCE

SLOWEST, FASTEST = 0.2, 8.0  # m/s
_GRADE = 0.1  # m/s between two strides that are kept
_RATE = 48


def strides_a_second(speed: float) -> float:
    return float(cadence(np.array(speed), np.array(REFERENCE_HEIGHT))) / 2 * (speed >= SLOWEST)


def motor_pose(speed: float, phase: float, seated: bool = False) -> Poses:
    """One pose on the spot, `phase` strides after the left foot landed."""
    grade = round(min(speed, FASTEST) / _GRADE) * (speed >= SLOWEST and not seated)
    stride = _stride(grade, seated)
    place = phase % 1 * (len(stride.shift) - 1) * (grade > 0)
    row = min(int(place), len(stride.shift) - 2)
    before, after = stride.rows(slice(row, row + 1)), stride.rows(slice(row + 1, row + 2))
    share = place - row
    return Poses(
        before.angles + (after.angles - before.angles) * share,
        before.shift + (after.shift - before.shift) * share,
    )


@lru_cache(maxsize=128)
def _stride(grade: int, seated: bool) -> Poses:
    """As a bake would make it."""
    speed, steps = grade * _GRADE, round(8 / STEP)
    root, still = np.zeros((steps, 1, 3)), np.zeros((steps, 1))
    root[:, 0, 0] = speed * STEP * np.arange(steps)
    tracks = Tracks(
        0.0,
        np.zeros(3),
        root,
        heading=still,
        head=np.zeros((steps, 1, 2)),
        phase=still,
        posture=np.full((steps, 1), Posture.ON_FOOT, np.uint8),
        target=np.full((steps, 1), -1),
        gaze=np.full((steps, 1, 3), np.nan),
    )
    cues = (Cue(Act.SIT, 0.0, 8.0),) if seated else ()
    motion = animate(tracks, 0, Performer(1, REFERENCE, cues=cues), 7 * _RATE, _RATE)
    if not grade:
        poses = motion.poses.rows(slice(3 * _RATE, 3 * _RATE + 2))
        poses.shift[:, :2] = 0  # A state tells where the hips are.
        return poses
    landings = np.flatnonzero(np.diff((motion.aloft[0] > 0).astype(int)) < 0) + 1
    return motion.poses.rows(slice(landings[-2], landings[-1] + 1))
