"""Following a trail: each walker aims at a point a little way ahead on it."""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from .queries import UNTIMED, is_floor_of, nearest, walk_line
from .surface import Surface
from .walkers import ALONG, BRAKING, DONE, ESCAPING, LIMIT, LOST, NEARING, QUIET

_KERB = 0.15  # metres kept from a closed crossing
_REACTION = 0.2  # seconds that may pass before the next decision
_RUN = 2.0  # m/s, above which every step is decided
_CLIMBING = 2.0  # how much a grade of 1 adds to the time for each level metre


@inline_kernel
def _apart(dx: float, dy: float, dz: float, step: float) -> float:
    """A squared distance, in which height counts from a step on."""
    return dx * dx + dy * dy + max(abs(dz) - step, 0.0) ** 2


@inline_kernel
def _project(trails: Array, walker: Record, me: Record, step: float) -> tuple[float, float]:
    """Move the cursor on to the nearest segment: how far along the trail it is, and how far off."""
    best, along, horizon = inf, 0.0, trails[walker["cursor"] + 1, ALONG] + 1.0
    for row in range(walker["cursor"], walker["last"]):
        if trails[row, ALONG] > horizon:
            break
        dx, dy = trails[row + 1, 0] - trails[row, 0], trails[row + 1, 1] - trails[row, 1]
        off_x, off_y = me["x"] - trails[row, 0], me["y"] - trails[row, 1]
        share = min(max((off_x * dx + off_y * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
        z = trails[row, 2] + share * (trails[row + 1, 2] - trails[row, 2])
        squared = _apart(off_x - dx * share, off_y - dy * share, me["z"] - z, step)
        if squared <= best:
            best, walker["cursor"] = squared, row
            along = trails[row, ALONG] + share * (trails[row + 1, ALONG] - trails[row, ALONG])
    return along, np.sqrt(best)


@inline_kernel
def point_at(trails: Array, walker: Record, along: float) -> tuple[float, float, float]:
    row = walker["cursor"]
    while row + 1 < walker["last"] and trails[row + 1, ALONG] < along:
        row += 1
    here, there = trails[row], trails[row + 1]
    share = min((along - here[ALONG]) / (there[ALONG] - here[ALONG] + 1e-12), 1.0)
    return (
        here[0] + (there[0] - here[0]) * share,
        here[1] + (there[1] - here[1]) * share,
        here[2] + (there[2] - here[2]) * share,
    )


@inline_kernel
def want(walker: Record, dx: float, dy: float, speed: float) -> None:
    length = np.sqrt(dx * dx + dy * dy)
    if length > 1e-6:
        walker["want_x"], walker["want_y"] = dx / length, dy / length
    walker["want_speed"] = speed


@inline_kernel
def share_clear(surface: Surface, region: int, x: float, y: float, dx: float, dy: float) -> float:
    """How much of a straight line can be walked. Most lines never leave their region."""
    box = surface.regions[region]
    if (box["x0"] <= x + dx <= box["x1"]) & (box["y0"] <= y + dy <= box["y1"]):
        return 1.0
    return walk_line(surface, region, x, y, dx, dy, UNTIMED)[1]


@inline_kernel
def mind_crossing(surface: Surface, walker: Record, x: float, y: float, time: float) -> None:
    """Stop at the kerb of a crossing that is closed."""
    speed = walker["want_speed"]
    view = speed * speed / (2 * BRAKING) + 2 * _KERB + _REACTION * speed
    dx, dy = walker["want_x"] * view, walker["want_y"] * view
    free = walk_line(surface, walker["region"], x, y, dx, dy, time)[1]
    if free < 1 and free < walk_line(surface, walker["region"], x, y, dx, dy, UNTIMED)[1]:
        room = max(free * view - _KERB, 0.0)
        walker["want_speed"] = min(speed, np.sqrt(2 * BRAKING * room), 3.0 * room)
        walker["keen"] = room > 0.01


@inline_kernel
def follow(surface: Surface, trails: Array, walker: Record, me: Record, further: float) -> None:
    """Set what it would want were it alone, and raise its signal. It aims `further` in a crowd."""
    x, y = me["x"], me["y"]
    along, off = _project(trails, walker, me, surface.step)
    end, following = trails[walker["last"]], trails[walker["cursor"] + 1]
    to_end = np.sqrt(_apart(end[0] - x, end[1] - y, end[2] - me["z"], surface.step))
    walker["along"], walker["left"] = along, max(end[ALONG] - along, to_end)
    # Someone who has stepped aside rejoins the trail at a shallow angle.
    ahead, seen, dx, dy = 0.5 + 4 * off + further, False, 0.0, 0.0
    while not seen and ahead > 0.05:
        to_x, to_y, to_z = point_at(trails, walker, along + ahead)
        dx, dy, ahead = to_x - x, to_y - y, ahead * 0.6
        seen = leads_to(surface, walker["region"], x, y, dx, dy, to_z)
    soon, later = point_at(trails, walker, along + 1.0), point_at(trails, walker, along + 2.5)
    want(walker, later[0] - soon[0], later[1] - soon[1], 0.0)
    walker["course_x"], walker["course_y"] = walker["want_x"], walker["want_y"]
    rise = soon[2] - point_at(trails, walker, along)[2]
    speed = walker["pace"] / (1 + _CLIMBING * max(abs(rise) - 0.1, 0.0))
    to_bend = following[ALONG] - along + (to_end if end[ALONG] - along < 1e-3 else 0.0)
    speed = min(speed, np.sqrt(following[LIMIT] ** 2 + 2 * BRAKING * max(to_bend, 0.0)))
    stops = end[LIMIT] == 0
    if stops:
        speed = min(speed, 3.0 * walker["left"] + 0.05)
    want(walker, dx, dy, speed)
    bends = to_bend < 1 and walker["crowding"] < 0.3
    walker["keen"] = bends or speed > _RUN or walker["left"] < walker["reach"] + 0.7
    if to_end <= walker["reach"] and walker["left"] <= 1.5 * walker["reach"] + 0.1:
        walker["signal"] = DONE
        if stops or walker["left"] < 0.1:
            walker["want_speed"] = 0.0
    elif stops and walker["near"] == 0 and walker["left"] < 0.8 and walker["stuck"] > 2:
        # Someone else stands on the very spot, and this is near enough.
        walker["signal"] = DONE
    elif walker["left"] < walker["leeway"] and walker["impatience"] > 0.4:
        walker["signal"] = DONE
    elif not seen and (off > 0.1 or walker["stuck"] > 1):
        walker["signal"] = LOST
    elif walker["left"] < walker["near"]:
        walker["signal"] = NEARING


@inline_kernel
def leads_to(
    surface: Surface, region: int, x: float, y: float, dx: float, dy: float, to_z: float
) -> bool:
    """To that point and not under it, by no long cut across paint that the trail goes round."""
    end, gone, paid = walk_line(surface, region, x, y, dx, dy, UNTIMED)
    gets_there = gone == 1 and is_floor_of(surface, end, x + dx, y + dy, to_z)
    return gets_there and (paid < 0.01 or dx * dx + dy * dy < 1)


@inline_kernel
def keep_spot(walker: Record, x: float, y: float) -> None:
    dx, dy = walker["spot_x"] - x, walker["spot_y"] - y
    off = walker["left"] = np.sqrt(dx * dx + dy * dy)
    if walker["mode"] == ESCAPING:
        want(walker, dx, dy, min(1.5, 8 * off))
        walker["signal"], walker["keen"] = DONE if off < 0.02 else QUIET, 1
    # Having made way, it steps back; a nudge is not worth the step, nor is a place that is taken.
    elif off > (0.04 if walker["want_speed"] > 0 else 0.25) and walker["stuck"] < 2:
        want(walker, dx, dy, min(0.7, 3 * off))
        walker["keen"] = 1
    else:
        walker["want_speed"] = 0.0


@lean_kernel
def clear_length(surface: Surface, points: Array) -> float:
    """Metres of a polyline that can be walked before the ground ends; infinite for all of it."""
    region, x, y, _ = nearest(surface, points[0, 0], points[0, 1], points[0, 2], 0.1, 0.6, 0)
    length = 0.0
    for row in range(1, len(points)):
        if region < 0:
            return length
        dx, dy = points[row, 0] - x, points[row, 1] - y
        region, gone, _paid = walk_line(surface, region, x, y, dx, dy, UNTIMED)
        length += gone * np.sqrt(dx * dx + dy * dy)
        if gone < 1:
            return length
        x, y = points[row, 0], points[row, 1]
    return inf
