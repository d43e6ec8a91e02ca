"""Low postures as a table of poses, for the viewport's stand-ins."""

from functools import cache

import numpy as np

from ...arrays import Array
from ..animate import animate
from ..live.reference import REFERENCE
from ..performer import Performer
from ..pose import Poses
from ..signals import ease
from ..skeleton import REFERENCE_HEIGHT
from ..steady import steady_tracks
from .posing import low_cue
from .ways import SEAT, WAYS, Rest

_ROWS = 49  # of each way down
_LISTED = [(verb, way) for verb, ways in WAYS.items() for way in ways]


@cache
def low_poses() -> Poses:
    count, seconds = len(_LISTED), (_ROWS - 1) / 24
    cues = (low_cue(verb, way, 0.0, seconds) for verb, way in _LISTED)
    cast = dict(enumerate(Performer(1, REFERENCE, cues=(cue,)) for cue in cues))
    tracks = steady_tracks(
        np.zeros(count), np.zeros(count), np.full(count, REFERENCE_HEIGHT), seconds
    )
    return Poses.joined([motion.poses for motion in animate(tracks, cast, _ROWS, 24).values()])


def stand_in(rest: Rest, height: float, inside: float) -> tuple[int, Array, float]:
    """So many seconds from a posture's nearer end: its row, shift ahead, left and up, and turn.

    The poses are on level ground, and are carried onto a step or a bed.
    """
    size = height / REFERENCE_HEIGHT
    share = min(max(inside / rest.seconds(size), 0.0), 1.0)
    row = _ROWS * _LISTED.index((rest.verb, rest.way)) + round(share * (_ROWS - 1))
    if not rest.above:
        return row, np.zeros(3), 0.0
    there = float(ease(share, 0.15, 0.6))
    turn = there * np.pi / 2 * (1 - 2 * rest.flips) * (rest.verb == "LIE_DOWN")
    shift = size * SEAT * np.array([np.cos(turn), np.sin(turn), 0]) + (-rest.behind, 0, rest.above)
    return row, there * shift, turn
