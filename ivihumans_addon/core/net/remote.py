"""The decider for agents that clients guide, and for avatars."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..actions.action import Action, BodyPart, Control, State
from ..actions.registry import verb_named
from ..actions.situation import Director, Situation
from ..arrays import Array
from ..behaviour.directing.guidance import Guidance
from ..behaviour.remote_messages import Handover, Task
from ..world.stage import Inputs
from .forms import Message
from .protocol import Refusal
from .tasks import TaskReader, named_record

_BETWEEN_GESTURES = 0.5  # seconds
_MOST_PENDING = 64  # tasks of one client
_AT_ONCE = ("say", "gesture", "drop")  # these tasks are done as soon as they are begun


class Outcome(NamedTuple):
    task: Task
    outcome: str
    reason: str = ""
    action: Message | None = None


@dataclass(eq=False)
class _Driven:
    by: str
    pending: dict[int, Task] = field(default_factory=dict[int, Task])  # by their actions' ids
    watching: tuple[int, bool] | None = None  # a subject, and whether it need not be perceived
    still_at: float = -np.inf


class Remote:
    def __init__(self, situation: Situation, avatars: Collection[int]) -> None:
        """Avatars stay out of the scene until they are taken."""
        self._situation, self.avatars = situation, sorted(avatars)
        self.outcomes: list[Outcome] = []  # for the host to take away
        self._driven: dict[int, _Driven] = {}
        self._actions, self._reader = situation.actions, TaskReader(situation)
        self._entries = {agent: situation.bodies.position[agent].copy() for agent in avatars}
        for agent in self.avatars:
            if not situation.repeats(agent):
                situation.journeys.remove(agent)

    def meet(self, directors: Sequence[Director]) -> None:
        """Before any client's message: the director that knows who guides whom."""
        self._guidance = next(each for each in directors if isinstance(each, Guidance))

    def why_not(self, agent: int, by: str, guides: bool) -> str | None:
        """What keeps a client from an agent, apart from other clients."""
        situation = self._situation
        who = f"Agent '{situation.name_of(agent)}'"
        if situation.repeats(agent):
            return f"{who} is locked, and repeats an earlier take."
        if not situation.bodies.present[agent]:
            return None if agent in self._entries else f"{who} is not in the scene."
        return self._guidance.why_not(agent, by) if guides and agent not in self._driven else None

    def is_busy(self, agent: int) -> bool:
        pending = self._driven[agent].pending if agent in self._driven else ()
        return any(verb_named(self._actions[each].verb).moves for each in pending)

    def step(self, inputs: Inputs) -> None:
        for message in inputs.messages:
            if isinstance(message, Handover):
                self._hand_over(message)
            elif isinstance(message, Task):
                try:
                    self._begin(message)
                except Refusal as refusal:
                    self.outcomes.append(Outcome(message, "refused", str(refusal)))
        for agent, driven in self._driven.items():
            self._note_outcomes(agent, driven)
            if driven.watching and (at := self._reader.where(agent, *driven.watching)) is not None:
                self._actions.look(agent, at, driven.by, Control.GUIDED)

    def _hand_over(self, handover: Handover) -> None:
        situation, agent = self._situation, handover.agent
        if agent in self._entries and not situation.bodies.present[agent]:
            heading = situation.scenario.agents[agent].heading
            situation.journeys.enter(agent, self._entries[agent], heading)
            situation.log(agent, "joined", handover.by)
        if "tasks" not in handover.parts:
            return
        if handover.control == "autonomous":
            self._hand_back(agent)
        elif agent not in self._driven and not self._guidance.why_not(agent, handover.by):
            self._driven[agent] = _Driven(handover.by)
            self._guidance.take_over(agent, handover.by)

    def _hand_back(self, agent: int) -> None:
        if driven := self._driven.pop(agent, None):
            for action in reversed(driven.pending):
                self._actions.stop(action)
            self._note_outcomes(agent, driven)
            self._guidance.hand_back(agent)

    def _begin(self, task: Task) -> None:
        driven, request = self._driven.get(task.agent), task.request
        if not driven or not self._situation.in_charge(task.agent, Control.GUIDED):
            raise Refusal("Someone else is guiding the agent.")
        if request["type"] == "look":
            self._look(task, driven)
        elif request["type"] == "answer":
            if all(each.id != request["action"] for each in self._actions.offers_to(task.agent)):
                raise Refusal("It has no such offer.")
            self._actions.answer(request["action"], task.agent, request["accepts"])
        elif request["type"] != "signal":
            self._act(task, driven)
            return
        self.outcomes.append(Outcome(task, "done"))

    def _look(self, task: Task, driven: _Driven) -> None:
        at, named = task.request["at"], isinstance(task.request["at"], str)
        point = self._reader.place(task, at) if named else at and np.array(at, np.float64)
        driven.watching = (self._reader.subjects[at], task.sees_all) if named else None
        self._actions.look(task.agent, point, driven.by, Control.GUIDED)

    def _act(self, task: Task, driven: _Driven) -> None:
        action, wanted = self._reader.action(task), task.request.get("after")
        earlier = (n for n, each in driven.pending.items() if each.request["id"] == wanted)
        after, verb = -1 if wanted is None else next(earlier, -1), verb_named(action.verb)
        if len(driven.pending) >= _MOST_PENDING:
            raise Refusal(f"{_MOST_PENDING} of its tasks are under way or waiting.")
        if after < 0:
            self._require_ready(action, driven)
        if verb.usage or BodyPart.EYES in verb.parts:
            driven.watching = None
            self._actions.look(task.agent, None, driven.by, Control.GUIDED)
        if task.request["type"] == "drop" and (errand := int(self._actions.legs[task.agent])) >= 0:
            self._actions.stop(errand)
        driven.pending[self._actions.start(replace(action, after=after))] = task

    def _require_ready(self, action: Action, driven: _Driven) -> None:
        time, verb = self._situation.time, verb_named(action.verb)
        if action.verb == "DROP" and self._actions.actor(action.agent).held < 0:
            raise Refusal("It carries nothing.")
        if BodyPart.VOICE in verb.parts:
            if any(BodyPart.VOICE in (e.parts or ()) for e in self._actions.of(action.agent)):
                raise Refusal("It is still speaking.")
        elif not (verb.moves or verb.task):
            if time < driven.still_at:
                raise Refusal("It has only just begun a gesture.")
            driven.still_at = time + _BETWEEN_GESTURES

    def _note_outcomes(self, agent: int, driven: _Driven) -> None:
        for number, task in list(driven.pending.items()):
            if not self._situation.bodies.posture[agent]:
                self._actions.stop(number)
            action, kind = self._actions[number], task.request["type"]
            sets_off = kind == "walk" and action.verb == "WALK"
            is_begun = action.state == State.PERFORMING and (sets_off or kind in _AT_ONCE)
            if is_begun or action.state.is_over:
                del driven.pending[number]
                outcome = "done" if is_begun else action.state.name.lower()
                record = named_record(self._situation, action) if kind == "act" else None
                reason = "" if outcome == "interrupted" else action.reason
                self.outcomes.append(Outcome(task, outcome, reason, record))

    def records(self) -> dict[str, Array]:
        return {}
