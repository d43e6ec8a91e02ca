"""Going nowhere in particular: wandering, exploring and running away."""

from collections.abc import Callable

import numpy as np

from ...arrays import Array
from ...geometry import ahead, bearing, level_distance
from ...navigation.locating import connected, on_ground
from ...navigation.queries import UNTIMED, walk_line
from ...navigation.surface import Surface
from .actor import Actor, Doing
from .seating import rise
from .walking import arrival, face, walk

_TRIES = 12  # points drawn for one choice
_REMEMBERED = 60  # places that an explorer knows it has been to
_RISE = 4.0  # metres up or down that a wanderer's next point may be


def _footing(actor: Actor) -> tuple[Surface, int]:
    surface = actor.situation.obstacles.router(actor.index).surface
    return surface, int(on_ground(surface, actor.position[None], 1.0)[0][0])


def _points_around(actor: Actor, near: float, far: float) -> Array:
    """Random points of the ground that it is on."""
    (surface, own), random = _footing(actor), actor.random
    angles, radii = random.uniform(0, 2 * np.pi, _TRIES), random.uniform(near, far, _TRIES)
    offsets = radii[:, None] * ahead(angles)
    regions, points = on_ground(surface, actor.position + offsets, 0.7, _RISE)
    return points[connected(surface, regions, own)]


def _points_anywhere(actor: Actor) -> Array:
    surface, own = _footing(actor)
    regions = np.flatnonzero(surface.part == surface.part[own])
    areas = surface.areas[regions]
    boxes = surface.regions[actor.random.choice(regions, _TRIES, p=areas / areas.sum())]
    x, y = (actor.random.uniform(boxes[axis + "0"], boxes[axis + "1"]) for axis in "xy")
    return np.column_stack([x, y, (boxes["z"] + boxes["top"]) / 2])


def _safe(actor: Actor, points: Array) -> Array:
    """Without those that lie by, or straight beyond, what it has fled from."""
    for subject, distance in actor.feared.items():
        if (known := actor.knows(subject)) and len(points):
            ways, threat = (points - actor.position)[:, :2], (known.position - actor.position)[:2]
            share = np.clip(ways @ threat / ((ways**2).sum(axis=1) + 1e-9), 0, 1)
            gaps = np.linalg.norm(share[:, None] * ways - threat, axis=1)
            points = points[gaps >= min(distance, np.linalg.norm(threat) - 0.01)]
    return points


def _free_share(actor: Actor, goal: Array) -> float:
    """How much of the straight way there can be walked."""
    surface, own = _footing(actor)
    (x, y), (dx, dy) = actor.position[:2], (goal - actor.position)[:2]
    return walk_line(surface, own, x, y, dx, dy, UNTIMED)[1] if own >= 0 else 0.0


def wander(actor: Actor, go_on: Callable[[], bool] | None = None) -> Doing:
    """To one random point: straight at it, until it has had its number of collisions."""
    disposition = actor.disposition
    yield from rise(actor)
    points = _safe(actor, _points_around(actor, 0.25 * disposition.roam, disposition.roam))
    points = points if len(points) else _safe(actor, _points_anywhere(actor))
    if not len(points):
        actor.situation.journeys.halt(actor.index)
        yield 1.0
        return False
    # People keep on roughly as they were going.
    heading = ahead(actor.situation.bodies.heading[actor.index])
    goal = max(points[:3], key=lambda point: heading @ ahead(bearing(actor.position, point)))
    if actor.bumps < disposition.collisions and (share := _free_share(actor, goal)) < 1:
        wall = actor.position + (goal - actor.position) * share
        actor.situation.journeys.follow(actor.index, wall[None])
        if (yield from arrival(actor, go_on, 3.0)):
            actor.bumps += 1
            actor.situation.log(actor.index, "collided", "")
        return False
    actor.bumps = 0
    pauses = actor.random.random() < 0.3
    arrived = yield from walk(actor, goal, 0.6, stops=pauses, go_on=go_on, patience=5.0)
    yield actor.random.uniform(1.0, 3.0) if arrived and pauses else 0.0 if arrived else 0.3
    return arrived


def explore(actor: Actor, go_on: Callable[[], bool]) -> Doing:
    """To somewhere that it has not been, by preference near. Then a look round."""
    visited = actor.visited

    def note_place() -> bool:
        if not visited or level_distance(visited[-1], actor.position) > 2.0:
            visited.append(actor.position.copy())
            del visited[:-_REMEMBERED]
        return go_on()

    yield from rise(actor)
    if not visited:
        visited.append(actor.position.copy())
        if not (yield from _look_round(actor, go_on)):
            return True
    points = _safe(actor, np.concatenate([_points_anywhere(actor), _points_around(actor, 3, 12)]))
    if not len(points):
        yield 1.0
        return False
    novelty = np.linalg.norm(points[:, None] - np.array(visited), axis=2).min(axis=1)
    away = np.linalg.norm(points - actor.position, axis=1)
    # What is out of sight from here is the more likely to hide something.
    hidden = np.array([_free_share(actor, point) < 1 for point in points])
    goal = points[np.argmax(np.minimum(novelty, 10.0) + 2.0 * hidden - 0.25 * away)]
    visited.append(goal)
    if (yield from walk(actor, goal, 0.6, go_on=note_place, patience=6.0)):
        yield from _look_round(actor, go_on)
    return True


def _look_round(actor: Actor, go_on: Callable[[], bool]) -> Doing:
    heading = actor.situation.bodies.heading[actor.index]
    for turn in (0.0, 1.9, -1.9):
        yield from face(actor, heading + turn)
        yield 0.7
        if not go_on():
            return False
    return True


def refuge(actor: Actor, threat: Array) -> Array | None:
    """A point to run to: far from the threat, and not past it."""
    points = np.concatenate([_points_around(actor, 3.0, 9.0), _points_around(actor, 1.5, 6.0)])
    if not len(points):
        return None
    ways, towards = (points - actor.position)[:, :2], (threat - actor.position)[:2]
    lengths = np.linalg.norm(ways, axis=1) + 1e-9
    closing = np.maximum(ways @ towards / lengths, 0) / (np.linalg.norm(towards) + 1e-9)
    open_way = np.array([_free_share(actor, point) for point in points])
    onward = ways @ actor.situation.bodies.velocity[actor.index] / lengths
    merit = np.linalg.norm(ways - towards, axis=1) - 8 * closing + 5 * open_way + 0.5 * onward
    return points[np.argmax(merit)]
