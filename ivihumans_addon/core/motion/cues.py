"""Cues: motion's input for what one agent does with its body besides walking."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from ..arrays import Array
from ..geometry import interpolated
from .skeleton import Part

UPPER_BODY = frozenset(Part) - {Part.LEFT_LEG, Part.RIGHT_LEG}


class Grip(Enum):
    TAKES = auto()  # hold in the middle of the cue, and carries until that hand releases
    HOLDS = auto()  # throughout the cue
    RELEASES = auto()  # in the middle of the cue


@dataclass(frozen=True, eq=False)
class Gesture:
    """What a verb asks of the body: a function that poses it, and what lasts beyond poses."""

    pose: Callable[[Any], None] | None = None  # it is given an `Acting`
    seats: bool = False  # it sits on the target, behind the root, and stands up as the cue ends
    low: bool = False  # it kneels, sits or lies with no seat, and is up again as the cue ends
    speaks: bool = False  # it says the cue's `name`, or chatters without words if that is empty
    plays_clip: bool = False  # the cue's `name` is that of a clip, which must be loaded
    grip: Grip | None = None
    reaches: bool = False  # a palm is on the target in the middle, so the agent must be near it
    lasts: bool = False  # it has no tempo of its own, and so is stretched when a path is retimed
    hands: bool = True  # it needs them, so they make no gestures of speech meanwhile
    idles: str = ""  # it holds this pose of `idling.habits`, unless the cue's settings name another
    paired: bool = False  # it is one half of a gesture for two, and needs the cue's `pair`
    slight: bool = False  # an instance, which cannot show `pose`, does not miss it
    # What it shows of `props.Prop`s. It is given the `Cue` and the finished `Animation`.
    props: Callable[[Any, Any], Iterable[Any]] | None = None


SITTING = Gesture(seats=True, lasts=True, hands=False, slight=True)
SPEECH = Gesture(speaks=True, hands=False, slight=True)
CARRYING = Gesture(grip=Grip.HOLDS, lasts=True, hands=False)


@dataclass(frozen=True, eq=False)
class Cue:
    gesture: Gesture
    start: float  # seconds
    duration: float
    target: Array | None = None  # (k, 3) metres from the tracks' origin, evenly through the cue
    side: int = 1  # the hand: 0 left, 1 right
    name: str = ""  # of the expression or the clip, or the words
    weight: float = 1.0
    priority: int = 0  # a higher one wins a body part; equal ones blend
    parts: frozenset[Part] = UPPER_BODY  # those that a clip moves
    sound: str = ""  # the name of a recording of what is spoken
    mass: float = 0.0  # kilograms of the thing that it takes hold of, which the gait then shows
    touch: Any = None  # a `grips.Touch`: how the thing that it takes or lets go lies in the hands
    settings: Mapping[str, Any] = field(default_factory=dict[str, Any])  # its action's parameters
    partner: int = -1  # the other's column of the tracks, in a gesture for two
    pair: Any = None  # then a `pairs.Pair`, if the other is posed as well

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


def holds_of(cues: Sequence[Cue]) -> list[Hold]:
    holds = []
    for cue in cues:
        if cue.gesture.grip == Grip.HOLDS:
            holds.append(Hold(cue, cue.start, cue.end))
        elif cue.gesture.grip == Grip.TAKES:
            releases = [
                other.middle
                for other in cues
                if other.gesture.grip == Grip.RELEASES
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
