"""Moving the people of a scene: its speakers, and the audience that comes along."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..actions.situation import Control
from ..arrays import Array
from ..geometry import bearing, length_of, level_distance, points_along, turn_between
from ..journeys.journeys import Status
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
    sent: bool = False
    least: float = np.inf  # metres still to go
    gained: float = 0.0  # when that last fell


class Company:
    def __init__(self, setting: Setting) -> None:
        self._situation, self._bodies = setting.situation, setting.situation.bodies
        self._journeys = setting.situation.journeys
        self.members: list[int] = []
        self._errands: dict[int, _Errand] = {}
        self._facings: dict[int, float] = {}

    def enlist(self, agents: Sequence[int], only: bool = False) -> None:
        """With `only`, the others go back to their own business."""
        situation = self._situation
        for agent in [each for each in self.members if only and each not in agents]:
            self.members.remove(agent)
            self._errands.pop(agent, None)
            self._facings.pop(agent, None)
            situation.actions.look(agent, None, "story", Control.STORY)
            situation.release(agent, Control.STORY)
        for agent in agents:
            if agent not in self.members and self._bodies.posture[agent] != Posture.ABSENT:
                self.members.append(agent)
                situation.claim(agent, Control.STORY)

    def obeys(self, agent: int) -> bool:
        situation, posture = self._situation, self._bodies.posture[agent]
        on_foot = posture in (Posture.ON_FOOT, Posture.RIDING)
        return (
            on_foot and situation.in_charge(agent, Control.STORY) and not situation.repeats(agent)
        )

    def is_replayed(self, agent: int) -> bool:
        """Whether a take moves it. One does for a step after the agent has ceased to repeat it."""
        situation = self._situation
        return situation.repeats(agent) or situation.in_charge(agent, Control.REPLAY)

    def destination(self, agent: int) -> Array:
        errand = self._errands.get(agent)
        return errand.spot if errand and self.obeys(agent) else self._bodies.position[agent]

    def ahead(self, agent: int, seconds: float = 0.0) -> Array:
        """(n, 3): points along what it will still have to walk in so many seconds, at a dawdle."""
        errand, way = self._errands.get(agent), self._journeys.planned(agent)
        if errand and not errand.sent:
            way = np.array([way[0], errand.spot])
        gone = 0.6 * seconds * self._situation.scenario.agents[agent].speed
        return points_along(way, gone + np.arange(0, length_of(way) + 0.3, 0.3))

    def send(self, agent: int, spot: Array, way: Array | None = None, delay: float = 0.0) -> None:
        time = self._situation.time
        self._errands[agent] = _Errand(spot.copy(), way, time + delay, gained=time + delay)

    def put(self, agent: int, spot: Array, towards: Array) -> None:
        """At once, as a film cuts."""
        if self.obeys(agent):
            self._journeys.halt(agent)
            self._bodies.velocity[agent] = 0
            heading, wanted = self._bodies.heading[agent], bearing(spot, towards)
            self._journeys.enter(agent, spot, heading + turn_between(heading, wanted))
            self._errands.pop(agent, None)

    def left(self, agent: int) -> float:
        """Metres still to walk."""
        errand = self._errands.get(agent)
        if not errand or not self.obeys(agent):
            return 0.0
        straight = float(np.linalg.norm(errand.spot - self._bodies.position[agent]))
        if not errand.sent:
            return straight if straight > _THERE else 0.0
        if self._journeys.status[agent] == Status.ARRIVED:
            return 0.0
        left = max(self._journeys.remaining(agent), straight)
        return 0.0 if left < _AS_GOOD and self.stalled(agent) > 1.5 else left

    def stalled(self, agent: int) -> float:
        """Seconds for which it has come no nearer; infinite if there is no way."""
        if not (errand := self._errands.get(agent)):
            return 0.0
        no_way = errand.sent and self._journeys.status[agent] == Status.NO_WAY
        return np.inf if no_way else self._situation.time - errand.gained

    def halt(self, agent: int) -> None:
        if self._errands.pop(agent, None) and self.obeys(agent):
            self._journeys.halt(agent)

    def face(self, agent: int, heading: float) -> None:
        """Once it stands."""
        if not self.obeys(agent) or self._journeys.is_going(agent):
            self._facings.pop(agent, None)
        elif agent not in self._facings or abs(turn_between(self._facings[agent], heading)) > _TURN:
            self._facings[agent] = heading
            self._situation.traffic.walkers["facing"][agent] = heading

    def is_turning(self, agent: int) -> bool:
        """Whether it has yet to come most of the way round to face as it should."""
        if agent not in self._facings:
            return self.obeys(agent)
        return abs(turn_between(float(self._bodies.heading[agent]), self._facings[agent])) > 1.0

    def step(self) -> None:
        time = self._situation.time
        for agent, errand in list(self._errands.items()):
            here = self._bodies.position[agent]
            if not self.obeys(agent):
                errand.sent, errand.way, errand.gained, errand.least = False, None, time, np.inf
            elif not errand.sent and time >= errand.starts:
                self._set_off(agent, errand)
            elif errand.sent and self._journeys.status[agent] != Status.ARRIVED:
                left = self._journeys.remaining(agent)
                if left < errand.least - 0.1 or left > errand.least + 1 or self._rides(agent):
                    errand.least, errand.gained = left, time
                if level_distance(here, errand.spot) < _AS_GOOD and not self.left(agent):
                    self.halt(agent)

    def _rides(self, agent: int) -> bool:
        return self._bodies.posture[agent] == Posture.RIDING

    def _set_off(self, agent: int, errand: _Errand) -> None:
        if np.linalg.norm(errand.spot - self._bodies.position[agent]) < _THERE:
            self.halt(agent)
            return
        errand.sent = True
        self._facings.pop(agent, None)
        if errand.way is None:
            self._journeys.send(agent, errand.spot)
        else:
            self._journeys.follow(agent, errand.way[1:])
