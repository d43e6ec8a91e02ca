"""A score: dry clips, with when and where each sounds. It is mixed anew for each camera."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..motion.speech.line import Audio
from ..take import Take, Timeline
from ..world.bodies import Posture

PLACE_STEP = 0.125  # seconds between the places of a sound that moves
_FULL_SCALE = 2**15 - 1
_MOUTH, _SEATED_MOUTH = 0.9, 0.68  # shares of the height
_EVENT = np.dtype(
    [
        ("first", "i8"),  # its clip's samples
        ("last", "i8"),
        ("start", "f8"),  # seconds into the score
        ("seconds", "f8"),  # fewer than the clip's, if it is cut off
        ("step", "f8"),  # samples of the clip for one of the mix
        ("gain", "f8"),
        ("place", "i8"),  # its rows of `places`
        ("places", "i8"),
    ]
)


class Event(NamedTuple):
    clip: Audio
    column: int  # of the take: who makes it
    start: float  # seconds into the take
    until: float = np.inf
    speed: float = 1.0  # which raises its pitch too
    gain: float = 1.0

    @property
    def end(self) -> float:
        return min(self.until, self.start + self.clip.seconds / self.speed)


@dataclass(frozen=True, eq=False)
class Score:
    frame: int  # at which it starts
    rate: int  # samples a second of the mix
    echo: float  # the level of a room's reverberation, beside the direct sound's
    loudest: float  # the RMS that the mix may reach
    samples: Array  # int16: the clips, end to end
    events: Array
    places: Array  # (p, 3) metres

    @property
    def seconds(self) -> float:
        return float((self.events["start"] + self.events["seconds"]).max())

    def to_bytes(self) -> bytes:
        np.savez(buffer := io.BytesIO(), **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Score":
        with np.load(io.BytesIO(data)) as stored:
            values = [stored[field.name] for field in fields(cls)]
        return cls(*(each if each.ndim else each.item() for each in values))


def score_of(
    events: Sequence[Event], take: Take, clock: Timeline, echo: float = 0.0, loudest: float = 1.0
) -> Score:
    """It starts on a whole frame, as a strip does."""
    clips = dict.fromkeys(each.clip for each in events)
    ends = np.cumsum([len(clip.samples) for clip in clips], dtype=np.int64)
    spans = {clip: (end - len(clip.samples), end) for clip, end in zip(clips, ends, strict=True)}
    frame = int(np.floor(clock.frame(min(each.start for each in events)) + 1e-6))
    rate = max(clip.rate for clip in clips)

    def row(each: Event) -> tuple[float, ...]:
        start, step = max(each.start - clock.time(frame), 0), each.speed * each.clip.rate / rate
        return *spans[each.clip], start, each.end - each.start, step, each.gain, 0, 0

    rows = np.array([row(each) for each in events], _EVENT)
    rows["places"] = counts = 1 + np.round(rows["seconds"] / PLACE_STEP).astype(np.int64)
    rows["place"] = np.cumsum(counts) - counts
    times = clock.time(frame) + place_times(rows)
    columns = np.repeat([each.column for each in events], counts)
    tracks, at = take.tracks, take.tracks.rows(times)
    places = tracks.root[at, columns] + tracks.origin
    shares = np.where(tracks.posture[at, columns] == Posture.SEATED, _SEATED_MOUTH, _MOUTH)
    places[:, 2] += shares * np.array(take.heights)[columns]
    samples = np.concatenate([clip.samples.mean(axis=1) for clip in clips]).clip(-1, 1)
    return Score(frame, rate, echo, loudest, (samples * _FULL_SCALE).astype("i2"), rows, places)


def place_times(events: Array) -> Array:
    """(p,) the seconds into the score of each of its places."""
    start, first = (np.repeat(events[name], events["places"]) for name in ("start", "place"))
    return start + PLACE_STEP * (np.arange(len(first)) - first)


def in_runs(events: Sequence[Event], pause: float, longest: float = 300.0) -> list[list[Event]]:
    """Split at each silence of so many seconds, in order."""
    runs: list[list[Event]] = []
    end = -np.inf
    for each in sorted(events, key=lambda each: each.start):
        if each.start > end + pause or each.start > runs[-1][0].start + longest:
            runs.append([])
        runs[-1].append(each)
        end = max(end, each.end)
    return runs
