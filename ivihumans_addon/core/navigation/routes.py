"""Routes between two points of a surface."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..world.aids import Wheels
from ..world.layout import RouteSettings, Search
from .headroom import alike
from .locating import on_ground, way_rows
from .queries import UNTIMED, height_at, walk_line
from .search import BY_RIDE, GAVE_UP, IN_REGION, NO_WAY, Scratch, search
from .shaping import shape
from .surface import Standing, Surface
from .trees import Trees, costs_from, ways_from

_REACH = 0.15  # metres beyond an agent's radius that an end of a route may be off the ground
_SHORT = 0.45  # metres more for wheels, which stop short of a nook


class Leg(NamedTuple):
    points: Array  # (n, 3) metres, n >= 2, to be walked
    ride: int  # then this of `Surface.rides` is taken, or -1


class Route(NamedTuple):
    legs: list[Leg]
    complete: bool  # false where a bounded search gave up, and the route ends at a wall

    @property
    def points(self) -> Array:
        return np.concatenate([leg.points for leg in self.legs])


class Ceilings(NamedTuple):
    """What a surface would be for people of other heights, and for wheels."""

    bits: int  # see `headroom`
    usual: float  # the headroom of the surface itself
    surface_under: Callable[[float, Wheels | None], Surface]


class Router:
    def __init__(
        self, surface: Surface, settings: RouteSettings, ceilings: Ceilings | None = None
    ) -> None:
        self.surface, self.settings = surface, settings
        self._scratch = Scratch.of(surface)
        self._trees = Trees(surface)
        self._ceilings, self._fitted = ceilings, dict[tuple[float, Wheels | None], Router]()
        self._short = 0.0
        self._alike: dict[float, float] = {}

    def fitting(self, headroom: float, wheels: Wheels | None = None) -> "Router":
        """Over the same ground, for those who need this much. It is itself if that is no matter."""
        if self._ceilings is None:
            return self
        bits, usual, surface_under = self._ceilings
        if headroom not in self._alike:
            self._alike[headroom] = alike(bits, usual, float(headroom))
        if (key := (self._alike[headroom], wheels)) == (usual, None):
            return self
        if key not in self._fitted:
            self._fitted[key] = Router(surface_under(*key), self.settings)
            self._fitted[key]._short = _SHORT if wheels else 0.0
        return self._fitted[key]

    def each_fitting(
        self, headrooms: Array, wheels: Sequence[Wheels | None] = ()
    ) -> Iterator[tuple["Router", Array]]:
        """Each router that fits some of these, and their indices."""
        values, kinds = np.unique(headrooms, return_inverse=True)
        needs = [(value, None) for value in values.tolist()]
        if any(wheels):
            own = list(zip(headrooms.tolist(), wheels, strict=True))
            needs = list(dict.fromkeys(own))
            kinds = np.array([needs.index(each) for each in own])
        routers = [self.fitting(*each) for each in needs]
        for router in dict.fromkeys(routers):
            yield router, np.flatnonzero(np.array([each is router for each in routers])[kinds])

    def ends(self, start: Array, goal: Array, reach: float = _REACH) -> Array | None:
        """Both points snapped to the ground, as rows of a way; None if either is off it."""
        surface, points = self.surface, np.array([start, goal], np.float64)
        for least in (Standing.KEPT, Standing.ENCLOSED):
            regions, snapped = on_ground(
                surface, points, surface.radius + reach + self._short, least=least
            )
            if regions[0] >= 0 and regions[1] >= 0:
                return way_rows(regions, snapped)
        return None

    def route(self, ends: Array, attempt: int = 0) -> Route | None:
        """A bounded search looks twice as far with each attempt, and so gets out at last."""
        surface, method = self.surface, self.settings.search
        if surface.part[int(ends[0, IN_REGION])] != surface.part[int(ends[1, IN_REGION])]:
            return None
        bound = self.settings.bound << min(attempt, 30) if method == Search.BOUNDED else -1
        outcome, way = search(surface, self._scratch, ends, int(method), bound)
        if outcome == NO_WAY:
            return None
        complete = True
        if outcome == GAVE_UP:
            way = np.vstack([way, self._straight_on(way[-1], ends[1])])
            complete = bool(np.abs(way[-1, :3] - ends[1, :3]).max() < 1e-3)
        return Route(self._legs(way), complete)

    def easy_routes(self, starts: Array, goals: Array, shared: bool) -> tuple[Array, Array, Array]:
        """Routes for those of (n, 3) starts and goals that need no search of their own.

        They are the straight ones; and all on foot to a `shared` goal, once enough have asked.
        Returns whose they are, their points one after another, and where each one's stop.
        """
        exact = self.settings.search in (Search.A_STAR, Search.DIJKSTRA)
        starts, goals = self._snapped(starts), self._snapped(goals)
        tree = self._trees.asked_for(goals[0], len(starts)) if shared and exact else None
        tree = self._scratch.points[:0] if tree is None else tree
        found, ways, ends = ways_from(self.surface, tree, starts, goals)
        return found, *shape(self.surface, ways, ends, float(self.settings.wall_distance))

    def costs(self, starts: Array, goal: Array) -> Array:
        """(n,) about how many metres it is from each start to the goal; infinite for no way."""
        (goal,) = self._snapped(goal[None])
        if goal[IN_REGION] < 0:
            return np.full(len(starts), np.inf)
        return costs_from(self.surface, self._trees.to(goal), self._snapped(starts), goal)

    def _snapped(self, points: Array) -> Array:
        """As rows of a way, whose region is -1 off the ground."""
        return way_rows(
            *on_ground(self.surface, points, self.surface.radius + _REACH + self._short)
        )

    def path(self, start: Array, goal: Array) -> Array | None:
        """(n, 3): all that an agent would walk and ride, a bounded search's dead ends included."""
        stretches: list[Array] = []
        while (ends := self.ends(start, goal)) is not None:
            route = self.route(ends, len(stretches))
            if route is None:
                break
            stretches.append(route.points[1 if stretches else 0 :])
            if route.complete:
                return np.concatenate(stretches)
            start = stretches[-1][-1]
        return None

    def shortest(self, ends: Array) -> Route | None:
        """By A*, whichever search the author chose."""
        outcome, way = search(self.surface, self._scratch, ends, int(Search.A_STAR), -1)
        return None if outcome == NO_WAY else Route(self._legs(way), complete=True)

    def nearest_approach(self, ends: Array) -> Array:
        """(n, 3): the way to the place nearest the goal that can be reached."""
        _, way = search(self.surface, self._scratch, ends, int(Search.A_STAR), -1)
        way = np.vstack([way, self._straight_on(way[-1], ends[1])])
        return Route(self._legs(way), complete=False).points

    def _straight_on(self, start: Array, goal: Array) -> Array:
        """The row of a way where a straight line to the goal ends."""
        (x, y), (dx, dy) = start[:2], goal[:2] - start[:2]
        region, gone, _ = walk_line(self.surface, int(start[IN_REGION]), x, y, dx, dy, UNTIMED)
        x, y = x + dx * gone, y + dy * gone
        return np.array([x, y, height_at(self.surface, region, x, y), region, -1])

    def _legs(self, way: Array) -> list[Leg]:
        cuts = np.flatnonzero(way[:, BY_RIDE] >= 0) + 1 if len(self.surface.rides) else ()
        ends = np.array([*cuts, len(way)], np.int64)
        rides = [int(way[end - 1, BY_RIDE]) for end in ends]
        points, ends = shape(self.surface, way, ends, float(self.settings.wall_distance))
        spans = pairwise([0, *ends.tolist()])
        return [Leg(points[a:b], ride) for (a, b), ride in zip(spans, rides, strict=True)]
