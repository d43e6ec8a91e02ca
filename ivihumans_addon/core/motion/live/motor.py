"""Postures from a state alone: standing, sitting, or a point in a stride at some speed."""

from functools import lru_cache

import numpy as np

from ...world.clock import STEP
from ..animate import Performer, animate_straight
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
    return stride.at(np.array([phase % 1 * (len(stride.shift) - 1) * (grade > 0)]))


@lru_cache(maxsize=128)
def _stride(grade: int, seated: bool) -> Poses:
    """As a bake would make it."""
    speeds = np.full(round(8 / STEP), grade * _GRADE)
    cues = (Cue(Act.SIT, 0.0, 8.0),) if seated else ()
    motion = animate_straight(Performer(1, REFERENCE, cues=cues), speeds, 7 * _RATE, _RATE)
    if not grade:
        poses = motion.poses.rows(slice(3 * _RATE, 3 * _RATE + 2))
        poses.shift[:, :2] = 0  # A state tells where the hips are.
        return poses
    landings = np.flatnonzero(np.diff((motion.aloft[0] > 0).astype(int)) < 0) + 1
    return motion.poses.rows(slice(landings[-2], landings[-1] + 1))
