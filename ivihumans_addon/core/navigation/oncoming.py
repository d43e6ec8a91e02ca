"""Minding those who come the other way: picking a side early, and keeping a wider berth."""

from math import floor, inf

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from ..world.clock import STEP
from .following import share_clear
from .neighbours import CELL_X, CELL_Y, STOREY, Crowd, agreement
from .surface import Surface
from .walkers import BEATS, WARY

_AHEAD, _AROUND = 4.5, 2.0  # metres to the middle of what it looks over, and from there
_A_STREAM = 2  # people, who are passed one by one, and from whom on they count as a stream
_PASSED = 1.3  # metres to the left from which they are out of its way already
_CALMING = 8  # of `WARY`, at each decision
_LAST_METRES = 3.0
_TWO_ABREAST = 0.7  # metres of free width, of which a berth takes half of any more
_STREET = 1.6  # metres of free width, under which two streams must keep to the very walls
_ROOMY = 5.0  # metres to each side within which walls make a street


@lean_kernel
def look_far(surface: Surface, crowd: Crowd, manners: Record, walker: Record, me: Record) -> None:
    """Set `foreseen`, from a stream that is still beyond those whom it heeds."""
    want_x, want_y, starts = walker["want_x"], walker["want_y"], crowd.starts
    x, y = me["x"] + _AHEAD * want_x, me["y"] + _AHEAD * want_y
    mask, total, count, in_way, lefts = len(starts) - 3, starts[len(starts) - 1], 0, 0.0, 0.0
    west, east = floor((x - _AROUND) / CELL_X), floor((x + _AROUND) / CELL_X) + 1
    for row in range(floor((y - _AROUND) / CELL_Y), floor((y + _AROUND) / CELL_Y) + 1):
        first, last = (west + row * crowd.stride) & mask, (east + row * crowd.stride) & mask
        for slot in range(starts[first], starts[last] + (total if last < first else 0)):
            pin = crowd.pins[slot if slot < total else slot - total]
            dx, dy, other = pin["x"] - x, pin["y"] - y, crowd.seen[pin["agent"]]
            within = dx * dx + dy * dy < _AROUND**2 and abs(pin["z"] - me["z"]) < STOREY
            if within and other["under_way"] and agreement(walker, other) < -0.7:
                left = dy * want_x - dx * want_y
                in_way += min(max(_PASSED - left, 0.0), 1.0)
                count, lefts = count + 1, lefts + left
    walker["foreseen"] = 0.0
    if count > _A_STREAM:
        dx, dy = x - me["x"] - lefts / count * want_y, y - me["y"] + lefts / count * want_x
        if share_clear(surface, walker["region"], me["x"], me["y"], dx, dy) == 1:
            walker["foreseen"] = manners["far_veer"] * in_way / count * (1 - _A_STREAM / count)


@inline_kernel
def _heed_others(seen: Array, manners: Record, walker: Record, view: Record) -> float:
    """From 0 to 1. Wariness passes back along a stream, so that it does not bunch."""
    wary = 1.0 * (walker["foreseen"] > 0)
    for k in range(view["count"]):
        other = seen[view["near"][k]]
        ahead = view["dx"][k] * walker["want_x"] + view["dy"][k] * walker["want_y"] > 0
        wary = max(wary, manners["passed_back"] * other["wary"] / WARY * ahead)
        wary = 1.0 if other["under_way"] and agreement(walker, other) < -0.5 else wary
    return wary


@lean_kernel
def keep_berth(
    surface: Surface, seen: Array, manners: Record, walker: Record, me: Record, view: Record
) -> None:
    """Set `wary`, `berth` and `aside`.

    The berth is given up at a door or a goal, and by whoever cannot get on: people then press by.
    """
    if walker["held"] > manners["forbearance"] or walker["door_in"] < inf:
        walker["wary"] = -WARY
    elif walker["wary"] < 0:
        walker["wary"] = min(walker["wary"] + WARY * BEATS * STEP / manners["resigned"] + 1, 0)
    else:
        wary = int(WARY * _heed_others(seen, manners, walker, view)) * is_hemmed(manners, walker)
        walker["wary"] = max(wary, walker["wary"] - _CALMING, 0)
    x, y, region = me["x"], me["y"], walker["region"]
    dx, dy = -_ROOMY * walker["want_y"], _ROOMY * walker["want_x"]
    left = share_clear(surface, region, x, y, dx, dy)
    right = share_clear(surface, region, x, y, -dx, -dy)
    over = manners["own_side"] - right / (left + right + 1e-9)
    width = _ROOMY * (left + right)
    in_street = left < 1 and width > _STREET
    walker["aside"] = min(max(over / manners["side_fade"], 0.0), 1.0) * in_street
    share = min(2 * walker["wary"] / WARY, walker["left"] / _LAST_METRES - 0.5, 1.0)
    room = (width - _TWO_ABREAST) / 2
    walker["berth"] = max(min(manners["berth"] * share, room), 0.0)


@inline_kernel
def is_hemmed(manners: Record, walker: Record) -> bool:
    """Among fewer people, the room that is kept for comfort is enough."""
    return walker["sight"] < manners["hemmed"] or walker["foreseen"] > 0
