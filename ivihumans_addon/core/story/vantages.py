"""Find viewpoints for the automatic camera and the listeners."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..geometry import ahead, angle_between, level_distance
from .activation import orientation
from .setting import Setting, rings
from .viewing import Sphere, clearance, eyes_at, head_at

_WATCHING = 3.3  # metres from a speaker, or from a small object
_LISTENING = 1.7
_ELBOW_ROOM = 0.75


def vantage_on(setting: Setting, name: str, near: Array, may_stay: bool) -> Array | None:
    """Ground with a full view of the object: from its front, or else from its open side."""
    if not (sphere := setting.sphere(name)):
        return None
    far = min(max(_WATCHING, 3.5 * sphere.radius), 25.0)
    points = rings(sphere.centre - (0, 0, 1), (far, 0.8 * far, 0.55 * far))
    points = np.vstack([near, setting.on_ground(points, 0.0, 1e3)])
    offsets = points - sphere.centre
    distance = np.maximum(np.hypot(offsets[:, 0], offsets[:, 1]), 1e-6)
    across = 0.5 * sphere.radius * np.column_stack([-offsets[:, 1], offsets[:, 0], 0 * distance])
    aims = sphere.centre + np.array([0, 1, -1])[:, None, None] * across / distance[:, None]
    seen = setting.sees(eyes_at(points), aims, name).reshape(3, -1)
    if not seen[0].any():
        return None
    ways, target = offsets[:, :2] / distance[:, None], setting.targets[name]
    # All round a statue these cancel out; before a wall they point away from it.
    open_side = ways[1:][seen[0, 1:]].sum(axis=0) / 24
    scores = 10.0 * seen[0] + seen[1:].sum(axis=0) - 2.5 * np.abs(np.log(distance / far))
    scores -= 0.12 * np.linalg.norm(points - near, axis=1)
    if target.front is None:
        scores += 3 * ways @ open_side
    else:
        scores += 3 * ways @ target.front + 3 * orientation(offsets, target.front, target.spread)
    scores[0] += 0.4 if may_stay else -np.inf
    return points[np.argmax(scores)]


def vantage_of(setting: Setting, spot: Array, facing: float | None, near: Array) -> Array:
    """Ground from which to watch someone who stands at a spot; or `near`, if there is none."""
    points = np.vstack([near, setting.on_ground(rings(spot, (_WATCHING, 2.4, 1.5)))])
    distance = np.maximum(level_distance(points, spot), 1e-6)
    seen = setting.sees(
        eyes_at(points), np.array([eyes_at(spot), (spot + eyes_at(spot)) / 2])[:, None]
    )
    scores = 5.0 * seen.reshape(2, -1).sum(axis=0) - 2.5 * np.abs(np.log(distance / _WATCHING))
    scores -= 0.12 * np.linalg.norm(points - near, axis=1)
    if facing is not None:
        scores -= 2 * angle_between(points - spot, ahead(facing))
    scores[0] += 0.7 if len(setting.on_ground(near[None], 0.01)) else -100
    return points[np.argmax(scores)]


def gather(
    setting: Setting,
    listeners: Array,
    speaker: Array,
    vantage: Array,
    shown: Sequence[str],
    camera: Array | None,
    forbidden: Array,
    viewer: int,
) -> Array:
    """(n, 3) places for listeners who are at (n, 3) points now; the first have first choice.

    They stand in an arc on the vantage's side, where they see the speaker and what is shown, and
    hide neither from the `camera` or from the one of them who is the `viewer`, if that is not -1.
    `forbidden` is (z, 4): the middle and the radius of each area to keep out of.
    """
    spheres = {name: sphere for name in shown if (sphere := setting.sphere(name))}
    middle = speaker.copy()
    for sphere in list(spheres.values())[:1]:
        towards = (sphere.centre - speaker)[:2]
        middle[:2] += towards * min(0.5, 1 / max(float(np.hypot(*towards)), 1e-6))
    radii = np.arange(1.1, 3.6 + 0.5 * len(listeners) ** 0.5, 0.3)
    points = np.vstack([listeners, setting.walkable_from(speaker, rings(middle, radii, 36))])
    eyes = eyes_at(points)
    scores = -np.abs(level_distance(points, middle) - _LISTENING)
    round_from_vantage = angle_between(points - middle, vantage - middle)
    scores -= 0.9 * round_from_vantage**2 + 5 * (round_from_vantage > 1.7)
    faults = (level_distance(points, speaker) < 1.1) | ~setting.sees(eyes, eyes_at(speaker))
    faults = faults + 1.0 * setting.is_avoided(points)
    faults += (level_distance(points[:, None], forbidden) < forbidden[:, 3]).any(axis=1)
    hidden = np.zeros(len(points), bool)  # the object, by the speaker
    for name, sphere in spheres.items():
        faults += (setting.gap_to(name, points) < 0.7) | ~setting.sees(eyes, sphere.centre, name)
        hidden |= clearance(speaker, eyes, sphere, True) < 0.2
    views: list[Sphere] = [head_at(speaker), *spheres.values()]
    if camera is not None:
        faults += np.linalg.norm(eyes - camera, axis=1) < 1.5
        faults += 0.5 * (level_distance(points, middle) > level_distance(camera, middle))
        faults += sum(clearance(points, camera, view) < 0.15 for view in views)
    scores -= 10 * faults
    places = np.empty_like(listeners)
    for number, here in enumerate(listeners):
        own = scores - 0.08 * np.linalg.norm(points - here, axis=1)
        own -= hidden * (30 if number == viewer else 1.5)
        own[number] += 1.2  # Nobody shuffles about for a slightly better place.
        # Nor does anyone cross before the lens, unless from so far that it is no shot yet.
        if camera is not None and level_distance(here, middle) < 2 * level_distance(camera, middle):
            sight = (views[-1].centre - camera)[:2] @ np.array([[0, 1], [-1, 0]])
            own -= 4 * ((points - camera)[:, :2] @ sight * ((here - camera)[:2] @ sight) < 0)
        places[number] = place = points[np.argmax(own)]
        scores -= 30 * (level_distance(points, place) < _ELBOW_ROOM)
        for view in views[-1:]:
            scores -= (clearance(points, eyes_at(place), view) < 0) * (
                10 if number == viewer else 1
            )
            scores -= 1.0 * (clearance(place, eyes, view) < 0)
    return places
