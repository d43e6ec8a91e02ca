"""One deciding agent.

What an agent does is a generator, which yields the seconds until it next needs to think and
returns whether it succeeded. Interrupting it closes the generator; resuming makes a new one.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...actions.action import Action, Setting
from ...actions.situation import Control
from ...actions.smart_objects.journal import Entry
from ...actions.smart_objects.slots import WHOLE, Key
from ...arrays import Array
from ...world.conduct import Disposition, Range
from ...world.smart import OfferKind, Values
from .knowledge import Known
from .planner import Use
from .smart_object_index import SmartObjectIndex

Doing = Generator[float, None, bool]


class Thought(NamedTuple):
    goal: str = ""  # "hungry"
    reason: str = ""  # "smelt pizza at 0:04"
    doing: str = ""  # "going to Counter"
    plan: tuple[str, ...] = ()

    @classmethod
    def of(cls, entry: Entry) -> "Thought":
        goal, reason, doing, plan = entry.details
        return cls(goal, reason, doing, tuple(plan))

    def __str__(self) -> str:
        return "; ".join(filter(None, self[:3]))


@dataclass(eq=False)
class TakenSeat:
    key: Key
    way_in: Array  # the ground from which it was taken
    sitting: int  # its action


@dataclass(eq=False)
class Activity:
    start: Callable[[], Doing]  # called again each time that it resumes
    rank: int  # a lower one interrupts a higher
    subject: int = -1  # what a reaction is to
    since: float = 0.0  # when that was last perceived to call for it


@dataclass(eq=False)
class Actor:
    commons: SmartObjectIndex
    index: int
    disposition: Disposition
    stack: list[Activity] = field(default_factory=list)
    running: Doing | None = None
    seat: TakenSeat | None = None
    move: Doing | None = None  # onto a seat or off it, which is finished whatever interrupts
    settled: bool = False  # using something or in a line, so that it only turns its head
    thought: Thought = field(default_factory=Thought)
    # Until when each action is thought to be busy, or is left out of plans.
    busy: dict[Use, float] = field(default_factory=dict)
    shunned: dict[Use, float] = field(default_factory=dict)
    feared: dict[int, float] = field(default_factory=dict)  # subjects, and the distance to keep
    visited: list[Array] = field(default_factory=list)
    bumps: int = 0
    step_number: int = 0  # of its script
    step_began: float | None = None  # as a replay has it

    def __post_init__(self) -> None:
        self.situation = situation = self.commons.situation
        self.subject = situation.first_agent + self.index
        self.name = situation.names[self.subject]
        self.speed = situation.scenario.agents[self.index].speed * self.draw(self.disposition.pace)

    @cached_property
    def random(self) -> np.random.Generator:
        return self.situation.random(self.index, "behaviour")

    @property
    def time(self) -> float:
        return self.situation.time

    @property
    def position(self) -> Array:
        return self.situation.bodies.position[self.index]

    @property
    def values(self) -> Values:
        return self.commons.properties.of(self.subject)

    @property
    def held(self) -> int:
        return self.commons.props.held.get(self.index, -1)

    def knows(self, subject: int) -> Known | None:
        return self.commons.knowledge.of(self.index, subject)

    def perceives(self, subject: int) -> bool:
        known = self.knows(subject)
        return bool(known and self.commons.knowledge.age(known) < 1.5)

    def draw(self, ends: Range) -> float:
        return ends[0] if ends[0] == ends[1] else self.random.uniform(min(ends), max(ends))

    def about(self, seconds: float) -> float:
        """No two people take quite as long."""
        return seconds * self.random.uniform(0.85, 1.15)

    def take_charge(self) -> None:
        self.situation.claim(self.index, Control.MIND)

    def let_be(self) -> None:
        """Back to its route, or to its crowd."""
        self.situation.release(self.index, Control.MIND)

    def set_pace(self, speed: float = 0.0) -> None:
        """0 for its own."""
        self.commons.paces[self.index] = speed or self.speed
        self.situation.traffic.set_pace(np.array([self.index]), speed or self.speed)

    def look(self, at: int | Array | None) -> None:
        self.situation.actions.look(self.index, at, "behaviour")

    def show(
        self,
        verb: str,
        seconds: float,
        points: Array | None = None,
        *,
        subject: int = -1,
        at: float | None = None,
        **parameters: Setting,
    ) -> int:
        gesture = Action(verb, (self.index,), subject, points, seconds, parameters, at=at)
        return self.situation.actions.start(replace(gesture, blends=True))

    def think(self, **parts: str | tuple[str, ...]) -> None:
        self.hold_thought(self.thought._replace(**parts))

    def hold_thought(self, thought: Thought) -> None:
        if thought != self.thought:
            self.thought = thought
            self.commons.journal.note(self.index, "thought", -1, *thought)

    def release_slots(self) -> None:
        """All but its seat and what is in its hand."""
        kept = ((self.held, WHOLE), *([self.seat.key] if self.seat else []))
        self.commons.slots.release_all(self.index, kept)

    def title(self, use: Use) -> str:
        preposition = " on" if use.action.kind in (OfferKind.SIT, OfferKind.PUT_DOWN) else ":"
        return f"{use.action.name}{preposition} {self.situation.names[use.thing]}"
