"""Choose the walks and turns of a scene's speakers, and of the audience that comes along."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..actions.action import Action, Control, State
from ..actions.registry import verb_named
from ..arrays import Array
from ..geometry import bearing, length_of, level_distance, points_along, turn_between
from ..world.bodies import Posture
from .setting import Setting

_THERE = 0.2  # metres from its spot within which nobody takes a step
_AS_GOOD = 1.2  # metres from a spot that will do when the rest of the way stays barred
_TURN = 0.3  # radians for which the feet move


@dataclass(eq=False)
class _Errand:
    spot: Array
    way: Array | None  # to be followed, in place of a route
    starts: float
    action: int = -1  # once it has been issued
    least: float = np.inf  # metres still to go
    gained: float = 0.0  # when that last fell


def _unmet(action: Action) -> tuple[State, ...]:
    """The author is told of a partner's refusal too."""
    return (State.FAILED, State.REFUSED)[: len(action.actors)]


class Company:
    def __init__(self, setting: Setting) -> None:
        self._situation, self._bodies = setting.situation, setting.situation.bodies
        self._journeys, self._actions = setting.situation.journeys, setting.situation.actions
        self._directions: dict[int, int] = {}  # the screenplay's last action for each one's legs
        self.members: list[int] = []
        self._errands: dict[int, _Errand] = {}
        self._facings: dict[int, float] = {}

    def enlist(self, agents: Sequence[int], only: bool = False) -> None:
        """With `only`, the others go back to their own business."""
        situation = self._situation
        for agent in [each for each in self.members if only and each not in agents]:
            self.members.remove(agent)
            self.halt(agent)
            self._facings.pop(agent, None)
            situation.actions.look(agent, None, "story", Control.STORY)
            situation.release(agent, Control.STORY)
        for agent in agents:
            if agent not in self.members and self._bodies.posture[agent] != Posture.ABSENT:
                self.members.append(agent)
                situation.claim(agent, Control.STORY)
                if self.obeys(agent):
                    self._start(agent, "WAIT")

    def _start(
        self, agent: int, verb: str, points: Array | None = None, **parameters: float
    ) -> int:
        action = Action(verb, (agent,), -1, points, 0.0, parameters, by="story", rank=Control.STORY)
        return self._actions.start(action)

    def direct(self, action: Action) -> None:
        """Start a direction that takes the legs. Its actors are left alone until it is over."""
        number = self._actions.start(action)
        for agent in self._actions[number].actors:
            self._errands.pop(agent, None)
            self._facings.pop(agent, None)
            self._directions[agent] = number

    def is_directed(self, agent: int) -> bool:
        return agent in self._directions

    @property
    def is_acting(self) -> bool:
        return bool(self._directions)

    def obeys(self, agent: int) -> bool:
        situation, posture = self._situation, self._bodies.posture[agent]
        is_free = posture != Posture.ABSENT and not self.is_directed(agent)
        return (
            is_free and situation.in_charge(agent, Control.STORY) and not situation.repeats(agent)
        )

    def is_seated(self, agent: int) -> bool:
        return bool(self._bodies.posture[agent] == Posture.SEATED)

    def _state(self, errand: _Errand) -> State:
        return self._actions.status(errand.action) if errand.action >= 0 else State.WAITING

    def destination(self, agent: int) -> Array:
        errand = self._errands.get(agent)
        return errand.spot if errand and self.obeys(agent) else self._bodies.position[agent]

    def ahead(self, agent: int, seconds: float = 0.0) -> Array:
        """(n, 3): points along what it will still have to walk in so many seconds, at a dawdle."""
        errand, way = self._errands.get(agent), self._journeys.planned(agent)
        if errand and self._state(errand) == State.WAITING:
            way = np.array([way[0], errand.spot])
        gone = 0.6 * seconds * self._situation.scenario.agents[agent].speed
        return points_along(way, gone + np.arange(0, length_of(way) + 0.3, 0.3))

    def send(self, agent: int, spot: Array, way: Array | None = None, delay: float = 0.0) -> None:
        """It goes on with its last errand meanwhile."""
        time = self._situation.time
        self._errands[agent] = _Errand(spot.copy(), way, time + delay, gained=time + delay)

    def put(self, agent: int, spot: Array, towards: Array) -> None:
        """At once, as a film cuts."""
        if self.obeys(agent):
            self._start(agent, "CUT_TO", spot[None].copy(), facing=bearing(spot, towards))
            self._errands.pop(agent, None)

    def left(self, agent: int) -> float:
        """Metres still to walk."""
        errand = self._errands.get(agent)
        if not errand or not self.obeys(agent):
            return 0.0
        straight = float(np.linalg.norm(errand.spot - self._bodies.position[agent]))
        if self._state(errand) == State.WAITING:
            return straight if straight > _THERE else 0.0
        if self._state(errand) == State.DONE:
            return 0.0
        left = max(self._journeys.remaining(agent), straight)
        return 0.0 if left < _AS_GOOD and self.stalled(agent) > 1.5 else left

    def stalled(self, agent: int) -> float:
        """Seconds for which it has come no nearer; infinite if there is no way."""
        if not (errand := self._errands.get(agent)):
            return 0.0
        no_way = self._state(errand) == State.FAILED
        return np.inf if no_way else self._situation.time - errand.gained

    def halt(self, agent: int) -> None:
        legs = int(self._actions.legs[agent])
        if self._errands.pop(agent, None) and self.obeys(agent) and legs >= 0:
            self._actions.stop(legs)

    def face(self, agent: int, heading: float) -> None:
        """Once it stands."""
        if not self.obeys(agent) or self.is_seated(agent) or self._is_walking(agent):
            self._facings.pop(agent, None)
        elif agent not in self._facings or abs(turn_between(self._facings[agent], heading)) > _TURN:
            self._facings[agent] = heading
            self._start(agent, "TURN", facing=heading)

    def _is_walking(self, agent: int) -> bool:
        legs = int(self._actions.legs[agent])
        return legs >= 0 and self._actions[legs].verb != "TURN"

    def is_turning(self, agent: int) -> bool:
        """Whether it has yet to come most of the way round to face as it should."""
        if agent not in self._facings:
            return self.obeys(agent) and not self.is_seated(agent)
        return abs(turn_between(float(self._bodies.heading[agent]), self._facings[agent])) > 1.0

    def step(self) -> None:
        time = self._situation.time
        for agent, number in list(self._directions.items()):
            if (action := self._actions[number]).state.is_over:
                del self._directions[agent]
                if agent == action.agent and action.state in _unmet(action):
                    self._situation.report(
                        f"Agent '{self._situation.name_of(agent)}' could not follow the direction "
                        f"{verb_named(action.verb).label}. {action.reason}".strip()
                    )
        for agent, errand in list(self._errands.items()):
            here, state = self._bodies.position[agent], self._state(errand)
            if not self.obeys(agent) or state in (State.INTERRUPTED, State.REFUSED):
                errand.action, errand.way, errand.gained, errand.least = -1, None, time, np.inf
            elif errand.action < 0 and time >= errand.starts:
                self._set_off(agent, errand)
            elif state not in (State.WAITING, State.DONE):
                left = self._journeys.remaining(agent)
                if left < errand.least - 0.1 or left > errand.least + 1 or not self._afoot(agent):
                    errand.least, errand.gained = left, time
                if level_distance(here, errand.spot) < _AS_GOOD and not self.left(agent):
                    self.halt(agent)

    def _afoot(self, agent: int) -> bool:
        return bool(self._bodies.posture[agent] == Posture.ON_FOOT)

    def _set_off(self, agent: int, errand: _Errand) -> None:
        if np.linalg.norm(errand.spot - self._bodies.position[agent]) < _THERE:
            self.halt(agent)
            return
        self._facings.pop(agent, None)
        if errand.way is None:
            errand.action = self._start(agent, "GO_TO", errand.spot[None], distance=0.05)
        else:
            errand.action = self._start(agent, "FOLLOW_CURVE", errand.way[1:])
