"""Instances' seat heights. Loops are made for a few, and a person is raised by the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Array
from ...world.bodies import SITTING_DOWN
from ...world.tracks import Tracks
from ..cues import Cue
from ..signals import ease

Cued = Sequence[tuple[int, Cue]]  # each with the column of its agent

# Metres.
_GRADE = 0.08  # between two heights that have loops
_GIVE = 0.03  # by which hips may be off a seat, so that the feet stay on the floor


def sittings(tracks: Tracks, cues: Cued) -> Iterator[tuple[int, Cue, float]]:
    """Each with its column, and its seat's height over the feet."""
    for column, cue in cues:
        if cue.gesture.seats and cue.target is not None:
            feet = tracks.root[tracks.rows(np.array(max(cue.start, 0.0))), column, 2]
            if (height := float(cue.target[0, 2] - feet)) > 0.15:
                yield column, cue, height


def graded_seats(tracks: Tracks, cues: Cued) -> dict[int, float]:
    """By column, the height to make loops for, of those whose seats are not of the usual one."""
    heights = defaultdict(list)
    for column, _, height in sittings(tracks, cues):
        heights[column].append(height)
    usual = float(np.median([each for own in heights.values() for each in own] or [0.0]))
    grades = {column: round((np.median(own) - usual) / _GRADE) for column, own in heights.items()}
    return {column: usual + grade * _GRADE for column, grade in grades.items() if grade}


def lifts(tracks: Tracks, cues: Cued, columns: Array, seats: Array, times: Array) -> Array:
    """(s, n) metres, for people whose loops put them on `seats`."""
    places = {column: place for place, column in enumerate(columns.tolist())}
    lifted = np.zeros((len(times), len(columns)), np.float32)
    for column, cue, height in sittings(tracks, [pair for pair in cues if pair[0] in places]):
        off = height - seats[places[column]]
        inside = np.minimum(times - (cue.start if cue.start > 0 else -np.inf), cue.end - times)
        lifted[:, places[column]] += (off - np.clip(off, -_GIVE, _GIVE)) * ease(
            inside, 0, SITTING_DOWN
        )
    return lifted
