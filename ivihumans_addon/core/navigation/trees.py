"""One search for everyone with the same goal: from the goal outwards, over the surface reversed."""

from collections import Counter, OrderedDict
from math import inf

import numpy as np

from ..arrays import Array
from ..kernels import kernel, lean_kernel
from ..world.layout import Search
from .queries import height_at, line_cost
from .search import BY_RIDE, IN_REGION, WAY_COLUMNS, Scratch, search, stretch
from .shaping import with_room
from .surface import PORTAL_POINTS, RIDE, Surface

_WORTH_SHARING = 16  # routes to one goal, which take about as long as a search of everything
_MOST_BYTES = 200_000_000


class Trees:
    """A tree is the points of a finished search. A point's `search` is 0 where no way leads from
    it, and its `parent` is the next on the way. The last but one is the goal."""

    HISTORY = ("_trees",)

    def __init__(self, surface: Surface) -> None:
        self._surface = surface
        self._trees: OrderedDict[bytes, Array] = OrderedDict()
        self._asked: Counter[bytes] = Counter()

    def asked_for(self, goal: Array, count: int) -> Array | None:
        """Note that `count` more routes to this goal are wanted. Its tree, if that now pays."""
        key = goal.tobytes()
        self._asked[key] += count
        return (
            self.to(goal) if self._asked[key] >= _WORTH_SHARING and goal[IN_REGION] >= 0 else None
        )

    def to(self, goal: Array) -> Array:
        """`goal` is a row of a way."""
        key = goal.tobytes()
        if key not in self._trees:
            scratch, ends = Scratch.of(self._surface), np.array([goal, goal])
            # A search for nowhere goes everywhere.
            ends[1, IN_REGION] = -1
            search(_reversed(self._surface), scratch, ends, int(Search.DIJKSTRA), -1)
            self._trees[key] = scratch.points
            if len(self._trees) > max(_MOST_BYTES // scratch.points.nbytes, 1):
                del self._asked[self._trees.popitem(last=False)[0]]
        self._trees.move_to_end(key)
        return self._trees[key]


def _reversed(surface: Surface) -> Surface:
    regions, portals, rides = surface.regions.copy(), surface.portals.copy(), surface.rides.copy()
    regions["way_x"], regions["way_y"] = -regions["way_x"], -regions["way_y"]
    rode = portals["kind"] == RIDE
    portals["a"][rode], portals["b"][rode] = surface.portals["b"][rode], surface.portals["a"][rode]
    for axis in "xyz":
        rides[f"{axis}0"], rides[f"{axis}1"] = surface.rides[f"{axis}1"], surface.rides[f"{axis}0"]
    return surface._replace(regions=regions, portals=portals, rides=rides)


@lean_kernel
def _join(surface: Surface, tree: Array, start: Array, goal: Array) -> tuple[int, float]:
    """The point of the tree to make for, or -1, and the cost of the whole way."""
    x, y, region, best, least = start[0], start[1], int(start[IN_REGION]), -1, inf
    if region < 0 or len(tree) == 0:
        return best, least
    if region == goal[IN_REGION]:
        least = stretch(surface, region, goal[0] - x, goal[1] - y)
        best = len(tree) - 2 if least < inf else -1
    for slot in range(surface.region_portals[region], surface.region_portals[region + 1]):
        number = surface.portal_list[slot]
        portal = surface.portals[number]
        if portal["kind"] == RIDE and portal["a"] != region:
            continue
        for index in range(number * PORTAL_POINTS, (number + 1) * PORTAL_POINTS):
            point = tree[index]
            if point["search"]:
                cost = point["cost"] + stretch(surface, region, point["x"] - x, point["y"] - y)
                if cost < least:
                    best, least = index, cost
    return best, least


@kernel
def costs_from(surface: Surface, tree: Array, starts: Array, goal: Array) -> Array:
    costs = np.empty(len(starts))
    for k in range(len(starts)):
        costs[k] = _join(surface, tree, starts[k], goal)[1]
    return costs


@kernel
def ways_from(
    surface: Surface, tree: Array, starts: Array, goals: Array
) -> tuple[Array, Array, Array]:
    """Ways that go straight, or by the tree with no ride: whose they are, their rows, their ends.

    The tree may be empty.
    """
    found, ends = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    ways, count, used = np.empty((2 * len(starts), WAY_COLUMNS)), 0, 0
    for k in range(len(starts)):
        start, goal, row = starts[k], goals[k], used + 1
        x, y, region = start[0], start[1], int(start[IN_REGION])
        if region < 0 or goal[IN_REGION] < 0:
            continue
        length = np.sqrt((goal[0] - x) ** 2 + (goal[1] - y) ** 2)
        ways = with_room(ways, used, 2)
        # A ride may be quicker than a straight walk.
        if (
            len(surface.rides)
            or line_cost(surface, region, x, y, goal[0], goal[1], goal[2]) > length
        ):
            index = _join(surface, tree, start, goal)[0]
            while 0 <= index < len(tree) - 2:
                if surface.portals[index // PORTAL_POINTS]["kind"] == RIDE:
                    index = -1
                    break
                point, ways = tree[index], with_room(ways, row, 2)
                index = int(point["parent"])
                onward = int(tree[index]["region"])
                ways[row, 0], ways[row, 1] = point["x"], point["y"]
                ways[row, 2] = height_at(surface, onward, point["x"], point["y"])
                ways[row, IN_REGION], ways[row, BY_RIDE] = onward, -1
                row += 1
            if index < 0:
                continue
        for column in range(WAY_COLUMNS):
            ways[used, column], ways[row, column] = start[column], goal[column]
        used = row + 1
        found[count], ends[count] = k, used
        count += 1
    return found[:count], ways[:used], ends[:count]
