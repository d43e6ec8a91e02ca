"""Write a take in the text format of PedPy and the Jülich data archive."""

from typing import TextIO

import numpy as np

from ..take import Take
from ..world.bodies import Posture


def write_trajectories(file: TextIO, take: Take) -> int:
    """A row for each agent at each frame at which it is present. Returns the number of rows.

    Agents count from 1 in the order of `take.names`, and frames from 0. Names are left out, as
    PedPy looks for the unit and the frame rate in any comment.
    """
    tracks, times, rows = take.tracks, take.frame_times, 0
    file.write(f"# description: IViHumans take, seed {take.seed}\n# framerate: {take.fps!r}\n")
    file.write("# id frame x/m y/m z/m\n")
    postures = tracks.rows(times)
    for agent in range(len(take.ids)):
        frames = np.flatnonzero(tracks.posture[postures, agent] != Posture.ABSENT)
        points = tracks.sample(tracks.root[:, agent], times[frames]) + tracks.origin
        line = f"{agent + 1} %d %.4f %.4f %.4f\n"
        file.write(line * len(frames) % tuple(np.column_stack([frames, points]).ravel().tolist()))
        rows += len(frames)
    return rows
