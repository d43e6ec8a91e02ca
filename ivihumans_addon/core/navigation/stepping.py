"""Moving the bodies by one step: inertia, contact, walls, height and heading."""

import numpy as np

from ..arrays import Array, Record
from ..kernels import kernel, lean_kernel
from ..world.clock import STEP
from .queries import UNTIMED, height_at, slide, walk_line
from .surface import Surface
from .walkers import ESCAPING, STANDING, STEERED, WALKING

_RESPONSE = 0.2  # seconds in which velocity follows a choice
_ACCELERATION = 2.2  # m/s², and three times as much to slow down or turn
_CONTACT = 1.8  # radii between two centres, under which they are pushed apart
_TURNING = 4.5  # radians a second, at most
_TREAD = 0.28  # metres over which the ground's height is averaged at a walk


@lean_kernel
def _wrapped(angle: float) -> float:
    return (angle + np.pi) % (2 * np.pi) - np.pi


@lean_kernel
def _faces_its_way(walker: Record) -> bool:
    return walker["mode"] in (WALKING, STEERED) and walker["yielding"] <= 0


@lean_kernel
def _accelerate(walker: Record, velocity: Array, chosen: Array, heading: float) -> None:
    to_x, to_y = chosen[0], chosen[1]
    speed = np.sqrt(to_x * to_x + to_y * to_y)
    if speed > 0 and _faces_its_way(walker):
        # People turn before they walk off.
        facing = (to_x * np.cos(heading) + to_y * np.sin(heading)) / speed
        share = min(max(0.45 + facing, 0.1), 1.0)
        to_x, to_y = to_x * share, to_y * share
    dx, dy = (to_x - velocity[0]) * STEP / _RESPONSE, (to_y - velocity[1]) * STEP / _RESPONSE
    speeding_up = dx * velocity[0] + dy * velocity[1] >= 0
    most = _ACCELERATION * STEP * (1 if speeding_up else 3)
    scale = min(most / (np.sqrt(dx * dx + dy * dy) + 1e-12), 1.0)
    velocity[0], velocity[1] = velocity[0] + dx * scale, velocity[1] + dy * scale
    if speed == 0 and velocity[0] ** 2 + velocity[1] ** 2 < 0.03**2:
        velocity[0], velocity[1] = 0.0, 0.0


@lean_kernel
def _push(walkers: Array, ahead: Array, nearby: Array, i: int, apart: float) -> tuple[float, float]:
    """Away from those whom it would overlap after this step. Someone standing gives less."""
    push_x, push_y = 0.0, 0.0
    for j in nearby:
        if j < 0:
            break
        dx, dy = ahead[i, 0] - ahead[j, 0], ahead[i, 1] - ahead[j, 1]
        if dx == 0 and dy == 0:
            dy = 1e-6 if walkers[i]["id"] > walkers[j]["id"] else -1e-6
        distance = np.sqrt(dx * dx + dy * dy)
        if distance < apart - 1e-3:
            stands, other_stands = walkers[i]["mode"] == STANDING, walkers[j]["mode"] == STANDING
            share = 0.5 if stands == other_stands else 0.0 if stands else 1.0
            depth = min(share * (apart - distance), 0.06)
            push_x, push_y = push_x + dx / distance * depth, push_y + dy / distance * depth
    return push_x, push_y


@lean_kernel
def _ground_height(surface: Surface, region: int, x: float, y: float, velocity: Array) -> float:
    """Averaged along the way, so that stairs are climbed as a ramp is."""
    box = surface.regions[region]
    margin = min(x - box["x0"], box["x1"] - x, y - box["y0"], box["y1"] - y)
    speed = np.sqrt(velocity[0] ** 2 + velocity[1] ** 2)
    if speed == 0 or (box["top"] == box["z"] and margin > _TREAD / 2):
        return height_at(surface, region, x, y)
    total, span = 0.0, _TREAD / max(speed, 0.4)
    for k in range(6):
        dx, dy = velocity[0] * span * (k - 2.5) / 6, velocity[1] * span * (k - 2.5) / 6
        there, gone, _ = walk_line(surface, region, x, y, dx, dy, UNTIMED)
        total += height_at(surface, there, x + dx * gone, y + dy * gone)
    return total / 6


@lean_kernel
def _turn(walker: Record, heading: float, velocity: Array, chosen: Array) -> float:
    goal = walker["facing"] if walker["mode"] == STANDING else np.nan
    # Not for the last few centimetres, nor while held still in a jam.
    if _faces_its_way(walker) and walker["want_speed"] > 0.1 and walker["left"] > 0.15:
        goal = np.arctan2(
            velocity[1] + 0.5 * chosen[1] + 0.3 * walker["want_y"],
            velocity[0] + 0.5 * chosen[0] + 0.3 * walker["want_x"],
        )
    error = 0.0 if np.isnan(goal) else _wrapped(goal - heading)
    most = _TURNING if walker["mode"] != STANDING else 0.55 * _TURNING
    walker["turn_rate"] += 0.4 * (min(max(5.5 * error, -most), most) - walker["turn_rate"])
    if abs(error) < 1e-4 and abs(walker["turn_rate"]) < 1e-3:
        walker["turn_rate"] = 0.0
    return heading + walker["turn_rate"] * STEP


@lean_kernel
def _keep_score(walker: Record, chosen: Array, moved_x: float, moved_y: float) -> None:
    wanted = walker["want_speed"]
    progress = chosen[0] * walker["want_x"] + chosen[1] * walker["want_y"]
    if wanted > 0.1 and progress < 0.45 * min(wanted, 1.0):
        walker["impatience"] = min(walker["impatience"] + STEP, 2.0)
    else:
        walker["impatience"] = max(walker["impatience"] - STEP, 0.0)
    still = wanted > 0.1 and moved_x * walker["want_x"] + moved_y * walker["want_y"] < 0.1 * STEP
    walker["stuck"] = max(walker["stuck"] + (STEP if still else -0.5 * STEP), 0.0)
    walker["impatience"] = max(walker["impatience"], min(walker["stuck"] - 0.5, 2.0))


@kernel
def advance(
    surface: Surface,
    walkers: Array,
    bodies: tuple[Array, Array, Array],
    chosen: Array,
    neighbours: Array,
    time: float,
) -> None:
    """`bodies` is their positions, velocities and headings."""
    position, velocity, heading = bodies
    ahead = np.empty((len(walkers), 2))
    for i in range(len(walkers)):
        if walkers[i]["mode"] >= STANDING:
            _accelerate(walkers[i], velocity[i], chosen[i], heading[i])
        ahead[i, 0] = position[i, 0] + velocity[i, 0] * STEP
        ahead[i, 1] = position[i, 1] + velocity[i, 1] * STEP
    for i in range(len(walkers)):
        walker, x, y = walkers[i], position[i, 0], position[i, 1]
        if walker["mode"] < STANDING:
            continue
        push_x, push_y = _push(walkers, ahead, neighbours[i], i, _CONTACT * surface.radius)
        dx, dy = ahead[i, 0] - x + push_x, ahead[i, 1] - y + push_y
        if walker["mode"] == ESCAPING:
            dx, dy = chosen[i, 0] * STEP, chosen[i, 1] * STEP
        elif walker["mode"] != STEERED:
            if dx != 0 or dy != 0:
                walker["region"], to_x, to_y = slide(surface, walker["region"], x, y, dx, dy, time)
                dx, dy = to_x - x, to_y - y
            rise = _ground_height(surface, walker["region"], x + dx, y + dy, velocity[i])
            position[i, 2] += (rise - position[i, 2]) * (0.7 if dx != 0 or dy != 0 else 0.3)
        position[i, 0], position[i, 1] = x + dx, y + dy
        # Walls and people take speed away, but a push gives none.
        kept = (dx * dx + dy * dy) / ((velocity[i, 0] ** 2 + velocity[i, 1] ** 2) * STEP**2 + 1e-18)
        if kept < 0.98:
            velocity[i, 0], velocity[i, 1] = dx / STEP, dy / STEP
        heading[i] = _turn(walker, heading[i], velocity[i], chosen[i])
        _keep_score(walker, chosen[i], dx, dy)
