"""Guided agents: someone gives the orders, and the walking and the senses stay their own."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...actions.action import Action
from ...actions.situation import Control, Situation
from ...arrays import Array
from ...journeys.journeys import Status
from ...world.bodies import Posture
from ...world.stage import Inputs
from .orders import Order

_GESTURES = {"POINT_AT": "POINT", "WAVE": "WAVE", "NOD": "NOD", "SAY": "SAY"}
_REACH = 0.15  # metres


@dataclass(eq=False)
class _Guided:
    by: str
    waiting: list[Order] = field(default_factory=list)  # until it can act
    going: Order | None = None
    speed: float | None = None  # as ordered
    own_pace: float = 0.0
    given_pace: float | None = None


class Guidance:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._guided: dict[int, _Guided] = {}

    def guide_of(self, agent: int) -> str | None:
        """Who has taken it over."""
        return self._guided[agent].by if agent in self._guided else None

    def step(self, inputs: Inputs) -> None:
        for message in inputs.messages:
            if isinstance(message, Order):
                self._receive(message)
        for agent, guided in list(self._guided.items()):
            if self._situation.in_charge(agent, Control.GUIDED):
                self._act(agent, guided)

    def _receive(self, order: Order) -> None:
        situation = self._situation
        agent = situation.agents.get(order.agent)
        if agent is None:
            situation.report(f"There is no agent '{order.agent}' to guide.")
        elif fault := self.why_not(agent, order.by):
            situation.report(fault)
        elif order.verb == "HAND_BACK":
            self._hand_back(agent)
        else:
            if agent not in self._guided:
                self._take_over(agent, order.by)
            self._guided[agent].waiting.append(order)

    def why_not(self, agent: int, by: str) -> str | None:
        """What keeps `by` from guiding the agent now."""
        situation, holder = self._situation, self.guide_of(agent)
        who = f"Agent '{situation.name_of(agent)}'"
        if holder not in (None, by):
            return f"{who} is guided by '{holder}', so it does not heed '{by}'."
        if situation.is_locked(agent):
            return f"{who} is locked, so it cannot be guided. Unlock it and simulate again."
        if holder is None and situation.bodies.posture[agent] == Posture.ABSENT:
            return f"{who} is not in the scene, so it cannot be guided."
        return None

    def _take_over(self, agent: int, by: str) -> None:
        situation = self._situation
        self._guided[agent] = _Guided(by)
        situation.claim(agent, Control.GUIDED)
        situation.log(agent, "guided", by)
        if self._walks(agent) and situation.in_charge(agent, Control.GUIDED):
            situation.journeys.halt(agent)
            situation.actions.look(agent, None, rank=Control.GUIDED)

    def _hand_back(self, agent: int) -> None:
        situation = self._situation
        if (guided := self._guided.get(agent)) is None:
            return
        if situation.in_charge(agent, Control.GUIDED):
            self._act(agent, guided)
            situation.traffic.set_pace(np.array([agent]), guided.own_pace)
            if self._walks(agent):
                situation.journeys.halt(agent)
        del self._guided[agent]
        situation.actions.look(agent, None, rank=Control.GUIDED)
        situation.log(agent, "handed back", guided.by)
        situation.release(agent, Control.GUIDED)

    def _walks(self, agent: int) -> bool:
        return bool(self._situation.bodies.posture[agent] == Posture.ON_FOOT)

    def _act(self, agent: int, guided: _Guided) -> None:
        situation, move = self._situation, None
        for order in guided.waiting:
            if order.verb in ("WALK", "GO_TO"):
                move = order
            else:
                self._express(agent, order)
        guided.waiting = []
        # One that rides, or that whoever seated it is getting up, is waited for.
        if move and self._walks(agent):
            self._move(agent, guided, move)
        elif move:
            guided.waiting = [move]
        self._keep_pace(agent, guided)
        if guided.going and situation.journeys.status[agent] == Status.NO_WAY:
            x, y, z = guided.going.target or (0, 0, 0)
            situation.report(
                f"Agent '{guided.going.agent}' was sent to ({x:.1f}, {y:.1f}, {z:.1f}) m, "
                "where no ground leads."
            )
            guided.going = None

    def _keep_pace(self, agent: int, guided: _Guided) -> None:
        """Another director may set its pace meanwhile: its own again, or 0 at a closed door."""
        traffic = self._situation.traffic
        pace = float(traffic.walkers["pace"][agent])
        if pace != guided.given_pace:
            guided.own_pace = pace
        guided.given_pace = guided.speed if guided.speed and pace else guided.own_pace
        traffic.set_pace(np.array([agent]), guided.given_pace)

    def _move(self, agent: int, guided: _Guided, order: Order) -> None:
        situation, agents = self._situation, np.array([agent])
        speed = order.speed or situation.scenario.agents[agent].speed
        target = np.array(order.target or (0.0, 0.0, 0.0))
        guided.speed = order.speed
        guided.going = order if order.verb == "GO_TO" else None
        if guided.going:
            situation.journeys.send(agent, target, _REACH)
            return
        situation.journeys.halt(agent)
        if (length := np.hypot(*target[:2])) > 0:
            situation.traffic.drive(agents, target[None, :2] / length * speed)

    def _express(self, agent: int, order: Order) -> None:
        situation = self._situation
        target = None if order.target is None else np.array(order.target)
        if order.verb == "LOOK_AT":
            situation.actions.look(agent, target, order.by, Control.GUIDED)
        elif verb := _GESTURES.get(order.verb):
            aim, words = None if target is None else target[None], {"text": order.text}
            action = Action(verb, (agent,), -1, aim, by=order.by, rank=Control.GUIDED)
            if verb == "SAY":
                action = replace(action, seconds=order.seconds or 0.0, parameters=words)
            situation.actions.start(action)

    def records(self) -> dict[str, Array]:
        return {}
