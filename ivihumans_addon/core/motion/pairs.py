"""Two people in a gesture for two: what each one's pose knows of the other's body and way.

Each is posed alone. Both work the touch out from the same `Pair`, so their hands agree.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..geometry import turned
from ..world.bodies import FEET_AHEAD
from ..world.tracks import Tracks
from .cues import Cue, holds_of
from .performer import Performer
from .pose import UPPER_LEGS, Physique, Poses

_BLUR = np.linspace(-0.125, 0.125, 7)  # seconds, over which a path is smoothed
_WEIGHTS = np.hanning(len(_BLUR) + 2)[1:-1] / np.hanning(len(_BLUR) + 2).sum()


@dataclass(frozen=True, eq=False)
class Person:
    """Places are metres from the tracks' origin."""

    tracks: Tracks
    column: int
    physique: Physique
    cues: tuple[Cue, ...]

    def sample(self, track: Array, times: Array) -> Array:
        """Of one of `tracks`' fields, smoothed."""
        own = track[:, self.column]
        return sum(
            w * self.tracks.sample(own, times + t) for w, t in zip(_WEIGHTS, _BLUR, strict=True)
        )

    def root(self, times: Array) -> Array:
        return self.sample(self.tracks.root, times)

    def facing(self, times: Array) -> Array:
        """Radians about Z, of a body that faces -Y."""
        return self.sample(self.tracks.heading, times) + np.pi / 2

    def in_set(self, points: Array, times: Array) -> Array:
        return self.root(times) + turned(points, self.facing(times))

    def local(self, points: Array, times: Array) -> Array:
        return turned(points - self.root(times), -self.facing(times))

    def seat(self, time: float) -> float | None:
        """Metres up to what it sits on then."""
        for cue in self.cues:
            if cue.gesture.seats and cue.start < time < cue.end and cue.target is not None:
                return float(cue.target[0, 2] - self.root(np.array([time]))[0, 2])
        return None

    def at_rest(self, time: float) -> Poses:
        """One row: upright, on its feet or on its seat."""
        pose, skeleton = Poses.zero(1), self.physique.skeleton
        if (seat := self.seat(time)) is not None:
            hips = (0, FEET_AHEAD * skeleton.height, seat + 0.085 * self.physique.size)
            pose.shift[:] = hips - skeleton.joints[list(UPPER_LEGS)].mean(axis=0)
        return pose

    def holds(self, side: int, times: Array) -> Array:
        """(n,) whether it has something in a hand."""
        full = np.zeros(len(times), bool)
        for hold in holds_of(self.cues):
            full |= (hold.cue.side == side) & (times > hold.start) & (times < hold.end)
        return full


@dataclass(frozen=True, eq=False)
class Pair:
    own: Person
    other: Person

    @property
    def swapped(self) -> "Pair":
        return Pair(self.other, self.own)


def paired(
    tracks: Tracks, column: int, performer_of: Callable[[int], Performer | None]
) -> Performer:
    """A column's performer, with a `Pair` in each cue that has a partner who is posed."""

    def person(column: int) -> Person | None:
        found = performer_of(column)
        return found and Person(tracks, column, found.physique, found.cues)

    performer, own, cues = performer_of(column), person(column), list[Cue]()
    assert performer and own
    for cue in performer.cues:
        other = person(cue.partner) if cue.partner >= 0 else None
        cues.append(replace(cue, pair=Pair(own, other)) if other else cue)
    return replace(performer, cues=tuple(cues))
