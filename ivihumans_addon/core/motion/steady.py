"""Make up straight, steady tracks, to pose agents from a speed and a phase alone."""

import numpy as np

from ..arrays import Array
from ..world.bodies import Posture
from ..world.clock import STEP
from ..world.tracks import Tracks
from .gait_phase import steady_cadence
from .path import LOOK_AHEAD, RUN_UP


def steady_tracks(speeds: Array, phases: Array, heights: Array, seconds: float) -> Tracks:
    """Enough to pose `seconds` from time 0, when each is at the origin at this phase, facing -Y."""
    times = np.arange(-RUN_UP - STEP, seconds + LOOK_AHEAD + 2 * STEP, STEP)
    shape = len(times), len(speeds)
    root = np.zeros((*shape, 3))
    root[..., 1] = -np.outer(times, speeds)
    return Tracks(
        float(times[0]),
        np.zeros(3),
        root,
        heading=np.full(shape, -np.pi / 2),
        head=np.zeros((*shape, 2)),
        phase=phases + np.outer(times, steady_cadence(speeds, heights) / 2),
        posture=np.full(shape, Posture.ON_FOOT, np.uint8),
        target=np.full(shape, -1, np.int32),
        gaze=np.full((*shape, 3), np.nan),
    )
