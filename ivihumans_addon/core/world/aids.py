"""Aids: what someone pulls, pushes, leans on or rides in, for the whole of a run."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from math import radians

import numpy as np

from ..arrays import Array

STEEPEST = radians(20)  # for wheels
HIGHEST_STEP = 0.05  # metres that wheels cross, unless the author says

# Where each aid is, from its user's root. A row holds until that agent's next.
WAYS = "aids/ways"
WAY_ROW = np.dtype(
    [
        ("time", np.float64),
        ("agent", np.int32),
        ("kind", np.uint8),
        ("parked", np.uint8),  # 1 while it stays where it was, and its user is elsewhere
        ("swing", np.float32),  # radians from the user's heading to its far end
        ("reach", np.float32),  # metres to there
    ]
)


class AidKind(IntEnum):
    """The numbers are stored."""

    SUITCASE = 1
    PRAM = 2
    TROLLEY = 3
    CANE = 4
    WHEELCHAIR = 5


@dataclass(frozen=True)
class Wheels:
    """What wheels need of the ground. Metres."""

    radius: float  # from their line to a wall
    step: float


@dataclass(frozen=True)
class Aid:
    """It takes all within `radius` of a line, `length` metres long, from its user's root."""

    kind: AidKind
    radius: float
    length: float
    side: int = 0  # the hand that pulls it or leans on it: 0 left, 1 right
    step: float = HIGHEST_STEP
    optional: bool = False  # one of a crowd goes without, where it could not get through

    @property
    def noun(self) -> str:
        return self.kind.name.lower()

    @property
    def seated(self) -> bool:
        return self.kind == AidKind.WHEELCHAIR

    @property
    def wheels(self) -> Wheels | None:
        return None if self.kind == AidKind.CANE else Wheels(self.radius, self.step)


# The generated ones: the radius, the length, and a factor on their users' speed.
USUAL = {
    AidKind.SUITCASE: (0.33, 0.85, 0.95),
    AidKind.PRAM: (0.33, 1.05, 0.88),
    AidKind.TROLLEY: (0.33, 1.1, 0.8),
    AidKind.CANE: (0.24, 0.15, 0.62),
    AidKind.WHEELCHAIR: (0.37, 0.35, 0.8),
}


def aided(records: Mapping[str, Array]) -> list[int]:
    """The columns of a take that have an aid."""
    return np.unique(records[WAYS]["agent"]).tolist() if WAYS in records else []
