"""Breaking deadlocks. Someone who is held up asks for way, and the lower-ranked gives it.

Whoever gives way passes the request on, so a file of people backs out of a corridor together.
"""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import lean_kernel
from ..world.clock import STEP
from .queries import UNTIMED, walk_line
from .surface import Surface
from .walkers import STANDING, WALKING

_PATIENCE = 1.1  # seconds held up before asking
_DEADLOCK = 4.0  # seconds without moving, after which ranks are drawn again
_BERTH = 0.55  # metres from the asker's line that count as out of the way
_ASKS_WITHIN = 1.1
_STRIDE = 0.7  # metres of each step aside that is considered


@lean_kernel
def draw_rank(walker: Record, salt: int) -> None:
    mixed = (np.uint64(walker["id"]) + np.uint64(salt) * np.uint64(2**32 + 15)) * np.uint64(
        0x9E3779B97F4A7C15
    )
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    walker["rank"] = 0.01 + 0.99 * float(mixed >> np.uint64(40)) / 2**24


@lean_kernel
def _asker(walkers: Array, position: Array, neighbours: Array, asking: Array, i: int) -> int:
    """The highest-ranked neighbour to whom this walker should give way, or -1."""
    walker, found = walkers[i], -1
    rank = walker["rank"] if walker["mode"] == WALKING and not walker["deferring"] else 0.0
    for j in neighbours[i]:
        if j < 0 or asking[j, 0] <= rank:
            continue
        dx, dy = position[i, 0] - position[j, 0], position[i, 1] - position[j, 1]
        ahead, aside = dx * asking[j, 1] + dy * asking[j, 2], dy * asking[j, 1] - dx * asking[j, 2]
        # Whoever has stepped aside stays there until the asker is past.
        berth = _BERTH + (0.4 if walker["yielding"] > 0 else -0.1)
        same_way = walker["want_x"] * asking[j, 1] + walker["want_y"] * asking[j, 2] > 0.5
        in_a_queue = same_way and walker["mode"] == WALKING
        if 0 < ahead < _ASKS_WITHIN and abs(aside) < berth and not in_a_queue:
            found, rank = j, asking[j, 0]
    return found


@lean_kernel
def _step_aside(
    surface: Surface, walker: Record, x: float, y: float, ahead: float, aside: float, way: Array
) -> None:
    """Aim for the most room from the asker's line, or failing that, back off along it."""
    best, walker["want_speed"] = -inf, 0.0
    for k in range(13 if abs(aside) < _BERTH else 0):
        angle = (k - 6) * np.pi / 11
        forwards, leftwards = np.cos(angle), np.sin(angle)
        dx, dy = forwards * way[1] - leftwards * way[2], forwards * way[2] + leftwards * way[1]
        gone = walk_line(surface, walker["region"], x, y, dx * _STRIDE, dy * _STRIDE, UNTIMED)[1]
        reached = min(abs(aside + leftwards * gone * _STRIDE), _BERTH + 0.05)
        closing = min(forwards * ahead + leftwards * aside, 0.0)
        score = (reached if reached > 0.4 else 0.3 * reached) + 2 * closing
        score += 0.25 * forwards * gone * (1 if reached < _BERTH else -1)
        if gone > 0.1 and score > best:
            best, walker["want_x"], walker["want_y"], walker["want_speed"] = score, dx, dy, 0.8


@lean_kernel
def give_way(
    surface: Surface, walkers: Array, position: Array, neighbours: Array, asking: Array, salt: int
) -> None:
    """`asking` (a, 3) has each walker's urge and direction, as they were before this step."""
    for i in range(len(walkers)):
        walker = walkers[i]
        if walker["mode"] != WALKING and walker["mode"] != STANDING:
            walker["urge"] = 0.0
            continue
        if walker["stuck"] > _DEADLOCK or walker["rank"] == 0:
            draw_rank(walker, salt)
            walker["stuck"] = 0.0
        j = _asker(walkers, position, neighbours, asking, i)
        held_up = walker["impatience"] > _PATIENCE and not walker["deferring"]
        walker["urge"] = walker["rank"] if held_up and walker["mode"] == WALKING else 0.0
        if j >= 0:
            x, y, way = position[i, 0], position[i, 1], asking[j]
            dx, dy = x - position[j, 0], y - position[j, 1]
            ahead, aside = dx * way[1] + dy * way[2], dy * way[1] - dx * way[2]
            _step_aside(surface, walker, x, y, ahead, aside, way)
            walker["yielding"] = 0.5
            # Just under the asker's, so that the request never comes back to it.
            passes_on = walker["want_speed"] > 0 and walker["impatience"] > 0.3
            walker["urge"] = way[0] - 1e-6 if passes_on else 0.0
            walkers[j]["impatience"] = max(walkers[j]["impatience"], _PATIENCE + 0.2)
        elif walker["yielding"] > 0:
            walker["yielding"] -= STEP
            walker["want_speed"], walker["urge"] = 0.0, 0.0
