"""Choosing an exit: at first the nearest, and another if queueing for that one takes too long."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..navigation.routes import Router
from ..navigation.traffic import Traffic
from ..navigation.walkers import WALKING
from .obstacles import Obstacles
from .places import Places

REVIEW = 1.0  # seconds between two looks at the queues
_PATIENCE = 6  # of those looks, on one of which each agent may change its mind
_LEAST_FLOW = 1.2  # persons a second that any door is trusted to let through
_MEMORY = 0.2  # how much the last second counts in an exit's flow
_HELD_UP = 0.45  # of its pace
# Another exit must promise this share of the time; people differ.
_BETTER = (0.45, 0.85)
_BOTHER = 3.0  # seconds


class Exits:
    def __init__(self, places: Places, traffic: Traffic, obstacles: Obstacles) -> None:
        self._places, self._traffic, self._obstacles = places, traffic, obstacles
        count = len(traffic.walkers)
        self.heading_for = np.full(count, -1)  # the key location by which each means to leave
        self.free = np.zeros(count, bool)  # whether it may choose another
        self._passed, self._flow = np.zeros((2, len(places.locations)))
        self._reviews = 0

    def _distances(self, agents: Array, router: Router) -> Array:
        """(n, exits) metres; infinite where there is no way."""
        starts = self._traffic.bodies.position[agents]
        distances = np.full((len(agents), len(self._places.exits)), np.inf)
        for column, index in enumerate(self._places.exits):
            for point in self._places[index].entries:
                distances[:, column] = np.minimum(distances[:, column], router.costs(starts, point))
        return distances

    def _fixed_distances(self, agents: Array) -> Array:
        """In the fixed layout. The ways that are too low count for those who have no other."""
        ground, headroom = self._obstacles.open, self._obstacles.headroom
        distances = np.full((len(agents), len(self._places.exits)), np.inf)
        for needs in (headroom.own, headroom.least):
            lost = np.flatnonzero(np.isinf(distances).all(axis=1))
            for router, rows in ground.each_fitting(
                needs[agents[lost]], self._traffic.wheels(agents[lost])
            ):
                distances[lost[rows]] = self._distances(agents[lost[rows]], router)
        return distances

    def nearest(self, agents: Array, router: Router | None = None) -> Array:
        """(n,) key locations, or -1 for none in reach; by default, in the fixed layout."""
        distances = self._distances(agents, router) if router else self._fixed_distances(agents)
        distances = np.column_stack([np.full(len(agents), 1e30), distances])
        return np.array([-1, *self._places.exits])[distances.argmin(axis=1)]

    def open_to(self, agents: list[int]) -> Iterator[tuple[int, int]]:
        """Each of them that believes an exit to be within reach, and the nearest such."""
        groups = defaultdict(list)
        for agent in agents:
            groups[self._obstacles.router(agent)].append(agent)
        for router, group in groups.items():
            found = zip(group, self.nearest(np.array(group), router).tolist(), strict=True)
            yield from ((agent, place) for agent, place in found if place >= 0)

    def note_leaving(self, location: int) -> None:
        self._passed[location] += 1

    def review(self) -> tuple[Array, Array]:
        """Those who turn to another exit, and the key locations that they turn to.

        An exit takes max(distance / pace, people nearer to it / its flow) seconds.
        """
        self._flow += _MEMORY * (self._passed / REVIEW - self._flow)
        self._passed[:] = 0
        self._reviews += 1
        walkers, bodies = self._traffic.walkers, self._traffic.bodies
        leaving = np.flatnonzero((self.heading_for >= 0) & (self._traffic.modes == WALKING))
        agents = leaving[self.free[leaving]]
        agents = agents[(bodies.ids[agents] + self._reviews) % 1009 % _PATIENCE == 0]
        agents = agents[np.hypot(*bodies.velocity[agents].T) < _HELD_UP * walkers["pace"][agents]]
        if not len(agents) or len(self._places.exits) < 2:
            return agents[:0], agents[:0]
        exits, distances = np.array(self._places.exits), self._fixed_distances(agents)
        seconds = distances / walkers["pace"][agents, None]
        for column, index in enumerate(exits):
            queue = np.sort(walkers["left"][leaving[self.heading_for[leaving] == index]])
            wait = np.searchsorted(queue, distances[:, column]) / max(
                self._flow[index], _LEAST_FLOW
            )
            seconds[:, column] = np.maximum(seconds[:, column], wait)
        staying = seconds[np.arange(len(agents)), np.searchsorted(exits, self.heading_for[agents])]
        better = np.interp(bodies.ids[agents] % 97, (0, 96), _BETTER)
        turns = seconds.min(axis=1) + _BOTHER < better * staying
        return agents[turns], exits[seconds[turns].argmin(axis=1)]
