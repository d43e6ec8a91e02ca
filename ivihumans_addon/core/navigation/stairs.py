"""Walking on stairs and ramps, where two streams share a narrow way that doubles back on itself.

Those who go up are one stream, however the stair winds, and those who go down are another. When
they meet, each keeps to its right. Where there is room for one only, the streams take turns.
"""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from .doorways import wait_beside
from .following import leads_to, point_at, share_clear, want
from .locating import RISE
from .neighbours import Crowd, claim_against
from .queries import UNTIMED, line_cost, nearest, walk_line
from .surface import Surface

_SEEN_FROM = 2.5  # metres of trail ahead over which the rise is taken
_LEAST_RISE = 0.1  # metres
_LANDING = 2.0  # metres of level trail after which a stair is over
_BROAD = 4.0  # metres of free width, from which two streams sort themselves out as on the level
_GRIDLOCK = 8.0  # seconds without getting on
_LANE = 1.6  # radii from its middle to that of a lane
_MINDFUL = 4.0  # seconds for which it keeps right after seeing someone come the other way
_STAIRWELL = 10.0  # metres, sideways and ahead in height, within which they are noticed
_ONE_LANE = 1.55  # radii of free width, under which nobody passes
_LOOKS, _LOOK = 4, 0.7  # points of the trail at which that is measured, and metres between them
_TURN = 25.0  # seconds of waiting, after which the other stream lets nobody more on
_LONGEST_WAIT = 180.0  # seconds


@inline_kernel
def _room(
    surface: Surface, region: int, x: float, y: float, way_x: float, way_y: float
) -> tuple[float, float]:
    """Metres to the right and to the left of a direction."""
    dx, dy = way_y * _BROAD, -way_x * _BROAD
    right = share_clear(surface, region, x, y, dx, dy)
    return _BROAD * right, _BROAD * share_clear(surface, region, x, y, -dx, -dy)


@inline_kernel
def _tangent(trails: Array, walker: Record, along: float) -> tuple[float, float]:
    here, there = point_at(trails, walker, along), point_at(trails, walker, along + 0.3)
    dx, dy = there[0] - here[0], there[1] - here[1]
    length = np.sqrt(dx * dx + dy * dy)
    return (dx / length, dy / length) if length > 1e-6 else (walker["want_x"], walker["want_y"])


@lean_kernel
def _width(surface: Surface, trails: Array, walker: Record, along: float) -> float:
    """Metres of ground across the trail, between walls or drops, up to `_BROAD` at least."""
    x, y, z = point_at(trails, walker, along)
    region = nearest(surface, x, y, z, 0.0, RISE, 0)[0]
    if region < 0:
        return inf
    way_x, way_y = _tangent(trails, walker, along)
    right, left = _room(surface, region, x, y, way_x, way_y)
    return right + left


@inline_kernel
def note_climb(surface: Surface, trails: Array, walker: Record, me: Record) -> None:
    """Set `climb`. On a stair or in a gridlock, its course is the trail's just where it is."""
    along = walker["along"]
    rise = point_at(trails, walker, along + _SEEN_FROM)[2] - me["z"]
    if abs(rise) > _LEAST_RISE and _width(surface, trails, walker, along + _SEEN_FROM) < _BROAD:
        walker["climb"], walker["stair_left"] = np.sign(rise), walker["left"]
    elif not -_LANDING < walker["stair_left"] - walker["left"] < _LANDING + _SEEN_FROM:
        walker["climb"] = 0
    if walker["climb"] or walker["held"] > _GRIDLOCK:
        # Further on, round a tight bend, its course would be that of the other stream.
        walker["course_x"], walker["course_y"] = _tangent(trails, walker, along)


@lean_kernel
def look_along_stair(
    surface: Surface, crowd: Crowd, walker: Record, me: Record, view: Record, elapsed: float
) -> None:
    """Note whether to keep right, and take those on another flight out of the view."""
    walker["keeps_right"], count = max(walker["keeps_right"] - elapsed, 0.0), 0
    if walker["keeps_right"] < 1 and claim_against(crowd, me, _STAIRWELL) >= 0:
        walker["keeps_right"] = _MINDFUL
    for k in range(view["count"]):
        other, dx, dy = crowd.seen[view["near"][k]], view["dx"][k], view["dy"][k]
        to = (other["x"], other["y"], 1.0 * other["z"])
        if (
            view["distance"][k] < 3 * surface.radius
            or line_cost(surface, walker["region"], me["x"], me["y"], to[0], to[1], to[2]) < np.inf
        ):
            view["near"][count], view["distance"][count] = view["near"][k], view["distance"][k]
            view["dx"][count], view["dy"][count] = dx, dy
            count += 1
    view["count"] = count


@lean_kernel
def wait_for_stair(
    surface: Surface, trails: Array, crowd: Crowd, walker: Record, me: Record, elapsed: float
) -> None:
    """Stand aside before a stair of one lane, while the other stream has it."""
    look, at = 0, walker["along"]
    while look < _LOOKS and _width(surface, trails, walker, at) >= _ONE_LANE * surface.radius:
        look, at = look + 1, at + _LOOK
    if look == _LOOKS:
        return
    theirs = claim_against(crowd, me, _STAIRWELL)
    if look and theirs > max(walker["claim"], _TURN) and walker["claim"] < _LONGEST_WAIT:
        walker["door_x"], walker["door_y"], _ = point_at(trails, walker, at - _LOOK)
        walker["door_dx"], walker["door_dy"] = _tangent(trails, walker, at - _LOOK)
        wait_beside(surface, walker, me["x"], me["y"])
        walker["deferring"], walker["claim"] = 1, walker["claim"] + elapsed
    elif look <= 1:
        walker["claim"] = inf  # for all its flights, as a landing has no room for a queue


@lean_kernel
def _lane(
    surface: Surface, trails: Array, walker: Record, me: Record, along: float
) -> tuple[float, float, float]:
    """The middle of the right-hand lane, beside a point of the trail."""
    x, y, z = point_at(trails, walker, along)
    way_x, way_y = _tangent(trails, walker, along)
    region, from_x, from_y = walker["region"], me["x"], me["y"]
    aside, own = _LANE * surface.radius, (from_x - x) * way_y - (from_y - y) * way_x
    # Where the floor is still open to one side, it lines up with the lane further on.
    for further in (0.0, 0.4, 0.8):
        at_x, at_y, _ = point_at(trails, walker, along + further)
        dx, dy = at_x - from_x, at_y - from_y
        region, gone, _paid = walk_line(surface, region, from_x, from_y, dx, dy, UNTIMED)
        if gone < 1:
            break
        from_x, from_y = at_x, at_y
        dx, dy = _tangent(trails, walker, along + further)
        right, left = _room(surface, region, at_x, at_y, dx, dy)
        if right + left < _BROAD:
            lane = (right - left) / 2 + _LANE * surface.radius
            # Where the lane is broad, whoever is further right already stays there.
            aside = min(max(lane, own) if right + left > 1 else lane, right - surface.cell / 2)
            break
        aside = min(aside, right - surface.cell / 2)
    return x + aside * way_y, y - aside * way_x, z


@lean_kernel
def keep_right(surface: Surface, trails: Array, walker: Record, me: Record) -> None:
    """Aim at the right-hand lane, so little ahead that no bend is cut."""
    for ahead in (0.45, 0.25):
        x, y, z = _lane(surface, trails, walker, me, walker["along"] + ahead)
        if leads_to(surface, walker["region"], me["x"], me["y"], x - me["x"], y - me["y"], z):
            want(walker, x - me["x"], y - me["y"], walker["want_speed"])
            return
