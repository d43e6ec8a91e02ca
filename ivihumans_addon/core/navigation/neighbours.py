"""Who is near whom. People see each other as they were at the start of the step, so the order in
which they move, and the number of threads, change nothing."""

from math import floor, inf
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from .footprints import lay_footprint, nearest_offset
from .walkers import ACCOMPANYING, PARKED, QUIET, STANDING, WALKING

MOST_NEAR = 32
MOST_THREATS = 3 * MOST_NEAR  # a footprint is several
FAN = 24  # velocities that a walker weighs
_HEEDED = 12  # people; sight shrinks and grows so as to hold about this many
_SIGHT = (1.25, 4.0)  # metres, from a point `_AHEAD` of the walker
_AHEAD = 0.4
STOREY = 1.3  # people further apart in height do not meet
CELL_X, CELL_Y = 1.0, 1.5  # metres
# Of the usual distance: for two who pass on a stair, and for two who do so chest to chest.
_BRUSHING, _SIDEWAYS = 0.9, 0.72
_TURNS_WITHIN, _PRESSES_AFTER, WORST_JAM = 1.0, 8.0, 16.0  # seconds of a jam
_LEAST_URGE = 1e-3  # only those who stand make way for it

SEEN_RECORD = np.dtype(
    [
        *[(name, np.float64) for name in ("x", "y")],
        *[(name, np.float32) for name in ("vx", "vy", "want_x", "want_y", "rank", "urge")],
        *[(name, np.float32) for name in ("course_x", "course_y", "climb", "veer")],
        *[(name, np.int32) for name in ("party", "yields_to")],
        *[(name, np.int8) for name in ("mode", "under_way", "discs", "wary")],
        ("extra", np.float32),  # metres by which its radius exceeds the surface's
        *[(name, np.float32) for name in ("z", "bearing")],
        # Seconds until it is at its next door, that door's offset from it, and the way through.
        *[(name, np.float32) for name in ("door_in", "door_x", "door_y", "door_dx", "door_dy")],
        ("cell", np.int32),
        *[(name, np.float32) for name in ("claim", "jammed")],
        # From the root to the middle of its footprint's line, and from there to one end; or 0.
        *[(name, np.float32) for name in ("middle_x", "middle_y", "half_x", "half_y")],
    ],
    align=True,
)
_PIN_RECORD = np.dtype([*[(name, np.float32) for name in "xyz"], ("agent", np.int32)])

# What one walker works with while it decides. Offsets are from it, between the nearest points of
# any footprints, and `ahead` is the way it wants.
VIEW_RECORD = np.dtype(
    [
        *[(name, np.int64) for name in ("count", "threats", "long")],  # 1 if any has a footprint
        *[(name, np.float64, (MOST_NEAR,)) for name in ("dx", "dy", "distance")],
        *[(name, np.float32, (MOST_THREATS,)) for name in ("ahead", "left", "on", "across")],
        *[(name, np.float32, (MOST_THREATS,)) for name in ("keep", "squeeze")],
        *[(name, np.float32, (FAN,)) for name in ("fan_on", "fan_across", "free", "score")],
        ("near", np.int32, (MOST_NEAR + 2,)),
    ]
)


class Crowd(NamedTuple):
    """A grid with no bounds: cells share a table, in which each row of cells is one run."""

    seen: Any  # (a,) SEEN_RECORD
    present: Array  # (a,) int32: the agents that are there, and then rubbish
    pins: Any  # (a,) _PIN_RECORD: the same, in the order of their cells
    starts: Array  # (2**k + 2,) int32: where each cell's pins start, and how many pins there are
    stride: int  # from a cell to the one in the next row

    @classmethod
    def of(cls, count: int) -> "Crowd":
        cells = max(1 << count.bit_length(), 4096)
        return cls(
            np.zeros(count, SEEN_RECORD),
            np.zeros(count, np.int32),
            np.zeros(count, _PIN_RECORD),
            np.zeros(cells + 2, np.int32),
            int(1.05 * cells**0.5) | 1,
        )


@inline_kernel
def _show(seen: Record, walker: Record, agent: int) -> None:
    seen["want_x"], seen["want_y"] = walker["want_x"], walker["want_y"]
    seen["course_x"], seen["course_y"] = walker["course_x"], walker["course_y"]
    seen["veer"], seen["wary"] = walker["veer"], walker["wary"]
    if walker["discs"] | seen["discs"]:
        seen["discs"] = walker["discs"]
        lay_footprint(seen, walker)
    seen["rank"], seen["urge"] = walker["rank"], walker["urge"]
    seen["party"] = agent if walker["leader"] < 0 else walker["leader"]
    seen["yields_to"], seen["under_way"] = walker["yields_to"], walker["want_speed"] > 0
    walks = walker["mode"] in (WALKING, ACCOMPANYING)
    seen["climb"], seen["jammed"] = walker["climb"] * walks, walker["jammed"] * walks
    if walker["climb"] and (walker["deferring"] or walker["want_speed"] == 0):
        seen["jammed"] = WORST_JAM  # It waits, and whoever is stuck may squeeze past it.
    seen["claim"], seen["door_in"] = walker["claim"], inf
    if walker["door_in"] < inf and walker["mode"] == WALKING:
        seen["door_in"] = (walker["door_in"] - walker["along"]) / walker["pace"]
        seen["door_x"], seen["door_y"] = walker["door_x"] - seen["x"], walker["door_y"] - seen["y"]
        seen["door_dx"], seen["door_dy"] = walker["door_dx"], walker["door_dy"]
    if walker["mode"] >= PARKED:
        speed = np.sqrt(seen["vx"] ** 2 + seen["vy"] ** 2) + 1e-9
        seen["want_x"], seen["want_y"] = seen["vx"] / speed, seen["vy"] / speed
        seen["course_x"], seen["course_y"], seen["veer"] = seen["want_x"], seen["want_y"], 0.0
        seen["urge"] = _LEAST_URGE if speed > 0.3 else 0.0


@lean_kernel
def survey(
    crowd: Crowd, walkers: Array, position: Array, velocity: Array, heading: Array, posture: Array
) -> int:
    """Note how everyone stands, and sort them into cells. Returns how many are there."""
    starts, mask, count = crowd.starts, len(crowd.starts) - 3, 0
    for cell in range(len(starts)):
        starts[cell] = 0
    for i in range(len(walkers)):
        walker, seen = walkers[i], crowd.seen[i]
        walker["signal"], seen["mode"] = QUIET, walker["mode"] if posture[i] else 0
        if seen["mode"] == 0:
            continue
        seen["x"], seen["y"], seen["z"] = position[i, 0], position[i, 1], position[i, 2]
        seen["vx"], seen["vy"] = velocity[i, 0], velocity[i, 1]
        seen["bearing"] = heading[i] - walker["twist"]
        if seen["mode"] < STANDING:
            continue
        _show(seen, walker, i)
        if walker["leader"] >= 0:
            leader = walkers[walker["leader"]]
            leader["straggle"] = max(leader["straggle"], walker["lag"])
        x, y = seen["x"] + seen["middle_x"], seen["y"] + seen["middle_y"]
        seen["cell"] = (floor(x / CELL_X) + floor(y / CELL_Y) * crowd.stride) & mask
        starts[seen["cell"] + 2] += 1
        crowd.present[count] = i
        count += 1
    for cell in range(2, len(starts)):
        starts[cell] += starts[cell - 1]
    for k in range(count):
        seen = crowd.seen[crowd.present[k]]
        pin = crowd.pins[starts[seen["cell"] + 1]]
        pin["x"], pin["y"] = seen["x"] + seen["middle_x"], seen["y"] + seen["middle_y"]
        pin["z"], pin["agent"] = seen["z"], crowd.present[k]
        starts[seen["cell"] + 1] += 1
    return count


@inline_kernel
def agreement(walker: Record, other: Record) -> float:
    """1 for two who go the same way, and -1 for opposite ways."""
    level = walker["course_x"] * other["course_x"] + walker["course_y"] * other["course_y"]
    on_stairs = 1.0 * walker["climb"] * other["climb"]
    return on_stairs if on_stairs else level


@inline_kernel
def squeeze(me: Record, other: Record) -> float:
    """The share of the usual distance that two people keep. Less, when they have to get past.

    In a jam they first turn sideways. If even that frees nobody, they press through.
    """
    if me["jammed"] == 0 and me["climb"] == 0:
        return 1.0
    jammed = min(me["jammed"], other["jammed"])
    share = _BRUSHING if me["climb"] * other["climb"] < 0 else 1.0
    if jammed == 0 or agreement(me, other) >= 0:
        return share
    pressing = min(max(jammed - _PRESSES_AFTER, 0.0) / (WORST_JAM - _PRESSES_AFTER), 1.0)
    return (share - (share - _SIDEWAYS) * min(jammed / _TURNS_WITHIN, 1.0)) * (1 - pressing)


@lean_kernel
def claim_against(crowd: Crowd, me: Record, reach: float) -> float:
    """The best claim of those within `reach` ahead who climb the other way, or -1."""
    starts, x, y, best = crowd.starts, me["x"], me["y"], -1.0
    mask, total = len(starts) - 3, starts[len(starts) - 1]
    west, east = floor((x - reach) / CELL_X), floor((x + reach) / CELL_X) + 1
    for row in range(floor((y - reach) / CELL_Y), floor((y + reach) / CELL_Y) + 1):
        first, last = (west + row * crowd.stride) & mask, (east + row * crowd.stride) & mask
        for slot in range(starts[first], starts[last] + (total if last < first else 0)):
            pin = crowd.pins[slot if slot < total else slot - total]
            within = (pin["x"] - x) ** 2 + (pin["y"] - y) ** 2 < reach * reach
            ahead = -0.5 < (pin["z"] - me["z"]) * me["climb"] < reach
            if within and ahead and crowd.seen[pin["agent"]]["climb"] * me["climb"] < 0:
                best = max(best, 1.0 * crowd.seen[pin["agent"]]["claim"])
    return best


@inline_kernel
def look_around(crowd: Crowd, walker: Record, agent: int, view: Record, size: float) -> None:
    """Fill in `near`, `count` and the offsets. `size` scales distances to the agents' radius."""
    me, starts, near = crowd.seen[agent], crowd.starts, view["near"]
    mask, total = len(starts) - 3, starts[len(starts) - 1]
    lead = _AHEAD * size if walker["want_speed"] > 0 else 0.0
    x, y = me["x"] + lead * walker["want_x"], me["y"] + lead * walker["want_y"]
    sight, count = walker["sight"] / 0.75, MOST_NEAR + 1
    if me["discs"]:
        x, y = x + me["middle_x"], y + me["middle_y"]
        sight += np.sqrt(me["half_x"] ** 2 + me["half_y"] ** 2) + me["extra"]
    while count > MOST_NEAR and sight > 0.5 * size:
        sight, count = 0.75 * sight, 0
        west, east = floor((x - sight) / CELL_X), floor((x + sight) / CELL_X) + 1
        for row in range(floor((y - sight) / CELL_Y), floor((y + sight) / CELL_Y) + 1):
            first, last = (west + row * crowd.stride) & mask, (east + row * crowd.stride) & mask
            for slot in range(starts[first], starts[last] + (total if last < first else 0)):
                pin = crowd.pins[np.uint64(slot if slot < total else slot - total)]
                near[np.uint64(min(count, MOST_NEAR))] = pin["agent"]
                within = (pin["x"] - x) ** 2 + (pin["y"] - y) ** 2 < sight * sight
                count += within & (abs(pin["z"] - me["z"]) < STOREY) & (pin["agent"] != agent)
    sight *= np.sqrt(np.sqrt(_HEEDED / (count + 0.5)))
    walker["sight"] = max(min(sight, _SIGHT[1]), _SIGHT[0] * size)
    view["count"] = min(count, MOST_NEAR)
    for k in range(view["count"]):
        other = crowd.seen[near[k]]
        dx, dy = other["x"] - me["x"], other["y"] - me["y"]
        if me["discs"] | other["discs"]:
            dx, dy = nearest_offset(me, other, dx, dy)
        view["dx"][k], view["dy"][k] = dx, dy
        view["distance"][k] = np.sqrt(dx * dx + dy * dy) + 1e-9
