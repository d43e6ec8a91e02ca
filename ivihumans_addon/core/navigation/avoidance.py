"""Going round other people, by the heuristic of Moussaïd, Helbing and Theraulaz.

Of the directions α from the wanted one, take that which leaves the least still to walk,
d(α)² = H² + f(α)² − 2·H·f(α)·cos α, where f is the distance free of collisions up to the horizon H.
Walk no faster than f / τ.
"""  # noqa: RUF002

import numpy as np

from ..arrays import Array, Record
from ..kernels import kernel, lean_kernel
from .queries import UNTIMED, walk_line
from .surface import Surface
from .walkers import STANDING, STEERED, WALKING

_HORIZON = 3.0  # metres
_HEADWAY = 0.55  # τ, seconds
_ANGLES = (0.05, 0.12, 0.22, 0.36, 0.55, 0.8, 1.1, 1.45)
# Metres between two bodies' radii: left alone, and when squeezing past.
_COMFORT, _SQUEEZE = 0.24, -0.03
_RIGHT_HAND = 0.06  # a shared habit, so that two who meet pick the same side
_STEADINESS = 0.25  # the cost of a change of direction, so that a choice is kept


@lean_kernel
def _free_distance(others: Array, count: int, vx: float, vy: float, horizon: float) -> float:
    """Rows of `others` have the offset, the velocity and the distance to keep."""
    speed = np.sqrt(vx * vx + vy * vy)
    for k in range(count):
        x, y, closing_x, closing_y = (
            others[k, 0],
            others[k, 1],
            vx - others[k, 2],
            vy - others[k, 3],
        )
        approach, squared = x * closing_x + y * closing_y, closing_x**2 + closing_y**2
        root = approach * approach - squared * (x * x + y * y - others[k, 4] ** 2)
        if approach > 0 and root > 0:
            horizon = min(horizon, speed * max(approach - np.sqrt(root), 0.0) / squared)
    return horizon


@lean_kernel
def _goes_first(walker: Record, other: Record, dx: float, dy: float) -> bool:
    """Of two who are going the same way, only the one behind holds back; or both would."""
    if walker["mode"] != WALKING or other["mode"] != WALKING or other["want_speed"] == 0:
        return False
    if walker["want_x"] * other["want_x"] + walker["want_y"] * other["want_y"] < 0.3:
        return False
    lag = dx * (walker["want_x"] + other["want_x"]) + dy * (walker["want_y"] + other["want_y"])
    return lag < 0.1 * (walker["rank"] - other["rank"])


@lean_kernel
def _gather(
    surface: Surface,
    walkers: Array,
    position: Array,
    velocity: Array,
    nearby: Array,
    i: int,
    others: Array,
) -> int:
    walker, x, y, count = walkers[i], position[i, 0], position[i, 1], 0
    haste = min(walker["impatience"] / 0.7 + (walker["yielding"] > 0), 1.0)
    keep = 2 * surface.radius + _COMFORT + (_SQUEEZE - _COMFORT) * haste
    for j in nearby:
        if j < 0:
            break
        dx, dy = position[j, 0] - x, position[j, 1] - y
        distance = np.sqrt(dx * dx + dy * dy)
        if dx * walker["want_x"] + dy * walker["want_y"] < -0.3 * distance:
            continue
        if _goes_first(walker, walkers[j], dx, dy):
            continue
        if distance > 1.2 and walk_line(surface, walker["region"], x, y, dx, dy, UNTIMED)[1] < 1:
            continue
        others[count, 0], others[count, 1] = dx, dy
        others[count, 2], others[count, 3] = velocity[j, 0], velocity[j, 1]
        # Someone already closer than that is only not approached any further.
        others[count, 4] = max(min(keep, distance - 0.01), 2 * surface.radius + _SQUEEZE)
        oncoming = velocity[j, 0] * walker["want_x"] + velocity[j, 1] * walker["want_y"] < -0.5
        aside = abs(dy * walker["want_x"] - dx * walker["want_y"])
        if oncoming and distance > 1.5 and aside < keep:
            # While still far off, the other can be trusted with half of the sidestep.
            others[count, 4] = (keep + aside) / 2 + 0.03
        count += 1
    return count


@lean_kernel
def _dodge(
    surface: Surface, walker: Record, here: Array, moving: Array, others: Array, count: int
) -> tuple[float, float]:
    want_x, want_y, speed = walker["want_x"], walker["want_y"], walker["want_speed"]
    follows_trail = walker["mode"] != STANDING and walker["yielding"] <= 0
    horizon = min(_HORIZON, walker["left"] + 0.05) if follows_trail else 0.6
    free = _free_distance(others, count, want_x * speed, want_y * speed, horizon)
    if free >= horizon:
        return want_x * speed, want_y * speed
    x, y, region = here[0], here[1], walker["region"]
    line = walk_line(surface, region, x, y, want_x * horizon, want_y * horizon, UNTIMED)
    goal_x, goal_y = x + want_x * horizon * line[1], y + want_y * horizon * line[1]
    pace = max(np.sqrt(moving[0] ** 2 + moving[1] ** 2), 0.4)
    best = horizon - free + _STEADINESS * (1 - (want_x * moving[0] + want_y * moving[1]) / pace)
    chosen = (want_x, want_y, free)
    for k in range(2 * len(_ANGLES) if follows_trail else 0):
        angle = _ANGLES[k >> 1] * (1 if k & 1 else -1)
        cosine, sine = np.cos(angle), np.sin(angle)
        if horizon * abs(sine) >= best:
            break
        dx, dy = want_x * cosine - want_y * sine, want_x * sine + want_y * cosine
        view = max(horizon * cosine, 0.6)
        view *= walk_line(surface, region, x, y, dx * view, dy * view, UNTIMED)[1]
        free = _free_distance(others, count, dx * speed, dy * speed, view)
        gain = min(free, horizon * cosine)
        score = np.sqrt(max(horizon**2 + gain**2 - 2 * horizon * gain * cosine, 0.0))
        score += _STEADINESS * (1 - (dx * moving[0] + dy * moving[1]) / pace)
        score += _RIGHT_HAND * (angle > 0)
        if score < best and _leads_on(surface, region, x, y, dx * gain, dy * gain, goal_x, goal_y):
            best, chosen = score, (dx, dy, free)
    speed = min(speed, chosen[2] / _HEADWAY)
    return chosen[0] * speed, chosen[1] * speed


@lean_kernel
def _leads_on(
    surface: Surface,
    region: int,
    x: float,
    y: float,
    dx: float,
    dy: float,
    to_x: float,
    to_y: float,
) -> bool:
    """Whether the goal is still in sight after a dodge. Before a door, most dodges are no use."""
    there = walk_line(surface, region, x, y, 0.5 * dx, 0.5 * dy, UNTIMED)[0]
    x, y = x + 0.5 * dx, y + 0.5 * dy
    return walk_line(surface, there, x, y, to_x - x, to_y - y, UNTIMED)[1] > 0.8


@kernel
def avoid(
    surface: Surface, walkers: Array, position: Array, velocity: Array, neighbours: Array
) -> Array:
    """(a, 2): the velocity that each walker chooses."""
    chosen, others = np.empty((len(walkers), 2)), np.empty((neighbours.shape[1], 5))
    for i in range(len(walkers)):
        walker = walkers[i]
        speed, mode = walker["want_speed"], walker["mode"]
        chosen[i, 0], chosen[i, 1] = walker["want_x"] * speed, walker["want_y"] * speed
        if speed > 0 and mode in (WALKING, STANDING):
            count = _gather(surface, walkers, position, velocity, neighbours[i], i, others)
            chosen[i, 0], chosen[i, 1] = _dodge(
                surface, walker, position[i], velocity[i], others, count
            )
        elif speed > 0 and mode == STEERED:
            chosen[i, 0], chosen[i, 1] = _hold_back(walker, position, neighbours[i], i)
    return chosen


@lean_kernel
def _hold_back(walker: Record, position: Array, nearby: Array, i: int) -> tuple[float, float]:
    """With no ground to go by, veer to the right of the nearest person ahead."""
    want_x, want_y, speed = walker["want_x"], walker["want_y"], walker["want_speed"]
    for j in nearby:
        dx, dy = position[j, 0] - position[i, 0], position[j, 1] - position[i, 1]
        ahead, aside = dx * want_x + dy * want_y, dy * want_x - dx * want_y
        if j >= 0 and 0 < ahead < 2 and abs(aside) < 0.55:
            veer = 0.5 if aside > -0.1 else -0.5
            speed *= min(max(ahead - 0.3, 0.3), 0.9)
            return (want_x + veer * want_y) * speed, (want_y - veer * want_x) * speed
    return want_x * speed, want_y * speed
