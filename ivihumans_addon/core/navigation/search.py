"""Searching the surface. The graph's points are spread along the portals, and any two of a region
are joined, so a way through it runs at nearly any angle."""

from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import inline_kernel, kernel, lean_kernel
from ..world.layout import Search
from .heap import pop, sift_up
from .queries import FORBIDDEN, height_at, toll
from .surface import ACROSS_X, PORTAL_POINTS, REGION, RIDE, Surface

# A way is rows of float64: x, y, z, then these.
IN_REGION = 3  # where the stretch from this point starts
BY_RIDE = 4  # the ride that leads on from this point, or -1
WAY_COLUMNS = 5

FOUND, GAVE_UP, NO_WAY = 0, 1, 2
_DIJKSTRA, _BREADTH_FIRST = int(Search.DIJKSTRA), int(Search.BREADTH_FIRST)
_INSET = 1e-3  # metres from a portal's tips, so that no point lies on a corner
_COARSE_POINTS = 3
_ZIGZAG = 1.03  # about how much longer than a straight line any way through the points is
_DETAIL, _SHORT = 1.5, 11.0  # metres

_POINT_RECORD = np.dtype(
    [
        *[(name, np.float64) for name in ("x", "y", "cost", "rank")],
        *[(name, np.int32) for name in ("search", "parent", "region", "slot")],
    ]
)


class Scratch(NamedTuple):
    """What searches of one surface reuse. The last two points are the start and the goal."""

    points: Array  # _POINT_RECORD; `search` tells whether the rest is from this one
    heap: Array  # int32 points
    searches: Array  # (1,) how many there have been

    @classmethod
    def of(cls, surface: Surface) -> "Scratch":
        count = len(surface.portals) * PORTAL_POINTS + 2
        return cls(np.zeros(count, _POINT_RECORD), np.empty(count, np.int32), np.zeros(1, np.int32))


@inline_kernel
def _offer(
    scratch: Scratch,
    size: int,
    parent: int,
    index: int,
    place: tuple[float, float, int],
    cost: float,
    method: int,
) -> int:
    """Reach a point at `place` (x, y, region entered), if better. Returns the heap's size."""
    point, goal = scratch.points[index], scratch.points[len(scratch.points) - 1]
    known = point["search"] == scratch.searches[0]
    if known and (point["slot"] < 0 or (cost >= point["cost"] and method != _BREADTH_FIRST)):
        return size
    if method == _BREADTH_FIRST:
        rank = np.floor(scratch.points[parent]["rank"]) + 1 + cost * 1e-7
        if known and rank >= point["rank"]:
            return size
    elif method == _DIJKSTRA:
        rank = cost
    else:
        rank = cost + _ZIGZAG * np.sqrt((goal["x"] - place[0]) ** 2 + (goal["y"] - place[1]) ** 2)
    point["x"], point["y"], point["region"] = place
    point["search"], point["parent"] = scratch.searches[0], parent
    point["cost"], point["rank"] = cost, rank
    sift_up(scratch.heap, scratch.points, int(point["slot"]) if known else size, index)
    return size if known else size + 1


@inline_kernel
def stretch(surface: Surface, region: int, dx: float, dy: float) -> float:
    extra = toll(surface, region, dx, dy)
    return inf if extra == FORBIDDEN else np.sqrt(dx * dx + dy * dy) * (1 + extra)


@inline_kernel
def _nearer_end(scratch: Scratch, x: float, y: float) -> float:
    """The squared distance to the start or the goal."""
    start, goal = scratch.points[len(scratch.points) - 2], scratch.points[len(scratch.points) - 1]
    to_start = (start["x"] - x) ** 2 + (start["y"] - y) ** 2
    return min(to_start, (goal["x"] - x) ** 2 + (goal["y"] - y) ** 2)


@inline_kernel
def _expand(
    surface: Surface, scratch: Scratch, size: int, index: int, method: int, detail: float
) -> int:
    point = scratch.points[index]
    x, y, region, spent = point["x"], point["y"], int(point["region"]), point["cost"]
    for slot in range(surface.region_portals[region], surface.region_portals[region + 1]):
        number = surface.portal_list[slot]
        portal, first = surface.portals[number], number * PORTAL_POINTS
        beyond = int(portal["b"] if portal["a"] == region else portal["a"])
        if portal["kind"] == RIDE:
            ride = surface.rides[int(portal["at"])]
            cost = spent + stretch(surface, region, ride["x0"] - x, ride["y0"] - y) + ride["cost"]
            if portal["a"] == region and cost < inf:
                place = (ride["x1"], ride["y1"], beyond)
                size = _offer(scratch, size, index, first, place, cost, method)
        elif number != index // PORTAL_POINTS:
            sideways, middle = portal["kind"] == ACROSS_X, (portal["low"] + portal["high"]) / 2
            at_x, at_y = (portal["at"], middle) if sideways else (middle, portal["at"])
            fine = _nearer_end(scratch, at_x, at_y) < detail * detail
            if not fine and surface.regions[beyond]["fringe"] > surface.regions[region]["fringe"]:
                continue
            # Near an end the points reach a portal's tips, as a short way has no room for error.
            count = 1 + (portal["cells"] - 1) * _COARSE_POINTS // REGION
            width = (portal["high"] - portal["low"]) * (count - 1) / count
            if fine and portal["cells"] > 3:
                count = 2 + (portal["cells"] - 1) * (PORTAL_POINTS - 1) // REGION
                width = portal["high"] - portal["low"] - 2 * _INSET
            for k in range(count):
                known = scratch.points[first + k]
                if known["search"] == scratch.searches[0] and known["cost"] <= spent:
                    continue
                aside = width * (k / (count - 1) - 0.5) if count > 1 else 0.0
                to_x, to_y = (at_x, at_y + aside) if sideways else (at_x + aside, at_y)
                cost = spent + stretch(surface, region, to_x - x, to_y - y)
                if cost < inf:
                    place = (to_x, to_y, beyond)
                    size = _offer(scratch, size, index, first + k, place, cost, method)
    return size


@lean_kernel
def _explore(
    surface: Surface, scratch: Scratch, ends: Array, method: int, bound: int, detail: float
) -> tuple[int, int]:
    """The outcome, and the goal or else the point that came nearest to it.

    Further than `detail` metres from both ends, it takes fewer points and leaves out the fringe.
    """
    scratch.searches[0] += 1
    first, last = len(scratch.points) - 2, len(scratch.points) - 1
    start, goal, goal_region = scratch.points[first], scratch.points[last], int(ends[1, IN_REGION])
    start["x"], start["y"], start["region"] = ends[0, 0], ends[0, 1], ends[0, IN_REGION]
    start["cost"], start["rank"], start["parent"] = 0.0, 0.0, -1
    goal["x"], goal["y"] = ends[1, 0], ends[1, 1]
    sift_up(scratch.heap, scratch.points, 0, first)
    size, closest, least = 1, first, inf
    while size:
        index = pop(scratch.heap, scratch.points, size)
        size -= 1
        if index == last:
            return FOUND, last
        point = scratch.points[index]
        dx, dy = goal["x"] - point["x"], goal["y"] - point["y"]
        if dx * dx + dy * dy < least:
            closest, least = index, dx * dx + dy * dy
        bound -= 1
        if bound == -1:
            return GAVE_UP, closest
        if point["region"] == goal_region:
            cost = point["cost"] + stretch(surface, goal_region, dx, dy)
            if cost < inf:
                place = (goal["x"], goal["y"], goal_region)
                size = _offer(scratch, size, index, last, place, cost, method)
        size = _expand(surface, scratch, size, index, method, detail)
    return NO_WAY, closest


@kernel
def search(
    surface: Surface, scratch: Scratch, ends: Array, method: int, bound: int
) -> tuple[int, Array]:
    """The outcome and the way. `ends` has a row of a way for the start and for the goal.

    It gives up after examining `bound` points, unless that is negative. With the goal in no region,
    it settles every point that it can reach.
    """
    apart = np.hypot(ends[1, 0] - ends[0, 0], ends[1, 1] - ends[0, 1])
    # A ride may start in the fringe.
    everywhere = ends[1, IN_REGION] < 0
    detail = (
        inf if everywhere or len(surface.rides) else _DETAIL if apart > _SHORT else 0.5 * _SHORT
    )
    outcome, last = _explore(surface, scratch, ends, method, bound, detail)
    if outcome == NO_WAY and detail < inf:
        outcome, last = _explore(surface, scratch, ends, method, bound, inf)
    count, index = 0, last
    while index >= 0:
        count, index = count + 2, int(scratch.points[index]["parent"])
    way, index = np.empty((count, WAY_COLUMNS)), last
    while index >= 0:
        point, number = scratch.points[index], index // PORTAL_POINTS
        count -= 1
        z = height_at(surface, int(point["region"]), point["x"], point["y"])
        way[count, 0], way[count, 1], way[count, 2] = point["x"], point["y"], z
        way[count, IN_REGION], way[count, BY_RIDE] = point["region"], -1
        if number < len(surface.portals) and surface.portals[number]["kind"] == RIDE:
            portal = surface.portals[number]
            ride = surface.rides[int(portal["at"])]
            count -= 1
            way[count, 0], way[count, 1], way[count, 2] = ride["x0"], ride["y0"], ride["z0"]
            way[count, IN_REGION], way[count, BY_RIDE] = portal["a"], portal["at"]
        index = int(point["parent"])
    return outcome, way[count:]
