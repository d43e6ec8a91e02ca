"""The director of the agents that clients guide, and of avatars."""

from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..actions.action import Action, State
from ..actions.situation import Control, Director, Situation
from ..actions.tasks.walking import WAIST
from ..arrays import Array
from ..behaviour.directing.guidance import Guidance
from ..behaviour.directing.orders import Order
from ..behaviour.remote_messages import Handover, Task
from ..journeys.journeys import Status
from ..navigation.locating import on_ground
from ..world.bodies import Posture
from ..world.smart import plain
from ..world.stage import Inputs
from .forms import Message
from .protocol import Refusal
from .requests import GESTURES

_ARMS_LENGTH = 0.6  # metres short of what it walks to by name
_BETWEEN_GESTURES = 0.5  # seconds

# It yields at the end of each step, and raises `Refusal` if it fails.
Errand = Generator[None, None, None]


class Outcome(NamedTuple):
    task: Task
    outcome: str
    reason: str = ""


@dataclass(eq=False)
class _Driven:
    by: str
    task: Task | None = None
    errand: Errand | None = None
    watching: tuple[int, bool] | None = None  # a subject, and whether it need not be perceived
    quiet_at: float = -np.inf
    still_at: float = -np.inf


class Remote:
    def __init__(self, situation: Situation, avatars: Collection[int]) -> None:
        """Avatars stay out of the scene until they are taken."""
        self._situation, self.avatars = situation, sorted(avatars)
        self.outcomes: list[Outcome] = []  # for the host to take away
        self._driven: dict[int, _Driven] = {}
        self._subjects: dict[str, int] = {}
        self._entries = {agent: situation.bodies.position[agent].copy() for agent in avatars}
        for agent in self.avatars:
            if not situation.repeats(agent):
                situation.journeys.remove(agent)

    def meet(self, directors: Sequence[Director]) -> None:
        """Before any client's message: the directors through which tasks are done."""
        self._guidance = next(each for each in directors if isinstance(each, Guidance))
        self._subjects = {name: subject for subject, name in enumerate(self._situation.names)}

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
        return agent in self._driven and self._driven[agent].errand is not None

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
            self._go_on(agent, driven)
            if driven.watching and (seen := self._where(agent, *driven.watching)) is not None:
                self._situation.actions.look(agent, seen, driven.by, Control.GUIDED)

    def _order(self, agent: int, verb: str, target: Array | None = None, **more: object) -> None:
        name, by = self._situation.name_of(agent), self._driven[agent].by
        point = None if target is None else target.tolist()
        order = Order.from_data({"agent": name, "verb": verb, "target": point, "by": by, **more})
        self._guidance.step(Inputs(messages=(order,)))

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
            self._order(agent, "TAKE_OVER")

    def _hand_back(self, agent: int) -> None:
        if agent not in self._driven:
            return
        self._interrupt(self._driven[agent])
        self._order(agent, "HAND_BACK")
        if self._situation.actions.actor(agent).seat:
            self._situation.actions.start(Action("STAND_UP", (agent,)))
        del self._driven[agent]

    def _begin(self, task: Task) -> None:
        situation, agent, request = self._situation, task.agent, task.request
        driven = self._driven.get(agent)
        if not driven or not situation.in_charge(agent, Control.GUIDED):
            raise Refusal("Someone else is guiding the agent.")
        match request["type"]:
            case "walk" | "stop" | "use":
                errand = self._use(task) if request["type"] == "use" else self._walk(task)
                self._interrupt(driven)
                driven.task, driven.errand = task, errand
                return
            case "look":
                point = self._point(task, request["at"])
                named = isinstance(request["at"], str)
                driven.watching = (self._subjects[request["at"]], task.sees_all) if named else None
                situation.actions.look(agent, point, driven.by, Control.GUIDED)
            case "say":
                if situation.time < driven.quiet_at:
                    raise Refusal("It is still speaking.")
                self._order(agent, "SAY", text=" ".join(request["text"].split()))
                driven.quiet_at = situation.actions.of(agent)[-1].phases.end
            case "gesture":
                self._gesture(task, driven)
            case "drop":
                if situation.actions.actor(agent).held < 0:
                    raise Refusal("It carries nothing.")
                self._interrupt(driven)
                self._start(Action("DROP", (agent,)))
        self.outcomes.append(Outcome(task, "done"))

    def _gesture(self, task: Task, driven: _Driven) -> None:
        name, point = task.request["name"], self._point(task, task.request["at"])
        if name == "point" and point is None:
            raise Refusal("Pointing needs something to point at.")
        if self._situation.time < driven.still_at:
            raise Refusal("It has only just begun a gesture.")
        driven.still_at = self._situation.time + _BETWEEN_GESTURES
        self._order(task.agent, GESTURES[name], point)

    def _where(self, agent: int, subject: int, sees_all: bool) -> Array | None:
        """As far as the agent knows. One whose senses are off knows everything."""
        situation = self._situation
        if sees_all or situation.minds.roster.mind_of[agent] < 0:
            position = situation.position_of(subject)
            return None if np.isnan(position[0]) else position.copy()
        known = situation.actions.objects.knowledge.of(agent, subject)
        return known.position if known else None

    def _point(self, task: Task, place: str | Sequence[float] | None) -> Array | None:
        if not isinstance(place, str):
            return None if place is None else np.array(place, np.float64)
        # One answer for what is not there and what is not perceived, or a mind could ask its way.
        subject = self._subjects.get(place)
        if subject is None or (point := self._where(task.agent, subject, task.sees_all)) is None:
            raise Refusal(f"It knows of no '{place}'.")
        return point

    def _interrupt(self, driven: _Driven) -> None:
        if driven.errand:
            driven.errand.close()
            self._finish(driven, "interrupted")

    def _finish(self, driven: _Driven, outcome: str, reason: str = "") -> None:
        assert driven.task
        self.outcomes.append(Outcome(driven.task, outcome, reason))
        driven.task = driven.errand = None

    def _go_on(self, agent: int, driven: _Driven) -> None:
        if not self._situation.bodies.posture[agent]:
            self._interrupt(driven)
        try:
            if driven.errand:
                next(driven.errand)
        except StopIteration:
            self._finish(driven, "done")
        except Refusal as failure:
            self._finish(driven, "failed", str(failure))

    def _walk(self, task: Task) -> Errand:
        request = task.request
        goal = self._point(task, request.get("to"))
        if goal is not None and isinstance(request["to"], str):
            goal = self._beside(task.agent, self._subjects[request["to"]], goal)
        return self._walking(task.agent, request, goal)

    def _beside(self, agent: int, subject: int, believed: Array) -> Array:
        situation = self._situation
        is_thing = subject < situation.first_agent
        gap = _ARMS_LENGTH + (situation.minds.subjects.size[subject] / 2 if is_thing else 0.3)
        back = (situation.bodies.position[agent] - believed) * (1, 1, 0)
        point = believed + back * min(gap / (np.linalg.norm(back) + 1e-9), 1.0) - WAIST
        surface = situation.obstacles.router(agent).surface
        (region,), (spot,) = on_ground(surface, point[None], gap + 1.0, 1.6)
        if region < 0:
            raise Refusal("No ground is near it.")
        return spot

    def _walking(self, agent: int, request: Message, goal: Array | None) -> Errand:
        situation = self._situation
        yield from self._get_free(agent)
        if request["type"] == "stop" and situation.bodies.posture[agent] == Posture.SEATED:
            return
        if situation.actions.actor(agent).seat:
            yield from self._do(Action("STAND_UP", (agent,)))
        if goal is None:
            way = np.array([*request["direction"][:2], 0.0]) if request.get("direction") else None
            self._order(agent, "WALK", way, speed=request.get("speed"))
            return
        self._order(agent, "GO_TO", goal, speed=request["speed"])
        journeys = situation.journeys
        while situation.bodies.posture[agent] != Posture.ON_FOOT or journeys.is_going(agent):
            yield
        if journeys.status[agent] != Status.ARRIVED:
            raise Refusal("No ground leads there.")

    def _get_free(self, agent: int) -> Errand:
        """It may still be getting off a seat, and a ride must end."""
        actions, posture = self._situation.actions, self._situation.bodies.posture
        while actions.legs[agent] >= 0 or posture[agent] == Posture.RIDING:
            yield

    def _use(self, task: Task) -> Errand:
        name, offer = task.request["object"], task.request["action"] or ""
        point, thing = self._point(task, name), self._subjects[name]
        smart = self._situation.actions.objects.smart.get(thing)
        if point is None or smart is None or not smart.actions:
            raise Refusal(f"'{name}' offers no action.")
        if offer and all(plain(each.name) != plain(offer) for each in smart.actions):
            raise Refusal(f"'{name}' offers no action '{offer}'.")
        how = {"name": offer, "directed": task.sees_all}
        use = Action("USE", (task.agent,), thing, None, task.request["seconds"] or 0.0, how)
        return self._using(use, name)

    def _using(self, use: Action, name: str) -> Errand:
        yield from self._get_free(use.agent)
        if not self._situation.actions.actor(use.agent).seat:
            self._order(use.agent, "WALK")
        self._driven[use.agent].watching = None
        self._situation.actions.look(use.agent, None, rank=Control.GUIDED)
        if not (yield from self._do(use)):
            raise Refusal(f"It found no way to use '{name}'.")

    def _start(self, action: Action) -> int:
        by = self._driven[action.agent].by
        return self._situation.actions.start(replace(action, by=by, rank=Control.GUIDED))

    def _do(self, action: Action) -> Generator[None, None, bool]:
        actions, number = self._situation.actions, self._start(action)
        try:
            while not actions.status(number).is_over:
                yield
        finally:
            actions.stop(number)
        return actions.status(number) == State.DONE

    def records(self) -> dict[str, Array]:
        return {}
