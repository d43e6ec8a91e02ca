"""Moving the bodies by one step: inertia, contact, walls, height and heading."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel, parallel_kernel, parallel_range
from ..world.clock import STEP
from .deciding import decide
from .footprints import nearest_offset
from .neighbours import Crowd, squeeze
from .queries import UNTIMED, height_at, slide, walk_line
from .spacing import CONTACT
from .surface import Surface
from .walkers import BEATS, ESCAPING, PARKED, STANDING, STEERED

_RESPONSE = 0.2  # seconds in which velocity follows a choice
_ACCELERATION = 2.2  # m/s², and three times as much to slow down or turn
_TURNING = 4.5  # radians a second, at most
_TREAD = 0.28  # metres over which the ground's height is averaged at a walk
_INSIDE = 0.05  # metres within its region at which a step cannot have met a wall


class Kinematics(NamedTuple):
    """All that a step reads and writes, besides the surface and the crowd."""

    walkers: Any
    trails: Array
    manners: Any  # (1,)
    views: Any  # a VIEW_RECORD for each share of the work
    ground: int  # the number of the surface. Only those who walk on it are moved
    level: Array  # (r,) bool: the region and those about it lie at one height
    position: Array
    velocity: Array
    heading: Array


@inline_kernel
def wrapped(angle: float) -> float:
    return angle - 2 * np.pi * np.rint(angle * (0.5 / np.pi))


@inline_kernel
def _accelerated(walker: Record, vx: float, vy: float) -> tuple[float, float]:
    to_x, to_y = walker["chosen_x"], walker["chosen_y"]
    dx, dy = (to_x - vx) * (STEP / _RESPONSE), (to_y - vy) * (STEP / _RESPONSE)
    most = _ACCELERATION * STEP * (1 if dx * vx + dy * vy >= 0 else 3)
    if dx * dx + dy * dy > most * most:
        scale = most / np.sqrt(dx * dx + dy * dy)
        dx, dy = dx * scale, dy * scale
    vx, vy = vx + dx, vy + dy
    return (0.0, 0.0) if to_x == 0 and to_y == 0 and vx * vx + vy * vy < 0.03**2 else (vx, vy)


@inline_kernel
def _push(seen: Array, walker: Record, agent: int, usual: float) -> tuple[float, float]:
    """Away from those whom it would overlap after this step. Someone standing gives less."""
    me, push_x, push_y = seen[agent], 0.0, 0.0
    for k in range(walker["contact_count"]):
        other = seen[walker["contacts"][k]]
        dx = me["x"] - other["x"] + (me["vx"] - other["vx"]) * STEP
        dy = me["y"] - other["y"] + (me["vy"] - other["vy"]) * STEP
        if me["discs"] | other["discs"]:
            dx, dy = nearest_offset(other, me, dx, dy)
        apart = usual + me["extra"] + other["extra"]
        if dx * dx + dy * dy < (apart - 1e-3) ** 2 and other["mode"] >= STANDING:
            if dx == 0 and dy == 0:
                dy = 1e-6 if agent > walker["contacts"][k] else -1e-6
            distance = np.sqrt(dx * dx + dy * dy)
            stands, other_stands = me["mode"] == STANDING, other["mode"] == STANDING
            share = 0.5 if stands == other_stands else 0.0 if stands else 1.0
            overlap = max(apart * squeeze(me, other) - distance, 0.0)
            depth = min((1.0 if other["mode"] >= PARKED else share) * overlap, 0.06)
            push_x, push_y = push_x + dx / distance * depth, push_y + dy / distance * depth
    return push_x, push_y


@lean_kernel
def _ground_height(
    surface: Surface, region: int, x: float, y: float, vx: float, vy: float
) -> float:
    """Averaged along the way, so that stairs are climbed as a ramp is."""
    speed = np.sqrt(vx * vx + vy * vy)
    if speed == 0:
        return height_at(surface, region, x, y)
    total, span = 0.0, _TREAD / max(speed, 0.4)
    for k in range(6):
        dx, dy = vx * span * (k - 2.5) / 6, vy * span * (k - 2.5) / 6
        there, gone, _ = walk_line(surface, region, x, y, dx, dy, UNTIMED)
        total += height_at(surface, there, x + dx * gone, y + dy * gone)
    return total / 6


@inline_kernel
def _turned(walker: Record, heading: float) -> float:
    goal = walker["bearing"] + walker["twist"]
    error = 0.0 if np.isnan(goal) else wrapped(goal - heading)
    most = _TURNING if walker["mode"] != STANDING else 0.55 * _TURNING
    walker["turn_rate"] += 0.4 * (min(max(5.5 * error, -most), most) - walker["turn_rate"])
    if (abs(error) < 1e-4) & (abs(walker["turn_rate"]) < 1e-3):
        walker["turn_rate"] = 0.0
    return heading + walker["turn_rate"] * STEP


@inline_kernel
def _keep_score(walker: Record, moved_x: float, moved_y: float) -> None:
    wanted, want_x, want_y = walker["want_speed"], walker["want_x"], walker["want_y"]
    progress = walker["chosen_x"] * want_x + walker["chosen_y"] * want_y
    moved = moved_x * want_x + moved_y * want_y
    held_up = (wanted > 0.1) & (progress < 0.45 * min(wanted, 1.0))
    impatience = min(max(walker["impatience"] + (STEP if held_up else -STEP), 0.0), 2.0)
    still = (wanted > 0.1) & (moved < min(0.1, 0.3 * wanted) * STEP)
    walker["stuck"] = max(walker["stuck"] + (STEP if still else -0.5 * STEP), 0.0)
    walker["stalled"] = (
        walker["stalled"] + STEP if still else max(walker["stalled"] - 4 * STEP, 0.0)
    )
    walker["impatience"] = max(impatience, min(walker["stuck"] - 0.5, 2.0))
    walker["along"] += moved


@inline_kernel
def _move(surface: Surface, seen: Array, motion: Kinematics, i: int, time: float) -> None:
    walker, position, velocity = motion.walkers[i], motion.position, motion.velocity
    x, y, mode = position[i, 0], position[i, 1], walker["mode"]
    vx, vy = _accelerated(walker, velocity[i, 0], velocity[i, 1])
    push_x, push_y = _push(seen, walker, i, CONTACT * surface.radius)
    dx, dy = vx * STEP + push_x, vy * STEP + push_y
    if mode == ESCAPING:
        dx, dy = walker["chosen_x"] * STEP, walker["chosen_y"] * STEP
    elif mode != STEERED:
        box, to_x, to_y = surface.regions[walker["region"]], x + dx, y + dy
        margin = min(to_x - box["x0"], box["x1"] - to_x, to_y - box["y0"], box["y1"] - to_y)
        moves = dx != 0 or dy != 0
        if margin < _INSIDE and moves:
            walker["region"], to_x, to_y = slide(surface, walker["region"], x, y, dx, dy, time)
            dx, dy = to_x - x, to_y - y
        z = surface.regions[walker["region"]]["z"]
        if not motion.level[walker["region"]]:
            z = _ground_height(surface, walker["region"], to_x, to_y, vx, vy)
        position[i, 2] += (z - position[i, 2]) * (0.7 if moves else 0.3)
    position[i, 0], position[i, 1] = x + dx, y + dy
    # Walls and people take speed away, but a push gives none.
    if dx * dx + dy * dy < 0.98 * (vx * vx + vy * vy) * STEP**2:
        vx, vy = dx / STEP, dy / STEP
    velocity[i, 0], velocity[i, 1] = vx, vy
    motion.heading[i] = _turned(walker, motion.heading[i])
    _keep_score(walker, dx, dy)


@lean_kernel
def advance(
    surface: Surface,
    crowd: Crowd,
    motion: Kinematics,
    clock: tuple[int, float, int],
    share: int,
    shares: int,
) -> None:
    """Let one share of those present decide and move. Each writes only to its own rows."""
    total = crowd.starts[len(crowd.starts) - 1]
    view, manners = motion.views[share], motion.manners[0]
    for k in range(total * share // shares, total * (share + 1) // shares):
        i = crowd.present[k]
        walker = motion.walkers[i]
        if walker["mode"] < PARKED and walker["ground"] == motion.ground:
            if walker["keen"] or walker["beat"] == clock[0] % BEATS:
                decide(surface, motion.trails, crowd, manners, walker, i, view, clock)
            _move(surface, crowd.seen, motion, i, clock[1])


@parallel_kernel
def advance_on_all_cores(
    surface: Surface, crowd: Crowd, motion: Kinematics, clock: tuple[int, float, int]
) -> None:
    shares = len(motion.views)
    for share in parallel_range(shares):
        signed: Any = np.int64(share)  # numba counts this loop without a sign
        advance(surface, crowd, motion, clock, signed, shares)
