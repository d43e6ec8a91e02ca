"""Where each agent has got to in its route, and when it next sets off."""

from collections.abc import Sequence
from math import inf

import numpy as np

from ..arrays import Array
from ..world.scenario import Agent, Scenario

ANY_EXIT = -2  # in place of a key location


class Itineraries:
    def __init__(self, scenario: Scenario, time: float) -> None:
        self._agents, self._locations, self._start = scenario.agents, scenario.key_locations, time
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

    def shelve(self, agent: int, under_way: bool) -> None:
        self._shelved[agent], self.due[agent] = (float(self.due[agent]), under_way), inf

    def unshelve(self, agent: int, time: float) -> None:
        self.due[agent], under_way = self._shelved.pop(agent)
        if self._stop[agent] >= 0 and (under_way or self.due[agent] == inf):
            # It sets off for the same stop again.
            self._stop[agent], self.due[agent] = self._stop[agent] - 1, time
            if not under_way:
                self._returning.add(agent)

    def recall(self, agent: int, arrivals: Sequence[tuple[float, str]]) -> None:
        """Names that are not the next stop's are skipped, since the route may have been edited."""
        stops = self._stops[agent] = self._stops_of(self._agents[agent])
        exits = {each.name for each in self._locations if each.exit}
        self._stop[agent] = -1
        self.due[agent] = self._start + self._agents[agent].delay if stops else inf
        for time, name in arrivals:
            if self.due[agent] == inf:
                break
            stop = stops[(self._stop[agent] + 1) % len(stops)]
            if name in exits and (self.any_exit[agent] or name == self._locations[stop].name):
                self.finish(agent)
            elif stop != ANY_EXIT and name == self._locations[stop].name:
                self.set_off(agent)
                self.arrive(agent, time)
        self.shelve(agent, under_way=False)
