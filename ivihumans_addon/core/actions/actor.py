"""An agent, as its tasks and its deciders see it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array
from ..world.conduct import Range
from ..world.smart import Values
from .action import FOR_GOOD, Action, Setting, State
from .action_table import ActionTable
from .smart_objects.journal import Entry
from .smart_objects.knowledge import Known
from .smart_objects.slots import WHOLE, Key
from .smart_objects.terms import Use

LAPSE = 1.0  # seconds after an agent stops repeating a take, in which its actions can carry on
LOW = -2  # in place of a slot's number, for someone who kneels, sits or lies with none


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


@dataclass(frozen=True, eq=False)
class TakenSeat:
    key: Key
    way_in: Array  # the ground from which it was taken
    sitting: int  # the id of the gesture, which lasts until it has got up


class Running(Protocol):
    """An action under way, as its own tasks see it."""

    id: int
    aimed_at: float
    refused: bool

    @property
    def is_guarded(self) -> bool: ...

    def goes_on(self, actor: "Actor") -> bool: ...


class Actor:
    run: Running  # the one whose task is at work

    def __init__(self, actions: ActionTable["Actor"], index: int) -> None:
        self.actions, self.situation, self.index = actions, actions.situation, index
        self.objects, self.disposition = actions.objects, actions.objects.disposition_of(index)
        self.subject = self.situation.first_agent + index
        self.name = self.situation.names[self.subject]
        self.speed = self.situation.scenario.agents[index].speed * self.draw(self.disposition.pace)
        self.runs: list[int] = []  # the ids of the actions that it is doing
        self.seat: TakenSeat | None = None
        self.rising = False
        self.settled = False  # using something or in a line, so that it only turns its head
        self.has_left = False  # it is at its exit, or beyond
        self.thought = Thought()
        # Until when each offer is thought to be busy, or is left out of plans.
        self.busy: dict[Use, float] = {}
        self.shunned: dict[Use, float] = {}
        self.feared: dict[int, float] = {}  # subjects, and the distance to keep
        self.visited: list[Array] = []
        self.bumps = 0
        self.objects.journal.on("use", self._note_use, index)

    def _note_use(self, _agent: int, thing: int, number: int, *_: float) -> None:
        smart = self.objects.smart.get(thing)
        for offer in smart.actions[number:][:1] if smart else ():
            self.shunned[Use(thing, offer)] = self.time + offer.again_after

    @cached_property
    def random(self) -> np.random.Generator:
        return self.situation.random(self.index, "behaviour")

    @property
    def action(self) -> Action:
        return self.actions[self.run.id]

    @property
    def time(self) -> float:
        return self.situation.time

    @property
    def position(self) -> Array:
        return self.situation.bodies.position[self.index]

    @property
    def heading(self) -> float:
        return float(self.situation.bodies.heading[self.index])

    @property
    def values(self) -> Values:
        return self.objects.properties.of(self.subject)

    @property
    def held(self) -> int:
        """The thing that it carries, or -1."""
        return self.objects.props.held.get(self.index, -1)

    @property
    def has_left_off(self) -> bool:
        """Whether it has only just stopped repeating a take, so that its actions can carry on."""
        return 0 <= self.time - self.situation.repeats_until.item(self.index) < LAPSE

    def knows(self, subject: int) -> Known | None:
        return self.objects.knowledge.of(self.index, subject)

    def perceives(self, subject: int) -> bool:
        known = self.knows(subject)
        return bool(known and self.objects.knowledge.age(known) < 1.5)

    def be_sent_to(self, subject: int) -> None:
        """It is told where a subject truly is."""
        position = self.situation.position_of(subject)
        self.objects.knowledge.tell(self.index, subject, position, "was sent to")

    def draw(self, ends: Range) -> float:
        return ends[0] if ends[0] == ends[1] else self.random.uniform(min(ends), max(ends))

    def about(self, seconds: float) -> float:
        """No two people take quite as long."""
        return seconds * self.random.uniform(0.85, 1.15)

    def set_pace(self, speed: float = 0.0) -> None:
        """0 for its own."""
        self.objects.set_pace(self.index, speed or self.speed)

    def think(self, **parts: str | tuple[str, ...]) -> None:
        self.hold_thought(self.thought._replace(**parts))

    def hold_thought(self, thought: Thought) -> None:
        if thought != self.thought:
            self.thought = thought
            self.objects.journal.note(self.index, "thought", -1, *thought)

    def release_slots(self) -> None:
        """All but its seat and what is in its hand; and its place in a line."""
        kept = [(self.held, WHOLE), *([self.seat.key] if self.seat else [])]
        if self.seat and self.seat.key[1] == LOW:  # Someone who lies on a sofa has all of it.
            kept += [key for key in self.objects.slots.holders if key[0] == self.seat.key[0]]
        self.objects.slots.release_all(self.index, tuple(kept))

    # For the task at work.

    @contextmanager
    def working_on(self, run: Running) -> Iterator[None]:
        """A task may start a part of its action, whose own task is at work meanwhile."""
        outer, self.run = getattr(self, "run", run), run
        yield
        self.run = outer

    def perform(self) -> None:
        """The approach is over."""
        self.actions.perform(self.run.id)

    @property
    def until(self) -> float:
        """When the action's seconds are up, once its approach is over."""
        action = self.action
        return action.phases.perform + action.seconds

    def recalled(self, what: str) -> Entry | None:
        """For an action that is carried on: the last such entry that it made in the take."""
        if not self.has_left_off:
            return None
        entry = self.objects.journal.last.pop((self.index, what), None)
        return entry if entry and entry.time >= self.action.phases.approach else None

    def deadline(self, drawn: float) -> float:
        """A time that is left to chance. An action that is carried on keeps the one that it had."""
        if entry := self.recalled("until"):
            return entry.time + entry.details[0]
        self.objects.journal.note(self.index, "until", -1, min(drawn - self.time, FOR_GOOD))
        return drawn

    def release(self) -> None:
        """The action has had its effect, so it counts as done even if the rest is cut short."""
        if (action := self.action).state == State.PERFORMING:
            self.actions.update(action.id, phases=action.phases._replace(release=self.time))

    def fail(self, reason: str) -> bool:
        """For a task to return."""
        self.actions.update(self.run.id, reason=reason)
        return False

    def refuse(self, reason: str) -> bool:
        """As `fail`, when a partner has said no."""
        self.run.refused = True
        return self.fail(reason)

    def look(self, at: int | Array | None) -> None:
        """Keep the eyes on a subject or a point, until None or the end of the action."""
        self.actions.gazes.aim(self.index, self.run.id, at)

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
        """Make a verb's gesture as a part of the action. It plays out unless it is stopped."""
        gesture = Action(verb, (self.index,), subject, points, seconds, parameters, at=at)
        return self.actions.start_part(self.run.id, gesture, blends=True)


Actions = ActionTable[Actor]
