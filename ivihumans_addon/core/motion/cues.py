"""Cues: what an agent does with its body besides walking. Plain data, from an author or a plan."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..geometry import interpolated
from .skeleton import Part


class Act(IntEnum):
    SIT = 1  # sits down on the target, or where it is, and stands up again as the cue ends
    REACH = 2  # the palm is on the target through the middle fifth of the cue
    PICK_UP = 3  # takes hold in the middle of the cue, and carries until that hand puts down
    CARRY = 4
    PUT_DOWN = 5  # lets go in the middle of the cue, with the palm on the target
    POINT = 6
    WAVE = 7
    NOD = 8
    LOOK = 9
    EXPRESSION = 10
    CLIP = 11
    SPEAK = 12  # says `name`, or chatters without words if that is empty
    EAT = 13  # brings the hand to the mouth, again and again
    DROP = 14  # lets go in the middle of the cue


REACHING = frozenset({Act.REACH, Act.PICK_UP, Act.PUT_DOWN})
AIMED = REACHING | {Act.POINT, Act.LOOK}  # these need a target
HANDED = REACHING | {Act.CARRY, Act.POINT, Act.WAVE}
FEET_AHEAD = 0.22  # of the height: from a seat to the root of whoever a take seats on it
SITTING_DOWN = 1.2  # seconds
BITE = 3.2  # seconds
UPPER_BODY = frozenset(Part) - {Part.LEFT_LEG, Part.RIGHT_LEG}


@dataclass(frozen=True, eq=False)
class Cue:
    act: Act
    start: float  # seconds
    duration: float
    target: Array | None = None  # (k, 3) metres from the tracks' origin, evenly through the cue
    side: int = 1  # the hand: 0 left, 1 right
    heading: float | None = None  # radians that a seat faces; none for towards the agent
    name: str = ""  # of the expression or the clip
    weight: float = 1.0
    priority: int = 0  # a higher one wins a body part; equal ones blend
    parts: frozenset[Part] = UPPER_BODY  # those that a clip moves
    sound: str = ""  # the name of a recording of what is spoken
    staged: bool = False  # the tracks already put the agent in its place for it

    @property
    def end(self) -> float:
        return self.start + self.duration

    @property
    def middle(self) -> float:
        return self.start + self.duration / 2

    def target_at(self, times: Array | float) -> Array:
        assert self.target is not None
        stamps = np.linspace(self.start, self.end, len(self.target))
        return interpolated(times, stamps, self.target)


@dataclass(frozen=True, eq=False)
class Hold:
    """From one hand's taking hold to its letting go."""

    cue: Cue  # the one that began it
    start: float
    end: float  # infinite if it never lets go


def holds_of(cues: list[Cue]) -> list[Hold]:
    holds = []
    for cue in cues:
        if cue.act == Act.CARRY:
            holds.append(Hold(cue, cue.start, cue.end))
        elif cue.act == Act.PICK_UP:
            releases = [
                other.middle
                for other in cues
                if other.act in (Act.PUT_DOWN, Act.DROP)
                and other.side == cue.side
                and other.start > cue.start
            ]
            holds.append(Hold(cue, cue.middle, min(releases, default=np.inf)))
    return holds


def grip_of(extent: Array) -> tuple[float, float]:
    """Metres back and down from the middle of a thing of this size to the palm that holds it.

    A plate is held by its rim, and a bottle round its middle.
    """
    radius, half_height = float(extent[:2].min()) / 2, float(extent[2]) / 2
    return min(0.85 * radius, 0.25), 0.8 * half_height if radius > half_height else 0.0
