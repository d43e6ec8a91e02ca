"""Keeping one's distance: slowing as the crowd ahead thickens, drifting out of others' elbow room,
and turning the torso to get past."""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel
from .following import want
from .queries import wall_at
from .surface import Surface
from .walkers import MOST_CONTACTS, USUAL_RADIUS

CONTACT = 1.8  # radii between two centres, under which they are pushed apart
_BROAD, _DEEP = 1.25, 0.7  # a torso's half width, with the arms, and half depth, in radii
_MOST_TWIST = 1.05  # radians
_SHARES_A_PERSON = 2  # entries of `shares` for each person/m²


@inline_kernel
def note_contacts(
    seen: Array, walker: Record, me: Record, view: Record, radius: float
) -> tuple[bool, bool]:
    """List whom it may touch. Returns whether anyone comes the other way, and whether any asks
    for way or gives it."""
    count, opposed, asked = 0, False, False
    for k in range(view["count"]):
        other = seen[view["near"][k]]
        closing = abs(other["vx"] - me["vx"]) + abs(other["vy"] - me["vy"])
        # Those who touch already are never left out.
        margin = 0.14 + 0.17 * closing if count < MOST_CONTACTS else 0.05
        if view["distance"][k] < CONTACT * radius + margin:
            walker["contacts"][count % MOST_CONTACTS] = view["near"][k]
            count += 1
        opposed |= other["want_x"] * walker["want_x"] + other["want_y"] * walker["want_y"] < 0
        asked |= (other["urge"] > 0) | (other["yields_to"] >= 0)
    walker["contact_count"] = min(count, MOST_CONTACTS)
    return bool(opposed), bool(asked)


@inline_kernel
def nearest_wall(surface: Surface, walker: Record, me: Record) -> tuple[float, float, float]:
    """As `wall_at`, but spared the look-up in the midst of a region."""
    box, x, y = surface.regions[walker["region"]], me["x"], me["y"]
    if min(x - box["x0"], box["x1"] - x, y - box["y0"], box["y1"] - y) > 0.4:
        return inf, 0.0, 0.0
    return wall_at(surface, walker["region"], x, y)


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
    """Bend the way that it wants, and return the share of its speed that the crowd leaves it.

    The density is Σ (1 − d²/H²) cos θ / (H²/2) over those within H, at an angle θ from ahead.
    """  # noqa: RUF002
    size, want_x, want_y = radius / USUAL_RADIUS, walker["want_x"], walker["want_y"]
    per_heed, per_room = 1 / (manners["heed"] * size), 1 / (manners["elbow_room"] * size)
    weight, leftwards = 0.0, 0.0
    for k in range(view["count"]):
        other = seen[view["near"][k]]
        dx, dy, distance = view["dx"][k], view["dy"][k], view["distance"][k]
        beyond_wall = dx * wall[1] + dy * wall[2] < -wall[0]
        counts = ((other["party"] != me["party"]) & (not beyond_wall)) / distance
        along = other["want_x"] * want_x + other["want_y"] * want_y > 0
        near = max(1 - (distance * per_heed) ** 2, 0.0) * (1.0 if along else manners["oncoming"])
        weight += counts * near * max(dx * want_x + dy * want_y, 0.0)
        leftwards -= counts * max(1 - distance * per_room, 0.0) * (dy * want_x - dx * want_y)
    walker["crowding"] += 0.6 * (2 * weight / manners["heed"] ** 2 - walker["crowding"])
    from_wall = max(1 - (wall[0] - radius) / manners["wall_room"], 0.0) * manners["wall_drift"]
    turn = manners["drift"] * leftwards + from_wall * (wall[2] * want_x - wall[1] * want_y)
    # Nobody drifts off the last steps to a goal.
    turn = min(max(turn, -0.7), 0.7) * min(walker["left"], 1.0)
    want(walker, want_x - turn * want_y, want_y + turn * want_x, walker["want_speed"])
    shares = manners["shares"]
    place = min(walker["crowding"] * _SHARES_A_PERSON, len(shares) - 1.001)
    return shares[int(place)] + (shares[int(place) + 1] - shares[int(place)]) * (place % 1)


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
        if (abs(left) < 2 * min(room, broad)) & (abs(left) > radius) & (ahead > -1.5 * radius):
            other = seen[view["near"][k]]
            passing = (walker["chosen_x"] - other["vx"]) * want_x
            passing += (walker["chosen_y"] - other["vy"]) * want_y
            if ahead < 1.3 * radius + 0.7 * max(passing, 0.0):
                room, side = abs(left) / 2, left
    if room >= broad:
        return 0.0
    deep = _DEEP * radius
    cosine = np.sqrt(max(room * room - deep * deep, 0.0) / (broad * broad - deep * deep))
    # It faces whom it passes, and does not change shoulders half way.
    side = walker["twist"] if abs(walker["twist"]) > 0.1 else side
    return np.copysign(min(np.arccos(cosine), _MOST_TWIST), side)
