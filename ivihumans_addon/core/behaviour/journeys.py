"""Each agent's progress along its route of key locations, or on a director's errand."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from math import inf

import numpy as np

from ..arrays import Array
from ..navigation.following import clear_length
from ..navigation.queries import locate
from ..navigation.routes import Router
from ..navigation.surface import Standing
from ..navigation.traffic import Traffic
from ..navigation.walkers import CARRIED, DONE, ESCAPING, GONE, LOST, NEARING, STANDING, WALKING
from ..world.bodies import Posture
from ..world.events import Event
from ..world.scenario import Scenario
from .obstacles import Obstacles
from .places import Place
from .rides import Ride, Rides

_APPROACH = 2.5  # metres short of a key location at which a place to stand is chosen
_WAITING_ROOM = 0.7  # metres kept from an obstacle that is waited for
_RETHINK = 0.5  # seconds between two plans, at least


class Status(IntEnum):
    """How the last errand stands."""

    IDLE = 0
    UNDER_WAY = 1
    ARRIVED = 2
    HELD_UP = 3  # by something that moves; it goes on by itself when that has gone
    NO_WAY = 4


@dataclass(frozen=True, eq=False)
class _Errand:
    goal: Array
    reach: float
    stops: bool
    facing: float | None


class _Doing(Enum):
    RESTING = auto()  # before setting off, at a key location, or for good
    GOING = auto()
    EXPLORING = auto()  # a bounded search gave up, and its route ends at a wall
    HELD_UP = auto()  # going up to an obstacle, or waiting at it
    RIDING = auto()


@dataclass(eq=False)
class _Journey:
    stop: int = -1  # index into the agent's route
    doing: _Doing = _Doing.RESTING
    spot: Array | None = None  # claimed at the key location
    ride: Ride | None = None  # at the end of the trail
    onward: list[Array] = field(default_factory=list)  # the legs after that, for display
    attempts: int = 0
    diverted: bool = False
    planned_at: float = -inf
    errand: _Errand | None = None


class Journeys:
    def __init__(
        self,
        scenario: Scenario,
        traffic: Traffic,
        obstacles: Obstacles,
        places: dict[int, Place],
        time: float,
    ) -> None:
        self._agents, self._links = scenario.agents, scenario.links
        self._traffic, self._obstacles, self._places = traffic, obstacles, places
        self._bodies, self._walkers = traffic.bodies, traffic.walkers
        self._rides = Rides(scenario.links, traffic.bodies)
        self._journeys = [_Journey() for _ in scenario.agents]
        # When each agent next sets off, or plans again.
        self.due = np.array([each.delay if each.route else inf for each in self._agents], float)
        self.due += time
        self.status = np.zeros(len(self._agents), np.uint8)
        self._time = time
        self._events: list[Event] = []
        # For those taken off their routes: the stop, and when they were to set off from it.
        self._shelved: dict[int, tuple[int, float | None]] = {}

    def interrupt(self, agent: int) -> None:
        """Take the agent off its route. It stands until it is sent somewhere."""
        journey = self._journeys[agent]
        resting = journey.doing == _Doing.RESTING
        self._shelved[agent] = (journey.stop, float(self.due[agent]) if resting else None)
        if journey.stop >= 0:
            self._place(agent).release(agent)
        journey.stop = -1
        self.halt(agent)

    def resume(self, agent: int) -> None:
        self.halt(agent)
        journey, (stop, due) = self._journeys[agent], self._shelved.pop(agent)
        journey.stop = stop
        if journey.doing == _Doing.RIDING:
            return
        if due is None or (due == inf and stop >= 0):
            journey.doing, self.due[agent] = _Doing.GOING, self._time
        else:
            self.due[agent] = due

    def halt(self, agent: int, facing: float | None = None) -> None:
        """End its errand. An interrupted agent then stands where it is."""
        journey = self._journeys[agent]
        journey.errand, journey.spot, journey.onward = None, None, []
        self.status[agent], self.due[agent] = Status.IDLE, inf
        if journey.doing != _Doing.RIDING:
            journey.doing, journey.ride = _Doing.RESTING, None
        if self._walkers["mode"][agent] in (STANDING, WALKING):
            coasting = np.append(0.15 * self._bodies.velocity[agent], 0)
            self._traffic.stand(agent, self._bodies.position[agent] + coasting, facing)

    def send(
        self,
        agent: int,
        goal: Array,
        reach: float = 0.05,
        facing: float | None = None,
        stops: bool = True,
    ) -> None:
        """Walk an interrupted agent to within `reach` of a point. `status` tells how it goes.

        Unless it `stops`, it arrives at full pace, ready for the next errand.
        """
        self._begin(agent, _Errand(goal, reach, stops, facing))
        if self._walkers["mode"][agent] in (STANDING, WALKING):
            self._plan(agent)
        elif self._journeys[agent].doing != _Doing.RIDING:
            self.due[agent] = self._time

    def follow(self, agent: int, points: Array, facing: float | None = None) -> None:
        """Walk an interrupted agent from where it is through (n, 3) points on the ground."""
        if self._walkers["mode"][agent] not in (STANDING, WALKING):
            self.send(agent, points[-1], facing=facing)
            return
        self._begin(agent, _Errand(points[-1], 0.05, True, facing))
        self._walkers["near"][agent], self._walkers["reach"][agent] = 0, 0.05
        self._traffic.trails.assign(agent, np.vstack([self._bodies.position[agent], points]), True)

    def _begin(self, agent: int, errand: _Errand) -> None:
        self.status[agent], self.due[agent] = Status.UNDER_WAY, inf
        if self._journeys[agent].doing == _Doing.RIDING:
            self._journeys[agent].errand = errand
        else:
            self._journeys[agent] = _Journey(doing=_Doing.GOING, errand=errand)

    def lift(self, agent: int) -> None:
        """From now on the caller places this interrupted agent's body, and nobody avoids it."""
        self.halt(agent)
        self._walkers["mode"][agent], self._bodies.velocity[agent] = CARRIED, 0

    def put_back(self, agent: int) -> None:
        """Stand it on the ground where its body is."""
        self._bodies.posture[agent] = Posture.ON_FOOT
        self._traffic.stand(agent)
        self._traffic.find_footing(np.array([agent]), self._obstacles.open.surface)

    def remove(self, agent: int) -> None:
        """Make it absent."""
        self._walkers["mode"][agent], self._bodies.posture[agent] = GONE, Posture.ABSENT
        self._bodies.velocity[agent] = 0

    def enter(self, agent: int, position: Array, heading: float) -> None:
        """Bring an absent agent in."""
        self._bodies.position[agent], self._bodies.heading[agent] = position, heading
        self.put_back(agent)

    def planned(self, agent: int) -> Array:
        """(n, 3): the way that the agent means to go, from where it is."""
        ahead = self._traffic.trails.ahead(agent)[1:, :3]
        onward = self._journeys[agent].onward if len(ahead) else []
        return np.concatenate([self._bodies.position[agent][None], ahead, *onward])

    def step(self, time: float) -> list[Event]:
        """Act on what the last move led to."""
        self._time, self._events = time, []
        for agent in self._rides.carry(time):
            self._alight(agent)
        for agent in np.flatnonzero(self._walkers["signal"]).tolist():
            self._heed(agent, int(self._walkers["signal"][agent]))
        for agent in np.flatnonzero(self.due <= time + 1e-9).tolist():
            if self._walkers["mode"][agent] in (STANDING, WALKING):
                self.due[agent] = inf
                resting = self._journeys[agent].doing == _Doing.RESTING
                (self._set_off if resting else self._plan)(agent)
        return self._events

    def reconsider(self, agents: Array) -> None:
        """These have news of an obstacle: plan again where it may matter."""
        for agent in agents.tolist():
            journey = self._journeys[agent]
            if journey.doing in (_Doing.RESTING, _Doing.RIDING) or self.due[agent] < inf:
                continue
            if journey.doing != _Doing.HELD_UP and not journey.diverted:
                ahead = self.planned(agent)[: len(self._traffic.trails.ahead(agent))]
                if not len(ahead) or clear_length(self._traffic.surface, ahead) == inf:
                    continue
                journey.diverted = True
            self._plan_soon(agent)

    def _plan_soon(self, agent: int) -> None:
        self.due[agent] = max(self._time, self._journeys[agent].planned_at + _RETHINK)

    def _place(self, agent: int) -> Place:
        return self._places[self._agents[agent].route[self._journeys[agent].stop]]

    def _record(self, agent: int, kind: str, subject: str) -> None:
        self._events.append(Event(self._time, self._agents[agent].name, kind, subject))

    def _goes_on(self, agent: int) -> bool:
        route, loop = self._agents[agent].route, self._agents[agent].loop
        return self._journeys[agent].stop + 1 < len(route) or (loop and len(set(route)) > 1)

    def _stands_there(self, agent: int) -> bool:
        location = self._place(agent).location
        lingers = location.duration > 0 or location.facing is not None or not self._goes_on(agent)
        return lingers and not location.exit

    def _set_off(self, agent: int) -> None:
        journey = self._journeys[agent]
        if journey.stop >= 0:
            self._place(agent).release(agent)
        self._journeys[agent] = _Journey((journey.stop + 1) % len(self._agents[agent].route))
        self._plan(agent)

    def _plan(self, agent: int) -> None:
        journey, here = self._journeys[agent], self._bodies.position[agent]
        errand = journey.errand
        journey.planned_at, journey.ride, journey.onward = self._time, None, []
        if errand:
            goal, radius = errand.goal, errand.reach
        else:
            place = self._place(agent)
            goal = place.entry(here) if journey.spot is None else journey.spot
            radius = place.location.radius
        router = self._obstacles.router(agent)
        ends = router.ends(here, goal, max(radius - router.surface.radius, 0.15))
        route = None if ends is None else router.route(ends, journey.attempts)
        if route is None:
            self._wait(agent, router, goal)
            return
        leg, walker = route.legs[0], self._walkers[agent]
        journey.doing = _Doing.GOING if route.complete else _Doing.EXPLORING
        journey.onward = [later.points for later in route.legs[1:]]
        walker["near"], walker["reach"], stops = 0, 0.05, True
        if leg.ride >= 0:
            journey.ride = Ride.of(router.surface.rides[leg.ride])
            stops = self._links[journey.ride.link].lift
            walker["reach"] = 0.7 if stops else 0.3
        elif not route.complete:
            walker["reach"] = 0.3
        elif errand:
            walker["reach"], stops = errand.reach, errand.stops
        elif not self._stands_there(agent):
            walker["reach"], stops = max(0.95 * radius, 0.05), False
        elif journey.spot is None:
            walker["near"] = _APPROACH + self._place(agent).crowd_radius
        if errand:
            self.status[agent] = Status.UNDER_WAY
        self._traffic.trails.assign(agent, leg.points, stops)

    def _wait(self, agent: int, believed: Router, goal: Array) -> None:
        """There is no way round: go up to what is in the way, and wait for it to move."""
        journey, here = self._journeys[agent], self._bodies.position[agent]
        if journey.errand:
            self.status[agent] = Status.HELD_UP
        elif journey.doing != _Doing.HELD_UP:
            self._record(agent, "blocked", self._place(agent).location.name)
        journey.doing, router = _Doing.HELD_UP, self._obstacles.open
        ends = router.ends(here, goal)
        route = None if ends is None else router.shortest(ends)
        if route is None:
            self._traffic.stand(agent)
            if journey.errand:
                self.halt(agent)
                self.status[agent] = Status.NO_WAY
            return
        leg = route.legs[0]
        points = np.ascontiguousarray(leg.points)
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))])
        length = min(clear_length(believed.surface, points), along[-1]) - _WAITING_ROOM
        if length < 0.3:
            towards = [np.interp(_WAITING_ROOM + 0.3, along, axis) for axis in points.T[:2]] - here[
                :2
            ]
            self._traffic.stand(agent, None, float(np.arctan2(towards[1], towards[0])))
            return
        end = [np.interp(length, along, axis) for axis in points.T]
        self._walkers["near"][agent], self._walkers["reach"][agent] = 0, 0.1
        self._traffic.trails.assign(agent, np.vstack([points[along < length], end]), True)

    def _heed(self, agent: int, signal: int) -> None:
        journey, walker = self._journeys[agent], self._walkers[agent]
        if walker["mode"] == ESCAPING:
            self._traffic.stand(agent)
            self._traffic.find_footing(np.array([agent]), self._obstacles.open.surface)
            if journey.doing != _Doing.RESTING:
                self._plan_soon(agent)
        elif walker["mode"] != WALKING:
            return
        elif signal == LOST:
            self._plan_soon(agent)
        elif signal == NEARING:
            journey.spot = self._place(agent).claim(agent, self._bodies.position[agent])
            walker["near"] = 0
            if np.abs(self._traffic.trails.ahead(agent)[-1, :3] - journey.spot).max() > 0.01:
                self._plan(agent)
        elif signal == DONE:
            self._finish_trail(agent)

    def _finish_trail(self, agent: int) -> None:
        journey = self._journeys[agent]
        if journey.ride is not None:
            self._board(agent, journey.ride)
        elif journey.doing == _Doing.GOING:
            self._arrive(agent)
        else:
            self._traffic.stand(agent)
            if journey.doing == _Doing.EXPLORING:
                journey.attempts += 1
                self.due[agent] = self._time + _RETHINK

    def _board(self, agent: int, ride: Ride) -> None:
        if self._rides.board(agent, ride, self._time):
            self._journeys[agent].doing, self.due[agent] = _Doing.RIDING, inf
            self._walkers["mode"][agent], self._bodies.posture[agent] = CARRIED, Posture.RIDING
            self._record(agent, "boarded", self._links[ride.link].name)

    def _alight(self, agent: int) -> None:
        position, ground = self._bodies.position, self._obstacles.open.surface
        position[agent] = locate(ground, position[agent][None], 1.0, 0.6, int(Standing.KEPT))[1]
        self.put_back(agent)
        journey = self._journeys[agent]
        bound = journey.errand is not None or journey.stop >= 0
        journey.doing = _Doing.GOING if bound else _Doing.RESTING
        self.due[agent] = self._time if bound else inf

    def _arrive(self, agent: int) -> None:
        journey = self._journeys[agent]
        if errand := journey.errand:
            self.halt(agent, errand.facing)
            self.status[agent] = Status.ARRIVED
            return
        place = self._place(agent)
        location, journey.doing, self.due[agent] = place.location, _Doing.RESTING, inf
        self._record(agent, "arrived", location.name)
        if location.exit:
            self._record(agent, "left", location.name)
            self.remove(agent)
            return
        if self._stands_there(agent):
            if journey.spot is None:
                place.claim(agent, self._bodies.position[agent])
            self._traffic.stand(agent, None, location.facing)
        if self._goes_on(agent):
            self.due[agent] = self._time + location.duration
