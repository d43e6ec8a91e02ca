"""`Episode`: one idle pose of one person, for a time."""

from dataclasses import dataclass, field

from ...arrays import Array
from ..cues import Cue
from .surroundings import Surroundings

FADE = 0.9  # seconds that a pose takes to come and to go


@dataclass(frozen=True, eq=False)
class Episode:
    habit: str  # a key of `habits.HABITS`
    start: float  # seconds
    end: float
    side: int = 1  # the hand or the leg that leads: 0 left, 1 right
    throw: float = 0.5  # from 0 to 1, by which it varies
    around: Surroundings = field(default_factory=Surroundings)
    spot: Array | None = None  # (3,) where its cup, book or laptop lies, in the frame of `around`
    cue: Cue | None = None  # if it was asked for
