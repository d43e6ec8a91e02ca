"""Breaking deadlocks. Someone who is held up asks for way, and the lower-ranked gives it.

Whoever gives way passes the request on, so a file of people backs out of a corridor together.
Where that cannot work, on a stair or in a gridlock, people squeeze past each other.
"""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from .neighbours import WORST_JAM, agreement
from .queries import UNTIMED, walk_line
from .surface import Surface
from .walkers import DRIVEN, STANDING, WALKING

_PATIENCE = 1.1  # seconds held up before asking
_DEADLOCK = 4.0  # seconds without moving, after which ranks are drawn again
_GETTING_ON, _NEW_WAY = 0.3, 1.5  # metres less, and more, that are left to walk
_JAM, _JAM_ON_STAIRS = 30.0, 1.0  # seconds without getting on, from which it squeezes past others
_BERTH = 0.55  # metres from the asker's line that count as out of the way
_ASKS_WITHIN = 1.1
_SAME_WAY = 0.5  # the cosine of the angle within which two are in one queue
_STRIDE = 0.7  # metres of each step aside that is considered


@inline_kernel
def _draw_rank(walker: Record, salt: int) -> None:
    mixed = (np.uint64(walker["id"]) + np.uint64(salt) * np.uint64(2**32 + 15)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    walker["rank"] = 0.01 + 0.99 * float(mixed >> np.uint64(40)) / 2**24


@inline_kernel
def _asker(seen: Array, walker: Record, agent: int, view: Record) -> int:
    """In the view, the highest-ranked neighbour to whom this walker should give way, or -1."""
    stands, found = walker["mode"] == STANDING or walker["want_speed"] == 0, -1
    rank = 0.0 if stands or walker["deferring"] else walker["rank"]
    for k in range(view["count"]):
        other, dx, dy = seen[view["near"][k]], -view["dx"][k], -view["dy"][k]
        if other["yields_to"] == agent:
            # It keeps asking until it is past.
            walker["impatience"] = max(walker["impatience"], _PATIENCE + 0.3)
        # A companion never gets past its leader, whose steps aside take its place along with them.
        for_itself = other["party"] == agent and other["yields_to"] < 0
        if other["urge"] <= rank or for_itself:
            continue
        way_x, way_y = other["want_x"], other["want_y"]
        ahead, aside = dx * way_x + dy * way_y, dy * way_x - dx * way_y
        # Whoever has stepped aside stays there until the asker is past.
        berth = _BERTH + (0.4 if walker["yielding"] > 0 else -0.1)
        berth += seen[agent]["extra"] + other["extra"]
        same_way = agreement(walker, other) > _SAME_WAY and other["yields_to"] < 0
        on_landing = walker["deferring"] and other["claim"] == inf
        in_a_queue = same_way and walker["mode"] != STANDING and not on_landing
        if walker["climb"] * other["climb"] < 0 and not (stands or walker["deferring"]):
            continue  # Nobody backs down a stair: they squeeze past.
        if 0 < ahead < _ASKS_WITHIN and abs(aside) < berth and not in_a_queue:
            found, rank = k, other["urge"]
    return found


@inline_kernel
def _step_aside(surface: Surface, walker: Record, me: Record, asker: Record) -> None:
    """Aim for the most room from the asker's line, or failing that, back off along it."""
    x, y, berth = me["x"], me["y"], _BERTH + me["extra"] + asker["extra"]
    way_x, way_y, dx, dy = asker["want_x"], asker["want_y"], x - asker["x"], y - asker["y"]
    ahead, aside = dx * way_x + dy * way_y, dy * way_x - dx * way_y
    best, walker["want_speed"] = -inf, 0.0
    for k in range(13 if abs(aside) < berth else 0):
        angle = (k - 6) * np.pi / 11
        forwards, leftwards = np.cos(angle), np.sin(angle)
        dx, dy = forwards * way_x - leftwards * way_y, forwards * way_y + leftwards * way_x
        gone = walk_line(surface, walker["region"], x, y, dx * _STRIDE, dy * _STRIDE, UNTIMED)[1]
        reached = min(abs(aside + leftwards * gone * _STRIDE), berth + 0.05)
        closing = min(forwards * ahead + leftwards * aside, 0.0)
        score = (reached if reached > 0.4 else 0.3 * reached) + 2 * closing
        score += 0.25 * forwards * gone * (1 if reached < berth else -1)
        if gone > 0.1 and score > best:
            best, walker["want_x"], walker["want_y"], walker["want_speed"] = score, dx, dy, 0.8


@lean_kernel
def _yield(surface: Surface, seen: Array, walker: Record, agent: int, view: Record) -> None:
    k = _asker(seen, walker, agent, view)
    if k >= 0 and walker["mode"] != DRIVEN:
        asker = seen[view["near"][k]]
        _step_aside(surface, walker, seen[agent], asker)
        walker["yielding"], walker["yields_to"] = 0.5, view["near"][k]
        # Just under the asker's, so that the request never comes back to it.
        passes_on = walker["want_speed"] > 0 and walker["impatience"] > 0.3
        walker["urge"] = asker["urge"] - 1e-5 if passes_on else 0.0


@inline_kernel
def note_jam(walker: Record, opposed: bool, elapsed: float) -> None:
    """Keep `jammed`. `opposed` is whether anyone in view comes the other way."""
    if walker["left"] > walker["least_left"] + _NEW_WAY:
        walker["least_left"] = walker["left"]
    if walker["deferring"] or walker["left"] < walker["least_left"] - _GETTING_ON:
        walker["least_left"], walker["held"] = walker["left"], 0.0
    elif walker["mode"] == WALKING:
        walker["held"] += elapsed
    else:
        walker["held"] = walker["stalled"]
    stuck = opposed and walker["held"] > (_JAM_ON_STAIRS if walker["climb"] else _JAM)
    jammed = walker["jammed"] + (elapsed if stuck else -elapsed)
    walker["jammed"] = min(max(jammed, 0.0), WORST_JAM)


@inline_kernel
def give_way(
    surface: Surface,
    seen: Array,
    walker: Record,
    agent: int,
    view: Record,
    asked: bool,
    clock: tuple[float, int],
) -> None:
    """`asked` is whether anyone in view asks for way or gives it.

    `clock` has the seconds since its last decision, and a salt for drawing ranks.
    """
    if walker["stuck"] > _DEADLOCK or walker["rank"] == 0:
        _draw_rank(walker, clock[1])
        walker["stuck"] = 0.0
    held_up = walker["impatience"] > _PATIENCE and not walker["deferring"]
    walker["urge"] = walker["rank"] if held_up and walker["mode"] != STANDING else 0.0
    if walker["mode"] == DRIVEN and held_up:
        walker["urge"] = 1.0
    walker["yields_to"] = -1
    if asked:
        _yield(surface, seen, walker, agent, view)
    if walker["yields_to"] < 0 and walker["yielding"] > 0:
        walker["yielding"] -= clock[0]
        walker["want_speed"], walker["urge"] = 0.0, 0.0
