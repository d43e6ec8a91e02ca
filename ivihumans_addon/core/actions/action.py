"""The action record: who does what to which target, and how it went. Metres and seconds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import IntEnum, IntFlag
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import interpolated
from ..problems import AuthoringError

FOR_GOOD = 1e6  # seconds of an action that lasts until it is stopped
REACTION = "reaction"  # who has asked for an action that is done in haste
PARTNER = "partner"  # and for one that follows from another's joint action

Setting = float | int | str | bool


class Control(IntEnum):
    """The ranks of deciders. The highest is in charge; with none, an agent walks its route."""

    CROWD = 0
    MIND = 1
    STORY = 2
    GUIDED = 3
    REPLAY = 4


class BodyPart(IntFlag):
    """What an action claims. Actions that claim different parts run together."""

    LEGS = 1
    TORSO = 2
    LEFT_ARM = 4
    RIGHT_ARM = 8
    HEAD = 16
    EYES = 32  # they stay on the action's target
    FACE = 64
    VOICE = 128


class State(IntEnum):
    WAITING = 0  # for its time, or for another action to end
    OFFERED = 1  # to the other actors of a joint action
    APPROACHING = 2
    PERFORMING = 3
    DONE = 4
    FAILED = 5
    INTERRUPTED = 6
    REFUSED = 7

    @property
    def is_over(self) -> bool:
        return self >= State.DONE


class Phases(NamedTuple):
    """When each phase begins, and when the last ends. NaN for what is not yet known."""

    approach: float = nan
    perform: float = nan
    release: float = nan
    end: float = nan


@dataclass(frozen=True, eq=False)
class Action:
    verb: str
    actors: tuple[int, ...] = ()  # agents, in the order of the verb's roles
    subject: int = -1  # the thing or the agent that it is aimed at
    # (n, 3): a place, or a curve. For a shown action, where its target is, evenly through it.
    points: Array | None = None
    seconds: float = 0.0  # of the perform phase; 0 for the verb's own
    parameters: Mapping[str, Setting] = field(default_factory=dict)
    parts: BodyPart | None = None  # none for the verb's own
    at: float | None = None  # the time before which it does not begin
    after: int = -1  # the id of an action that must end first
    delay: float = 0.0  # further seconds, once both are so. The executor adds them to `at`
    by: str = ""  # who asked for it
    rank: Control = Control.MIND
    tag: str = ""  # by which whoever asked for it knows it again
    blends: bool = False  # it claims no part, and the pose mixes it with others by priority
    share: float = 1.0  # of a crowd, who join in
    spread: float = 0.0  # seconds over which they begin
    # The executor fills in the rest.
    id: int = -1
    parent: int = -1  # the action that it is a part of
    state: State = State.WAITING
    reason: str = ""  # why it failed or was refused
    phases: Phases = Phases()  # noqa: RUF009, as it is a tuple
    shown: bool = False  # the body is posed for it, from `phases.perform` to `phases.end`

    @property
    def agent(self) -> int:
        """The actor who leads it."""
        return self.actors[0]

    @property
    def target(self) -> int | Array | None:
        """The subject, or else the first point."""
        if self.subject >= 0:
            return self.subject
        return None if self.points is None else self.points[0]

    def but(self, **changes: Any) -> "Action":
        """As `dataclasses.replace`, which is too slow for the gestures of a crowd."""
        changed = object.__new__(Action)
        object.__setattr__(changed, "__dict__", vars(self) | changes)
        return changed

    def point_at(self, time: float) -> Array | None:
        """(3,): where the target of a shown action is."""
        if self.points is None or len(self.points) == 1:
            return None if self.points is None else self.points[0]
        stamps = np.linspace(self.phases.perform, self.phases.end, len(self.points))
        return interpolated(time, stamps, self.points)

    def to_data(self) -> dict[str, Any]:
        """For JSON, without the fields that have their defaults."""
        data = {name: getattr(self, name) for name in _FIELDS}
        data |= {
            "actors": list(self.actors),
            "points": None if self.points is None else self.points.tolist(),
            "seconds": min(self.seconds, FOR_GOOD),
            "parameters": dict(self.parameters),
            "phases": [None if isnan(time) else time for time in self.phases],
        }
        return {name: value for name, value in data.items() if value != _BLANK[name]}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Action":
        """`registry.check` tells whether it makes sense."""
        try:
            return cls(**{name: _READERS[name](value) for name, value in data.items()})
        except (KeyError, TypeError, ValueError) as error:
            raise AuthoringError(
                f"An action needs a verb, and may have {', '.join(_FIELDS[1:])}: {error}."
            ) from error


_FIELDS = tuple(each.name for each in fields(Action))
_BLANK = vars(Action("")) | {"actors": [], "phases": [None] * len(Phases())}
_READERS = {
    **dict.fromkeys(("verb", "by", "tag", "reason"), str),
    **dict.fromkeys(("subject", "after", "id", "parent"), int),
    **dict.fromkeys(("seconds", "at", "delay", "share", "spread"), float),
    **dict.fromkeys(("blends", "shown"), bool),
    "actors": lambda actors: tuple(map(int, actors)),
    "points": lambda points: np.array(points, np.float64).reshape(-1, 3),
    "parameters": dict,
    "parts": BodyPart,
    "rank": Control,
    "state": State,
    "phases": lambda times: Phases(*(nan if time is None else float(time) for time in times)),
}
