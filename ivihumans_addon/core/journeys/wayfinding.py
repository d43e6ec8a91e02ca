"""Getting each agent to one goal: planning, riding, waiting at what is in the way, and planning
again. What the goal is for is the business of `Journeys`."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import bearing, distances_along, interpolated
from ..navigation.following import clear_length
from ..navigation.locating import on_ground
from ..navigation.routes import Router
from ..navigation.traffic import Traffic
from ..navigation.walkers import AFOOT, CARRIED, DONE, ESCAPING, LOST, NEARING, STANDING, WALKING
from ..world.bodies import Posture
from ..world.layout import Link
from ..world.overhead import DEEPEST
from .obstacles import Obstacles
from .rides import Ride, Rides

_WAITING_ROOM = 0.7  # metres kept from an obstacle that is waited for
_LOOKS_UP = 2.0  # seconds between the plans of someone who is making do with too little headroom
_RETHINK = 0.5  # seconds between two plans, at least


class Goal(NamedTuple):
    point: Array  # (3,)
    reach: float = 0.05  # metres within which it has arrived
    stops: bool = True  # or else it arrives at full pace
    near: float = 0.0  # metres short of it at which NEARING is reported
    radius: float = 0.0  # metres that the point may be off the ground
    shared: bool = False  # others are likely to go to the very same point
    leeway: float = 0.0  # metres within which it settles for where it is, if people are in the way


class Report(Enum):
    NEARING = auto()
    ARRIVED = auto()
    HELD_UP = auto()  # by something that moves
    GOING_ON = auto()  # after that
    NO_WAY = auto()  # even were all that moves gone
    BOARDED = auto()
    PARTED = auto()  # from its leader
    TOO_TALL = auto()  # to duck through the only way, which it takes all the same


@dataclass(eq=False, slots=True)
class _Trip:
    goal: Goal
    planned_at: float = -inf
    ride: Ride | None = None  # at the end of the trail
    onward: Sequence[Array] = ()  # the legs after that, for display
    attempts: int = 0
    exploring: bool = False  # a bounded search gave up, and its route ends at a wall
    held_up: bool = False  # going up to an obstacle, or waiting at it
    diverted: bool = False


class Wayfinding:
    def __init__(
        self,
        links: Sequence[Link],
        traffic: Traffic,
        obstacles: Obstacles,
        report: Callable[[int, Report], None],
        time: float,
    ) -> None:
        self._links, self._traffic, self._obstacles, self._report = (
            links,
            traffic,
            obstacles,
            report,
        )
        self._bodies, self._walkers, self._modes = traffic.bodies, traffic.walkers, traffic.modes
        self._headroom = obstacles.headroom
        self.rides, self._time = Rides(links, traffic.bodies), time
        self._trips: dict[int, _Trip] = {}
        self._due = np.full(len(self._walkers), inf)  # when each agent plans again

    def __contains__(self, agent: int) -> bool:
        return agent in self._trips

    def go(self, agents: Sequence[int], goals: Sequence[Goal]) -> None:
        """Those who are not on their feet set off as soon as they are."""
        for agent, goal in zip(agents, goals, strict=True):
            self._trips[agent] = _Trip(goal)
        self._due[agents] = self._time
        self._plan_all([agent for agent in agents if self._modes[agent] in AFOOT])

    def go_along(self, agent: int, points: Array) -> None:
        """Unless that way is too low or bars its wheels, and it finds its own to the last point."""
        points = np.vstack([self._bodies.position[agent], points])
        usual = self._obstacles.open
        own = self._obstacles.fitted(usual, agent)
        if own is not usual and clear_length(own.surface, points) < clear_length(
            usual.surface, points
        ):
            self.go([agent], [Goal(points[-1])])
        else:
            self._trips[agent], self._due[agent] = _Trip(Goal(points[-1])), inf
            self._walk(agent, points, 0.05, True)

    def retarget(self, agent: int, goal: Goal) -> None:
        """Change the end of a trip, and plan again only if the trail leads elsewhere."""
        self._trips[agent].goal, self._walkers["near"][agent] = goal, goal.near
        if np.abs(self._traffic.trails.ahead(agent)[-1, :3] - goal.point).max() > 0.01:
            self._plan_all([agent])

    def stop(self, agent: int) -> None:
        self._trips.pop(agent, None)
        self._due[agent] = inf

    def put_back(self, agent: int) -> None:
        """Stand it on the ground where its body is, to go on with whatever it was doing."""
        self._bodies.posture[agent] = Posture.ON_FOOT
        self.rides.drop(agent)
        self._traffic.stand(agent)
        self._traffic.find_footing(np.array([agent]), self._obstacles.open.surface)
        if agent in self._trips:
            self._due[agent] = self._time
        elif self._walkers["leader"][agent] >= 0 and self._modes[agent] == STANDING:
            self._traffic.keep_beside(agent)

    def goal_of(self, agent: int) -> Array:
        return self._trips[agent].goal.point

    def planned(self, agent: int) -> Array:
        ahead = self._traffic.trails.ahead(agent)[1:, :3]
        onward = self._trips[agent].onward if len(ahead) and agent in self._trips else ()
        return np.concatenate([self._bodies.position[agent][None], ahead, *onward])

    def reconsider(self, agents: Array) -> None:
        for surface, group in self._traffic.by_surface(agents[self._due[agents] == inf]):
            cut_off = self._traffic.trails.cut_off(group, surface)
            for agent, cut in zip(group.tolist(), cut_off.tolist(), strict=True):
                trip = self._trips.get(agent)
                if trip and (cut or trip.held_up or trip.diverted) and agent not in self.rides:
                    trip.diverted |= cut and not trip.held_up
                    self._plan_soon(agent)

    def step(self, time: float) -> None:
        """Act on what the last move led to."""
        self._time = time
        for agent in self.rides.carry(time, self._modes):
            self._alight(agent)
        signals = self._walkers["signal"]
        for agent in signals.nonzero()[0].tolist():
            self._heed(agent, int(signals[agent]))
        if len(due := (self._due <= time + 1e-9).nonzero()[0]):
            self._plan_all(self._traffic.afoot(due).tolist())

    def _plan_soon(self, agent: int) -> None:
        self._due[agent] = max(self._time, self._trips[agent].planned_at + _RETHINK)

    def _plan_all(self, agents: list[int]) -> None:
        if not agents:
            return
        headroom, indices = self._headroom, np.array(agents)
        if len(cramped := indices[headroom.now[indices] < headroom.own[indices]]):
            headroom.now[cramped] = headroom.own[cramped]
            self._traffic.find_footing(cramped, self._obstacles.open.surface)
        groups: dict[tuple[Router, bytes], list[int]] = defaultdict(list)
        for agent in agents:
            goal = self._trips[agent].goal
            key = goal.point.tobytes() if goal.shared else b""
            groups[self._obstacles.router(agent), key].append(agent)
        for (router, key), group in groups.items():
            for agent in self._plan_easy(router, np.array(group), bool(key)):
                self._plan(router, agent)
        for agent in indices[headroom.now[indices] < headroom.own[indices]].tolist():
            if agent in self._trips and not self._trips[agent].exploring:
                self._due[agent] = self._time + _LOOKS_UP

    def _plan_easy(self, router: Router, agents: Array, shared: bool) -> list[int]:
        """Returns those who need a search of their own."""
        self._due[agents] = inf
        points = np.array([self._trips[agent].goal.point for agent in agents.tolist()])
        found, points, ends = router.easy_routes(self._bodies.position[agents], points, shared)
        if len(found):
            goals = [self._renew(agent).goal for agent in agents[found].tolist()]
            self._walkers["near"][agents[found]] = [goal.near for goal in goals]
            self._walkers["reach"][agents[found]] = [goal.reach for goal in goals]
            stops = np.array([goal.stops for goal in goals], bool)
            self._traffic.trails.assign_all(agents[found], points, ends, stops)
            self._walkers["leeway"][agents[found]] = [goal.leeway for goal in goals]
        return np.delete(agents, found).tolist() if len(found) < len(agents) else []

    def _renew(self, agent: int) -> _Trip:
        """The trip, cleared of its last plan now that there is a way."""
        trip = self._trips[agent]
        trip.planned_at, trip.ride, trip.onward, trip.exploring = self._time, None, (), False
        if trip.held_up:
            trip.held_up = False
            self._report(agent, Report.GOING_ON)
        return trip

    def _plan(self, router: Router, agent: int) -> None:
        trip = self._trips[agent]
        goal, ends = trip.goal, self._ends(router, agent)
        route = None if ends is None else router.route(ends, trip.attempts)
        if route is None and self._make_do(agent):
            self._plan(self._obstacles.router(agent), agent)
            return
        if route is None:
            self._wait(agent, router)
            return
        leg = route.legs[0]
        self._renew(agent)
        trip.exploring, trip.onward = not route.complete, [each.points for each in route.legs[1:]]
        if leg.ride >= 0:
            trip.ride = Ride.of(router.surface.rides[leg.ride])
            lift = self._links[trip.ride.link].lift
            self._walk(agent, leg.points, 0.7 if lift else 0.3, lift)
        elif trip.exploring:
            self._walk(agent, leg.points, 0.3, True)
        else:
            self._walk(agent, leg.points, goal.reach, goal.stops, goal.near)
            self._walkers["leeway"][agent] = goal.leeway

    def _ends(self, router: Router, agent: int) -> Array | None:
        goal = self._trips[agent].goal
        reach = max(goal.radius - router.surface.radius, 0.15)
        return router.ends(self._bodies.position[agent], goal.point, reach)

    def _make_do(self, agent: int) -> bool:
        """Go by less headroom, if only that gives a way in the fixed layout. Returns whether."""
        headroom, ground = self._headroom, self._obstacles.open
        now = tried = float(headroom.now[agent])
        least, closed = float(headroom.least[agent]), None
        fitting = partial(self._obstacles.fitted, ground, agent)
        if fitting(least) is fitting(now):
            return False
        while True:
            if (router := fitting(tried)) is not closed:
                if (ends := self._ends(router, agent)) is not None and router.shortest(ends):
                    break
                closed = router
            if tried == least:
                return False
            tried = headroom.less(agent, tried)
        if tried < now:
            headroom.now[agent] = tried
            self._traffic.find_footing(np.array([agent]), ground.surface)
            if tried < (1 - DEEPEST) * self._bodies.height[agent]:
                self._report(agent, Report.TOO_TALL)
        return tried < now

    def _walk(self, agent: int, points: Array, reach: float, stops: bool, near: float = 0) -> None:
        self._walkers["near"][agent], self._walkers["reach"][agent] = near, reach
        self._traffic.trails.assign(agent, points, stops)

    def _wait(self, agent: int, believed: Router) -> None:
        """There is no way round: go up to what is in the way, and wait for it to move."""
        trip, here = self._trips[agent], self._bodies.position[agent]
        router = self._obstacles.fitted(self._obstacles.open, agent)
        news, trip.held_up = not trip.held_up, True
        trip.planned_at, trip.ride, trip.onward = self._time, None, ()
        ends = router.ends(here, trip.goal.point)
        route = None if ends is None else router.shortest(ends)
        if route is None:
            self._traffic.stand(agent)
        else:
            self._go_up_to_obstacle(agent, route.legs[0].points, believed)
        # For an errand, that there is no way at all is news even after a hold-up.
        if news or (route is None and not trip.goal.shared):
            self._report(agent, Report.NO_WAY if route is None else Report.HELD_UP)

    def _go_up_to_obstacle(self, agent: int, points: Array, believed: Router) -> None:
        along = distances_along(points[:, :2])
        room = min(clear_length(believed.surface, points), along[-1]) - _WAITING_ROOM
        if room < 0.3:
            obstacle = interpolated(_WAITING_ROOM + 0.3, along, points)
            self._traffic.stand(agent, None, bearing(points[0], obstacle))
        else:
            end = interpolated(room, along, points)
            self._walk(agent, np.vstack([points[along < room], end]), 0.1, True)

    def _heed(self, agent: int, signal: int) -> None:
        mode, trip = self._modes[agent], self._trips.get(agent)
        if mode == ESCAPING:
            self.put_back(agent)
        elif signal == LOST and self._walkers["leader"][agent] >= 0:
            if trip is None or self._time >= trip.planned_at + _RETHINK:
                self._report(agent, Report.PARTED)
        elif mode != WALKING or trip is None:
            return
        elif signal == LOST:
            self._plan_soon(agent)
        elif signal == NEARING:
            self._report(agent, Report.NEARING)
        elif signal == DONE:
            self._finish_trail(agent, trip)

    def _finish_trail(self, agent: int, trip: _Trip) -> None:
        if trip.ride is not None:
            if self.rides.board(agent, trip.ride, self._time):
                self._modes[agent], self._bodies.posture[agent] = CARRIED, Posture.RIDING
                self._report(agent, Report.BOARDED)
        elif trip.held_up:
            self._traffic.stand(agent)
        elif trip.exploring:
            self._traffic.stand(agent)
            trip.attempts += 1
            self._due[agent] = self._time + _RETHINK
        else:
            self.stop(agent)
            self._report(agent, Report.ARRIVED)

    def _alight(self, agent: int) -> None:
        position, ground = self._bodies.position, self._obstacles.open.surface
        position[agent] = on_ground(ground, position[agent][None], 1.0)[1]
        self.put_back(agent)
