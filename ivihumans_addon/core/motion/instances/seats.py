"""Instances' seat heights. Loops are made for a few, and a person is raised by the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Array
from ...world.bodies import SITTING_DOWN
from ...world.tracks import Tracks
from ..cues import Cue
from ..loops import LOW_SEATS, Range
from ..low.posing import LOW_GESTURES
from ..signals import ease

Cued = Sequence[tuple[int, Cue]]  # each with the column of its agent

_LOW = {LOW_GESTURES[verb]: seat for verb, seat in LOW_SEATS.items()}
# Metres.
_GRADE = 0.08  # between two heights that have loops
_GIVE = 0.03  # by which hips may be off a seat, so that the feet stay on the floor


def sittings(tracks: Tracks, cues: Cued) -> Iterator[tuple[int, Cue, float]]:
    """Each with its column, and its seat's height over the feet or one of `LOW_SEATS`."""
    for column, cue in cues:
        if cue.gesture.low:  # A step is a seat, and so is the edge of a bed.
            above = cue.settings.get("above", 0.0)
            yield column, cue, above if above > 0.2 else _LOW[cue.gesture]
        elif cue.gesture.seats and cue.target is not None:
            feet = tracks.root[tracks.rows(np.array(max(cue.start, 0.0))), column, 2]
            if (height := float(cue.target[0, 2] - feet)) > 0.15:
                yield column, cue, height


def usual_seat(tracks: Tracks, cues: Cued) -> float:
    heights = [height for *_, height in sittings(tracks, cues) if height > 0]
    return float(np.median(heights)) if heights else Range().seat or 0.0


class SeatHeights:
    def __init__(self, tracks: Tracks, cues: Cued) -> None:
        self._heights: dict[int, list[float]] = defaultdict(list)
        for column, _, height in sittings(tracks, cues):
            self._heights[column].append(height)
        self._usual = usual_seat(tracks, cues)

    def graded(self, column: int, scale: float) -> list[float | None]:
        """Those to make someone's loops for, before the body is scaled. None is the usual one."""
        heights = self._heights.get(column, ())
        low = sorted({height for height in heights if height < 0})
        grades = sorted({round((h / scale - self._usual) / _GRADE) for h in heights if h > 0})
        seats = [self._usual + grade * _GRADE if grade else None for grade in grades]
        return [*seats, *low] or [None]


def seating(
    tracks: Tracks, cues: Cued, columns: Array, seats: Array, times: Array
) -> tuple[Array, Array]:
    """(s, n) which of their (n, k) `seats` each person's loops are for, and metres of lift."""
    places = {column: place for place, column in enumerate(columns.tolist())}
    chosen = np.zeros((len(times), len(columns)), np.int8)
    lifted, risen = np.zeros(chosen.shape, np.float32), np.full(len(columns), -np.inf)
    own = sorted((pair for pair in cues if pair[0] in places), key=lambda pair: pair[1].start)
    for column, cue, height in sittings(tracks, own):
        place = places[column]
        nearest = np.abs(height - seats[place]).argmin()
        # Between two sittings the loops are all alike, so the change does not show.
        chosen[times >= (risen[place] + cue.start) / 2, place], risen[place] = nearest, cue.end
        off = (height - seats[place, nearest]) * (height > 0)
        inside = np.minimum(times - (cue.start if cue.start > 0 else -np.inf), cue.end - times)
        lifted[:, place] += (off - np.clip(off, -_GIVE, _GIVE)) * ease(inside, 0, SITTING_DOWN)
    return chosen, lifted
