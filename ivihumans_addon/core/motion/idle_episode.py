"""`Episode`: one idle pose of one person, for a time."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..arrays import Array
from .cues import Cue
from .prop_models import PropModel
from .surroundings import Surroundings

FADE = 0.9  # seconds that a pose takes to come and to go
LIFTING = 0.6  # seconds more in which a thing is lifted off a table
SWINGING = 1.9  # seconds from a bag's being worn to its standing on the floor


class Bag(NamedTuple):
    """One that can be taken off. Metres."""

    model: PropModel  # about its middle
    joint: int  # that carries it
    offset: Array  # (3,) of its middle from that joint, in the zero pose
    half: float  # of its height


@dataclass(frozen=True, eq=False)
class Episode:
    habit: str  # a key of `idling.habits.HABITS`
    start: float  # seconds
    end: float
    side: int = 1  # the hand or the leg that leads: 0 left, 1 right
    throw: float = 0.5  # from 0 to 1, by which it varies
    around: Surroundings = field(default_factory=Surroundings)
    spot: Array | None = None  # (3,) where its thing is put down, in the frame of `around`
    cue: Cue | None = None  # if it was asked for
    bag: Bag | None = None
