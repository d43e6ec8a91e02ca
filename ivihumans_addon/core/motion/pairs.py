"""Two people in a gesture for two: what each one's pose knows of the other's body and way.

Each is posed alone. Both work the touch out from the same `Pair`, so their hands agree.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..geometry import turned
from ..world.clock import STEPS_PER_SECOND
from ..world.tracks import Tracks
from .aids.using import Using
from .animate import animate
from .cues import holds_of
from .performer import Animation, Performer
from .pose import EYES, Placement


@dataclass(frozen=True, eq=False)
class Person:
    """Places are metres from the tracks' origin."""

    tracks: Tracks
    column: int
    performer: Performer  # whose cues have no pairs, and so pose nothing for two

    def moving(self, times: Array) -> Animation:
        """As it would be with no partner, at evenly spaced times."""
        rate = 1 / (times[1] - times[0]) if len(times) > 1 else STEPS_PER_SECOND
        # Sources keep what they have posed. Only a wheelchair or the like changes a body enough.
        aids = tuple(copy(each) for each in self.performer.sources if isinstance(each, Using))
        alone = {self.column: replace(self.performer, sources=aids)}
        return animate(self.tracks, alone, len(times), rate, start=float(times[0]))[self.column]

    def at(self, time: float) -> Animation:
        return self.moving(np.array([time]))

    def holds(self, side: int, times: Array) -> Array:
        """(n,) whether it has something in a hand."""
        full = np.zeros(len(times), bool)
        for hold in holds_of(self.performer.cues):
            full |= (hold.cue.side == side) & (times > hold.start) & (times < hold.end)
        return full


@dataclass(frozen=True, eq=False)
class Pair:
    own: Person
    other: Person
    rough: bool = False  # it is posed only for its partner to find its eyes

    def eyes(self, times: Array) -> Array:
        """(n, 3) where the other's are, as it leans or kneels to this one."""
        other = self.other
        if not self.rough:
            back = Pair(other, self.own, rough=True)
            cues = (
                replace(cue, pair=back)
                if cue.partner == self.own.column and not cue.gesture.lasts
                else cue
                for cue in other.performer.cues
            )
            other = replace(other, performer=replace(other.performer, cues=tuple(cues)))
        motion = other.moving(times)
        return (joint_of(motion, EYES[0]) + joint_of(motion, EYES[1])) / 2


def joint_of(motion: Animation, joint: int) -> Array:
    """(n, 3) metres from the tracks' origin."""
    return motion.root + turned(
        Placement(motion.physique, motion.poses).position(joint), motion.yaw
    )


def paired(
    tracks: Tracks, column: int, performer_of: Callable[[int], Performer | None]
) -> Performer:
    """A column's performer, with a `Pair` in each cue that has a partner who is posed."""
    performer = performer_of(column)
    assert performer
    own, cues = Person(tracks, column, performer), list(performer.cues)
    for number, cue in enumerate(cues):
        if cue.partner >= 0 and (other := performer_of(cue.partner)):
            cues[number] = replace(cue, pair=Pair(own, Person(tracks, cue.partner, other)))
    return replace(performer, cues=tuple(cues))
