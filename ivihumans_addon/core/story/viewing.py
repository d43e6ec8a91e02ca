"""The geometry of watching: the view area from an eye to what is shown."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import angle_between, level_distance, unit

EYE_HEIGHT = 1.6  # metres, of whoever may stand at a candidate position
_BODY = 0.3  # metres from the spine to the elbow
_LEVELS = np.array([0.3, 0.7, 1.1, 1.4, 1.7])  # metres: the spheres that make up a body
_SHOULDER, _ARM = 1.4, 0.6
_WIDEST = 0.7  # radians of half a view area. Of a larger thing, only the middle is kept clear


class Viewpoint(NamedTuple):
    eye: Array  # (3,) metres
    forward: Array | None = None  # (3,) unit; none for a viewer who turns to see


class Sphere(NamedTuple):
    centre: Array  # (3,) metres
    radius: float


def eyes_at(feet: Array) -> Array:
    return feet + np.array([0, 0, EYE_HEIGHT])


def feet_under(eye: Array) -> Array:
    return eye - np.array([0, 0, EYE_HEIGHT])


def head_at(feet: Array) -> Sphere:
    """What must be seen of a speaker."""
    return Sphere(feet + np.array([0, 0, 1.35]), 0.35)


def clearance(feet: Array, eye: Array, sphere: Sphere, points: bool = False) -> Array:
    """Metres between a body and the cone from an eye round a sphere; negative inside it.

    `feet` and `eye` are (3,) or (n, 3). If it `points`, its outstretched arm counts too.
    """
    body = feet[..., None, :] + _LEVELS[:, None] * (0, 0, 1)
    if points:
        shoulder = feet + np.array([0, 0, _SHOULDER])
        hand = shoulder + _ARM * unit(sphere.centre - shoulder)
        body = np.concatenate([body, hand[..., None, :]], axis=-2)
    axis = (sphere.centre - eye)[..., None, :]
    distance = np.maximum(np.linalg.norm(axis, axis=-1), 1e-6)
    half = np.minimum(np.arcsin(np.minimum(sphere.radius / distance, 1)), _WIDEST)
    offsets = body - eye[..., None, :]
    along = (offsets * axis).sum(axis=-1) / distance
    aside = np.sqrt(np.maximum((offsets**2).sum(axis=-1) - along**2, 0))
    outside = aside * np.cos(half) - along * np.sin(half)
    gaps = np.maximum(outside, np.maximum(-along, along - distance))
    return (gaps - np.append(np.full(len(_LEVELS), _BODY), [0.05] * points)).min(axis=-1)


def staging(feet: Array, eye: Array, sphere: Sphere) -> Array:
    """From 0 to 1: how well a speaker here shows an object, beside it and turned to the viewer."""
    half = np.arcsin(min(sphere.radius / max(np.linalg.norm(sphere.centre - eye), 1e-6), 1))
    apart = angle_between(feet - eye, sphere.centre - eye) - half
    turn = angle_between(eye - feet, sphere.centre - feet)
    in_view = np.interp(apart, (0.3, 0.8, np.pi), (1.0, 0.15, 0.02))
    in_view *= np.interp(level_distance(feet, eye), (0.8, 2.0), (0.2, 1.0))
    # Where the two lie one way, the speaker is behind the object; where opposite, turned away.
    return in_view * np.interp(turn, (0.3, 0.8, 1.45, 2.4), (0.3, 1.0, 1.0, 0.3))
