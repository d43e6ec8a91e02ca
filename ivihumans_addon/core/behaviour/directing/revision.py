"""What the edits of one agent's recording share."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...motion.gait_phase import with_phase
from ...problems import AuthoringError
from ...take import Take
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.tracks import Tracks

FASTEST = 7.0  # m/s that an edit may ask of anybody


def revised_tracks(take: Take, column: int, rows: dict[str, Array], mend: str) -> Tracks:
    """With one agent's rows replaced, its strides counted again, and others' eyes still on it.

    `mend` is what the author is told to do if it would have to go too fast.
    """
    old = take.tracks
    new = replace(old, **{name: getattr(old, name).copy() for name in {*rows, "gaze"}})
    for name, values in rows.items():
        getattr(new, name)[:, column] = values
    speeds = np.stack([_speeds(old, column), _speeds(new, column)])
    was, fastest = speeds.max(axis=1, initial=0)
    if fastest > max(FASTEST, 1.01 * was):
        raise AuthoringError(
            f"Agent '{take.names[column]}' would have to run at {fastest:.0f} m/s. {mend}"
        )
    steps, watchers = np.nonzero(old.target == take.first_agent + column)
    new.gaze[steps, watchers] += new.root[steps, column] - old.root[steps, column]
    return with_phase(new, take.ids, take.heights, [column])


def _speeds(tracks: Tracks, column: int) -> Array:
    walks = tracks.posture[:, column] == Posture.ON_FOOT
    steps = np.hypot(*np.diff(tracks.root[:, column, :2], axis=0).T)
    return steps / STEP * (walks[1:] & walks[:-1])
