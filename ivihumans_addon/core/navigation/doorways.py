"""Taking turns at a door: whoever would get there second waits beside it."""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from .following import point_at
from .queries import UNTIMED, nearest, walk_line, wall_at
from .surface import Surface
from .walkers import ALONG

_SEEN_FROM = 3.0  # metres
_SCAN = 0.1  # metres between the points of a trail whose width is measured
_ABREAST = 0.58  # metres of free width that two centres need to pass without turning sideways
_BACK, _ASIDE = 0.9, 0.6  # where to wait, from the door's near side
_CLEARED = 1.2  # metres past a door at which it is no longer one's own
_LONGEST_WAIT = 8.0  # seconds


@inline_kernel
def _is_narrow(surface: Surface, region: int, x: float, y: float, dx: float, dy: float) -> bool:
    if region < 0 or wall_at(surface, region, x, y)[0] > surface.radius + _ABREAST / 2:
        return False
    left = walk_line(surface, region, x, y, -dy * _ABREAST, dx * _ABREAST, UNTIMED)[1]
    return left + walk_line(surface, region, x, y, dy * _ABREAST, -dx * _ABREAST, UNTIMED)[1] < 1


@inline_kernel
def _look_ahead(surface: Surface, trails: Array, walker: Record) -> None:
    """Keep `door_in`, `door_out` and the rest on the next narrow stretch of the trail."""
    along = walker["along"]
    walker["scanned"] = max(walker["scanned"], along)
    while walker["scanned"] < min(along + _SEEN_FROM, trails[walker["last"], ALONG] - _SCAN):
        at = walker["scanned"]
        if at > walker["door_out"] + 0.5:
            break
        x, y, z = point_at(trails, walker, at)
        to_x, to_y, _ = point_at(trails, walker, at + _SCAN)
        dx, dy = (to_x - x) / _SCAN, (to_y - y) / _SCAN
        region = nearest(surface, x, y, z, 0.0, 0.6, 0)[0]
        box = surface.regions[max(region, 0)]
        if region >= 0 and min(box["columns"], box["rows"]) * surface.cell > 2 * _ABREAST:
            # Nowhere in so broad a region is narrow, so skip as much of it as the trail keeps to.
            skip = 2.0
            while skip > _SCAN:
                to_x, to_y, _ = point_at(trails, walker, at + skip)
                if box["x0"] <= to_x <= box["x1"] and box["y0"] <= to_y <= box["y1"]:
                    at += skip
                    break
                skip /= 2
        elif _is_narrow(surface, region, x, y, dx, dy):
            if walker["door_in"] == inf:
                walker["door_in"], walker["door_x"], walker["door_y"] = at, x, y
            if at < walker["door_in"] + 0.35:
                walker["door_dx"], walker["door_dy"] = dx, dy
            walker["door_out"] = at
        walker["scanned"] = at + _SCAN


@inline_kernel
def _comes_first(other: Record, walker: Record) -> bool:
    """Through the same door, from its other side."""
    opposed = other["door_dx"] * walker["door_dx"] + other["door_dy"] * walker["door_dy"] < -0.3
    dx = other["x"] + other["door_x"] - walker["door_x"]
    dy = other["y"] + other["door_y"] - walker["door_y"]
    same = np.sqrt(dx * dx + dy * dy) < walker["door_out"] - walker["door_in"] + 0.6
    ours = (walker["door_in"] - walker["along"]) / walker["pace"] - 0.01 * walker["rank"]
    return opposed and same and other["door_in"] - 0.01 * other["rank"] < ours


@inline_kernel
def wait_beside(surface: Surface, walker: Record, x: float, y: float) -> None:
    dx, dy = walker["door_dx"], walker["door_dy"]
    off_x, off_y = x - walker["door_x"], y - walker["door_y"]
    back, leftwards = -(off_x * dx + off_y * dy), off_y * dx - off_x * dy
    aside = max(abs(leftwards), _ASIDE) * (1 if leftwards > 0.2 else -1) - leftwards
    forwards = max(back - _BACK, 0.0)
    to_x, to_y = forwards * dx - aside * dy, forwards * dy + aside * dx
    length = np.sqrt(to_x * to_x + to_y * to_y)
    room = length * walk_line(surface, walker["region"], x, y, to_x, to_y, UNTIMED)[1]
    walker["want_speed"] = min(walker["want_speed"], 1.5 * room) if room > 0.1 else 0.0
    if room > 0.1:
        walker["want_x"], walker["want_y"] = to_x / length, to_y / length


@inline_kernel
def forget_door(walker: Record) -> None:
    if walker["along"] > walker["door_out"] + _CLEARED:
        walker["door_in"], walker["door_out"], walker["door_wait"] = inf, inf, 0.0


@lean_kernel
def take_turns(
    surface: Surface,
    trails: Array,
    seen: Array,
    walker: Record,
    me: Record,
    view: Record,
    elapsed: float,
) -> None:
    """For a walker who sees someone coming the other way."""
    _look_ahead(surface, trails, walker)
    if not 0.1 < walker["door_in"] - walker["along"] < inf or walker["door_wait"] > _LONGEST_WAIT:
        return
    for k in range(view["count"]):
        ahead = view["dx"][k] * walker["door_dx"] + view["dy"][k] * walker["door_dy"]
        if ahead > 0.1 and _comes_first(seen[view["near"][k]], walker):
            wait_beside(surface, walker, me["x"], me["y"])
            walker["deferring"] = 1
            walker["door_wait"] += elapsed
            return
