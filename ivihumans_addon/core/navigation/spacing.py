"""Keeping one's distance: slowing as the crowd ahead thickens, drifting out of others' elbow room,
and turning the torso to get past."""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel
from .following import want
from .neighbours import agreement, squeeze
from .queries import wall_at
from .surface import Surface
from .walkers import MOST_CONTACTS, STANDING, USUAL_RADIUS

CONTACT = 1.8  # radii between two centres, under which they are pushed apart
_BROAD, _DEEP = 1.25, 0.7  # a torso's half width, with the arms, and half depth, in radii
_MOST_TWIST = 1.05  # radians
_SPARSE = 3.5  # metres of sight, which holds a dozen people, beyond which nobody veers
_TIME_TO_TWIST = 0.6  # seconds
_SOON = 0.25  # seconds
_SHARES_A_PERSON = 2  # entries of `shares` for each person/m²


@inline_kernel
def note_contacts(
    seen: Array, walker: Record, me: Record, view: Record, radius: float
) -> tuple[bool, bool, bool, int]:
    """List whom it may touch. Returns whether anyone is of another stream or veers, whether
    anyone comes the other way, whether any asks for way or gives it, and how many go its way."""
    count, mixed, opposed, asked, alike = 0, False, False, False, 0
    for k in range(view["count"]):
        other = seen[view["near"][k]]
        closing = abs(other["vx"] - me["vx"]) + abs(other["vy"] - me["vy"])
        # Those who touch already are never left out.
        margin = 0.14 + 0.17 * closing if count < MOST_CONTACTS else 0.05
        if view["distance"][k] < CONTACT * radius + me["extra"] + other["extra"] + margin:
            walker["contacts"][count % MOST_CONTACTS] = view["near"][k]
            count += 1
        mixed |= (agreement(walker, other) < 0.6) | (other["veer"] > 0.02) | (other["wary"] > 0)
        opposed |= agreement(walker, other) < 0
        alike += (agreement(walker, other) > 0.8) & (other["under_way"] > 0)
        asked |= (other["urge"] > 0) | (other["yields_to"] >= 0)
    walker["contact_count"] = min(count, MOST_CONTACTS)
    return bool(mixed), bool(opposed), bool(asked), int(alike)


@inline_kernel
def nearest_wall(surface: Surface, walker: Record, me: Record) -> tuple[float, float, float]:
    """As `wall_at`, but spared the look-up in the midst of a region."""
    box, x, y = surface.regions[walker["region"]], me["x"], me["y"]
    if min(x - box["x0"], box["x1"] - x, y - box["y0"], box["y1"] - y) > 0.4:
        return inf, 0.0, 0.0
    return wall_at(surface, walker["region"], x, y)


@inline_kernel
def _turn_left(walker: Record, tangent: float) -> None:
    # Nobody strays from the last steps to a goal.
    x, y, tangent = walker["want_x"], walker["want_y"], tangent * min(walker["left"] / 2, 1.0)
    want(walker, x - tangent * y, y + tangent * x, walker["want_speed"])


@inline_kernel
def keep_to_stream(
    seen: Array,
    manners: Record,
    walker: Record,
    view: Record,
    wall: tuple[float, float, float],
    radius: float,
) -> None:
    """Veer from those who come the other way, to the right if in doubt; behind those who cross;
    and as those in front do. That makes lanes, stripes, and a wheel where many ways meet."""
    size, want_x, want_y = radius / USUAL_RADIUS, walker["want_x"], walker["want_y"]
    shunned, crossed, copied, roomier = 0.0, 0.0, 0.0, 0.0
    for k in range(view["count"]):
        other, dx, dy = seen[view["near"][k]], view["dx"][k], view["dy"][k]
        before = max(dx * want_x + dy * want_y, 0.0) / view["distance"][k] * other["under_way"]
        side, along = (
            (dy * want_x - dx * want_y) / size + manners["keep_right"],
            agreement(walker, other),
        )
        shunned += before * max(-along, 0.0) * side / (0.15 + side * side)
        across = other["course_y"] * walker["course_x"] - other["course_x"] * walker["course_y"]
        crossed += before * across * (abs(along) < 0.6)
        copied = max(copied, other["veer"] * ((along > 0.5) & (before > 0.7)))
        to_right = max(dx * want_y - dy * want_x, 0.0) / view["distance"][k]
        roomier += (before - to_right) * max(1 - view["distance"][k] / size, 0.0)
    # Among a few, going round each one does better.
    among_many = min(max(_SPARSE - walker["sight"] / size, 0.0), 1.0)
    shunned = shunned * manners["shunning"] * among_many + walker["foreseen"]
    veer = shunned if shunned < -0.1 else max(shunned, manners["copying"] * among_many * copied)
    walker["veer"] += 0.4 * min(max(veer, -0.5), manners["most_veer"])
    # There is little use in veering to where it is as crowded as ahead.
    veer = walker["veer"] * min(max(manners["blind_veer"] + manners["seeking"] * roomier, 0.1), 1.0)
    veer *= 1 - walker["aside"] * (veer > 0)
    veer += min(max(manners["crossing"] * among_many * crossed, -0.5), 0.5)
    if veer * (wall[2] * want_x - wall[1] * want_y) > 0:
        veer *= min(max(wall[0] - 1.4 * radius, 0.0) / 0.4, 1.0)
    _turn_left(walker, -np.tan(min(veer, 1.5)))


@inline_kernel
def keep_distance(
    seen: Array,
    manners: Record,
    walker: Record,
    me: Record,
    view: Record,
    wall: tuple[float, float, float],
    radius: float,
) -> float:
    """Drift towards room, and return the share of its speed that the crowd ahead leaves it.

    The density is Σ (1 − d²/H²) cos θ / (H²/2) over those within H, at an angle θ from ahead.
    """  # noqa: RUF002
    size, want_x, want_y = radius / USUAL_RADIUS, walker["want_x"], walker["want_y"]
    per_heed, per_room = 1 / (manners["heed"] * size), 1 / (manners["elbow_room"] * size)
    weight, leftwards = 0.0, 0.0
    for k in range(view["count"]):
        other = seen[view["near"][k]]
        dx, dy, distance = view["dx"][k], view["dy"][k], view["distance"][k]
        this_side = dx * wall[1] + dy * wall[2] >= -wall[0]
        counts = ((other["party"] != me["party"]) & this_side) / distance
        in_stream = (agreement(walker, other) > 0.5) & (other["mode"] != STANDING)
        near = max(1 - (distance * per_heed) ** 2, 0.0) * (
            1.0 if in_stream else manners["strangers"]
        )
        counts *= squeeze(me, other) == 1
        weight += counts * near * max(dx * want_x + dy * want_y, 0.0)
        leftwards -= counts * max(1 - distance * per_room, 0.0) * (dy * want_x - dx * want_y)
    walker["crowding"] += 0.6 * (2 * weight / manners["heed"] ** 2 - walker["crowding"])
    clear = wall[0] - radius - me["extra"]
    from_wall = max(1 - clear / manners["wall_room"], 0.0) * manners["wall_drift"]
    turn = manners["drift"] * leftwards + from_wall * (wall[2] * want_x - wall[1] * want_y)
    _turn_left(walker, min(max(turn, -0.7), 0.0 if walker["keeps_right"] > 0 else 0.7))
    shares = manners["shares"]
    place = min(walker["crowding"] * _SHARES_A_PERSON, len(shares) - 1.001)
    below = int(place)
    return shares[below] + (shares[below + 1] - shares[below]) * (place - below)


@inline_kernel
def step_apart(
    seen: Array, manners: Record, walker: Record, me: Record, view: Record, radius: float
) -> None:
    """Add to its choice a step away from strangers who are within its berth, or soon will be."""
    for k in range(view["count"]):
        other = seen[view["near"][k]]
        dx = view["dx"][k] + _SOON * (other["vx"] - me["vx"])
        dy = view["dy"][k] + _SOON * (other["vy"] - me["vy"])
        distance = np.sqrt(dx * dx + dy * dy) + 1e-9
        within = 2 * radius + me["extra"] + other["extra"] + walker["berth"] - distance
        if within > 0 and other["party"] != me["party"]:
            walker["chosen_x"] -= manners["parting"] * within * dx / distance
            walker["chosen_y"] -= manners["parting"] * within * dy / distance


@inline_kernel
def twist_needed(
    seen: Array, walker: Record, view: Record, wall: tuple[float, float, float], radius: float
) -> float:
    """Radians to the left, so that the torso's ellipse fits the room beside it.

    Turned by θ, it reaches sqrt(a² cos² θ + b² sin² θ) to each side.
    """
    want_x, want_y, broad = walker["want_x"], walker["want_y"], _BROAD * radius
    wall_side = wall[1] * want_y - wall[2] * want_x
    room, side = wall[0] + 0.02 if abs(wall_side) > 0.7 else inf, wall_side
    for k in range(view["count"]):
        dx, dy = view["dx"][k], view["dy"][k]
        ahead, left = dx * want_x + dy * want_y, dy * want_x - dx * want_y
        other = seen[view["near"][k]]
        vx, vy = other["vx"] - walker["chosen_x"], other["vy"] - walker["chosen_y"]
        # Where the other will be when it comes nearest to abreast, within the time to turn.
        passing = -(vx * want_x + vy * want_y)
        seconds = min(max(ahead, 0.0) / max(passing, 0.1), _TIME_TO_TWIST)
        ahead, left = ahead - passing * seconds, left + (vy * want_x - vx * want_y) * seconds
        abreast = (abs(ahead) < 1.3 * radius) & (abs(left) > radius) & (abs(left) < 2 * room)
        room, side = (abs(left) / 2, left) if abreast else (room, side)
    if room >= broad:
        return 0.0
    deep = _DEEP * radius
    cosine = np.sqrt(max(room * room - deep * deep, 0.0) / (broad * broad - deep * deep))
    # It faces whom it passes, and does not change shoulders half way.
    side = walker["twist"] if abs(walker["twist"]) > 0.1 else side
    return np.copysign(min(np.arccos(cosine), _MOST_TWIST), side)
