"""Choosing where to go when it is nowhere in particular, and running away."""

import numpy as np

from ...arrays import Array
from ...geometry import ahead
from ...navigation.locating import connected, on_ground
from ...navigation.queries import UNTIMED, walk_line
from ...navigation.surface import Surface
from ..actor import Actor
from ..parameters import Parameter
from .handling import drop

_TRIES = 12  # points drawn for one choice
_RISE = 4.0  # metres up or down that a wanderer's next point may be

WARINESS = Parameter(
    "wariness", 15.0, "Wariness", "How far it keeps from the target afterwards", 0, 1e4, "m"
)


def _footing(actor: Actor) -> tuple[Surface, int]:
    surface = actor.situation.obstacles.router(actor.index).surface
    return surface, int(on_ground(surface, actor.position[None], 1.0)[0][0])


def points_around(actor: Actor, near: float, far: float) -> Array:
    """Random points of the ground that it is on."""
    (surface, own), random = _footing(actor), actor.random
    angles, radii = random.uniform(0, 2 * np.pi, _TRIES), random.uniform(near, far, _TRIES)
    offsets = radii[:, None] * ahead(angles)
    regions, points = on_ground(surface, actor.position + offsets, 0.7, _RISE)
    return points[connected(surface, regions, own)]


def points_anywhere(actor: Actor) -> Array:
    surface, own = _footing(actor)
    regions = np.flatnonzero(surface.part == surface.part[own])
    areas = surface.areas[regions]
    boxes = surface.regions[actor.random.choice(regions, _TRIES, p=areas / areas.sum())]
    x, y = (actor.random.uniform(boxes[axis + "0"], boxes[axis + "1"]) for axis in "xy")
    return np.column_stack([x, y, (boxes["z"] + boxes["top"]) / 2])


def safe(actor: Actor, points: Array) -> Array:
    """Without those that lie by, or straight beyond, what it has fled from."""
    for subject, distance in actor.feared.items():
        if (known := actor.knows(subject)) and len(points):
            ways, threat = (points - actor.position)[:, :2], (known.position - actor.position)[:2]
            share = np.clip(ways @ threat / ((ways**2).sum(axis=1) + 1e-9), 0, 1)
            gaps = np.linalg.norm(share[:, None] * ways - threat, axis=1)
            points = points[gaps >= min(distance, np.linalg.norm(threat) - 0.01)]
    return points


def free_shares(actor: Actor, goals: Array) -> Array:
    """How much of the straight way to each of (n, 3) goals can be walked."""
    surface, own = _footing(actor)
    if own < 0:
        return np.zeros(len(goals))
    (x, y), ways = actor.position[:2].tolist(), (goals - actor.position)[:, :2].tolist()
    return np.array([walk_line(surface, own, x, y, dx, dy, UNTIMED)[1] for dx, dy in ways])


def take_fright(actor: Actor) -> None:
    """At the action's subject. Others can tell that it flees, until `calm_down`."""
    actor.objects.properties.put(actor.subject, "fleeing", 1.0)
    if actor.action.subject >= 0:
        actor.feared[actor.action.subject] = WARINESS.of(actor.action)
    drop(actor)


def calm_down(actor: Actor) -> None:
    actor.objects.properties.put(actor.subject, "fleeing", 0.0)
