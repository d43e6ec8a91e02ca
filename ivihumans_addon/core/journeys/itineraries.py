"""Each agent's position in its route, and when it next sets off."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import level_distance
from ..world.scenario import Agent, Scenario

ANY_EXIT = -2  # in place of a key location
_AT_A_PLACE = 1.5  # metres beyond its radius at which those who gather at a key location stand


class Arrival(NamedTuple):
    """At a key location, in an earlier take."""

    time: float
    name: str
    position: Array  # (3,) of the agent


class Itineraries:
    def __init__(self, scenario: Scenario, time: float) -> None:
        self._agents, self._locations, self._start = scenario.agents, scenario.key_locations, time
        self._numbers = {place.name: number for number, place in enumerate(self._locations)}
        self._stops = [self._stops_of(agent) for agent in self._agents]
        self.any_exit: Array = np.array([agent.any_exit for agent in self._agents], bool)
        self._stop = [-1] * len(self._agents)  # the one that it goes to, or stands at
        delays = [a.delay if a.route or a.any_exit else inf for a in self._agents]
        self.due: Array = time + np.array(delays, np.float64)
        self._shelved: dict[int, tuple[float, bool]] = {}  # when it was due, and if under way
        self._returning: set[int] = set()  # to the stop at which it stood for good

    def _stops_of(self, agent: Agent) -> tuple[int, ...]:
        loops = agent.loop and len(set(agent.route)) > 1
        return (*agent.route, ANY_EXIT) if agent.any_exit and not loops else agent.route

    def _goes_on(self, agent: int) -> bool:
        stops = self._stops[agent]
        loops = self._agents[agent].loop and len(set(stops)) > 1 and stops[-1] != ANY_EXIT
        return self._stop[agent] + 1 < len(stops) or loops

    def stands(self, agent: int) -> bool:
        """Whether it stays a while at its present stop, which is no exit."""
        location = self._locations[self._stops[agent][self._stop[agent]]]
        return location.duration > 0 or location.facing is not None or not self._goes_on(agent)

    def is_back(self, agent: int) -> bool:
        """Whether it had reached its present stop before it was taken off its route."""
        return agent in self._returning

    def set_off(self, agent: int) -> int:
        """The key location of its next stop, or ANY_EXIT."""
        stops, self.due[agent] = self._stops[agent], inf
        self._stop[agent] = (self._stop[agent] + 1) % len(stops)
        return stops[self._stop[agent]]

    def arrive(self, agent: int, time: float) -> None:
        self._returning.discard(agent)
        if self._goes_on(agent):
            self.due[agent] = time + self._locations[self._stops[agent][self._stop[agent]]].duration

    def finish(self, agent: int) -> None:
        """It has reached an exit, and so has no route any more."""
        self._stops[agent], self._stop[agent], self.due[agent] = (), -1, inf

    def sets_off_at(self, agent: int) -> float:
        """When it is next due, on its route or off it; long ago if it was under way."""
        due, under_way = self._shelved.get(agent, (float(self.due[agent]), False))
        return -inf if under_way else due

    def shelve(self, agent: int, under_way: bool) -> None:
        self._shelved[agent], self.due[agent] = (float(self.due[agent]), under_way), inf

    def unshelve(self, agent: int, time: float) -> None:
        self.due[agent], under_way = self._shelved.pop(agent)
        if self._stop[agent] >= 0 and (under_way or self.due[agent] == inf):
            # It sets off for the same stop again.
            self._stop[agent], self.due[agent] = self._stop[agent] - 1, time
            if not under_way:
                self._returning.add(agent)

    def recall(self, agent: int, arrivals: Sequence[Arrival]) -> None:
        """Those not at the next stop are skipped, since the route may have been edited."""
        stops = self._stops[agent] = self._stops_of(self._agents[agent])
        self._stop[agent] = -1
        self.due[agent] = self._start + self._agents[agent].delay if stops else inf
        for arrival in arrivals:
            if self.due[agent] == inf:
                break
            stop = stops[(self._stop[agent] + 1) % len(stops)]
            if (place := self._place_of(arrival, stop)) < 0:
                continue
            if self._locations[place].exit and (self.any_exit[agent] or place == stop):
                self.finish(agent)
            elif place == stop:
                self.set_off(agent)
                self.arrive(agent, arrival.time)
        self.shelve(agent, under_way=False)

    def _place_of(self, arrival: Arrival, stop: int) -> int:
        """By name. One that no place has is the next stop's old name, if the agent was there."""
        if arrival.name in self._numbers or stop == ANY_EXIT:
            return self._numbers.get(arrival.name, -1)
        place = self._locations[stop]
        there = level_distance(arrival.position, place.position) <= place.radius + _AT_A_PLACE
        return stop if there else -1
