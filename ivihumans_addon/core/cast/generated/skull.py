"""The head's form, as blobs that melt into each other.

Head space has the body's axes and its origin on the body's axis, level with the eyes.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from .surface import bell

EYE = np.array([0.032, -0.066, 0.0])  # the left eyeball's centre
EYE_RADIUS = 0.0185
MOUTH_LEVEL = -0.067


def _ellipsoid(points: Array, centre: Sequence[float], radii: Sequence[float]) -> Array:
    scaled = (points - centre) / radii
    size = np.linalg.norm(scaled, axis=-1)
    return (
        (size - 1) * (size + 1e-9) / (np.linalg.norm(scaled / radii, axis=-1) + 1e-9 / min(radii))
    )


def _rod(points: Array, start: Sequence[float], end: Sequence[float], radius: float) -> Array:
    axis = np.subtract(end, start)
    along = np.clip((points - start) @ axis / (axis @ axis), 0, 1)
    return np.linalg.norm(points - start - along[..., None] * axis, axis=-1) - radius


def melted(first: Array, second: Array, reach: float) -> Array:
    """A minimum that is smooth where the two are within `reach` of each other."""
    overlap = np.maximum(reach - np.abs(first - second), 0) / reach
    return np.minimum(first, second) - overlap**3 * reach / 6


def _distance(points: Array, featured: bool) -> Array:
    """Roughly the distance to the skin; negative inside."""
    half = points.copy()
    half[..., 0] = np.hypot(half[..., 0], 0.002)
    form = _ellipsoid(half, (0, 0.006, 0.026), (0.076, 0.097, 0.09))
    form = melted(form, _ellipsoid(half, (0, -0.027, -0.028), (0.069, 0.061, 0.074)), 0.03)
    form = melted(form, _rod(half, (0.034, -0.008, -0.06), (0.003, -0.061, -0.09), 0.02), 0.045)
    form = melted(form, _ellipsoid(half, (0, 0.014, -0.05), (0.044, 0.05, 0.06)), 0.03)
    if not featured:
        return form
    form = melted(form, _ellipsoid(half, (0, -0.066, -0.064), (0.029, 0.024, 0.028)), 0.016)
    form -= 0.003 * bell(half, (0.042, -0.07, -0.034), (0.022, 0.03, 0.018))
    form += 0.003 * bell(half, (0.025, -0.086, 0.001), (0.016, 0.03, 0.014))
    form -= 0.003 * bell(half, (0.054, -0.065, 0.0), (0.014, 0.03, 0.026))
    nose = _rod(half, (0, -0.08, 0.0), (0, -0.095, -0.03), 0.0065)
    nose = melted(nose, _ellipsoid(half, (0, -0.0965, -0.034), (0.0105, 0.0105, 0.0095)), 0.008)
    nose = melted(nose, _ellipsoid(half, (0.0095, -0.09, -0.037), (0.0075, 0.008, 0.0065)), 0.006)
    return melted(form, nose, 0.012)


def on_skin(origins: Array, directions: Array, featured: bool = True) -> Array:
    """Where rays from inside the head leave it."""
    reach = np.full(np.broadcast_shapes(origins.shape, directions.shape)[:-1], 0.08)
    for step in 0.04 / 2 ** np.arange(13):
        inside = _distance(origins + directions * reach[..., None], featured) < 0
        reach += np.where(inside, step, -step)
    return origins + directions * reach[..., None]


def on_face(x: Array, z: Array) -> Array:
    """The skin's points that are seen at (x, z) from the front."""
    return on_skin(vectors(x, -0.03, z), np.array([0.0, -1.0, 0.0]))


def direction(around: float | Array, up: float | Array) -> Array:
    """From degrees round from the front towards the left, and degrees above the level."""
    around, up = np.radians(around), np.radians(up)
    return vectors(np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up))


def over_scalp(directions: Array, lift: float | Array) -> Array:
    """Points `lift` metres off the skin, in these directions from the origin."""
    directions = unit(directions)
    return on_skin(np.zeros(3), directions, False) + directions * np.asarray(lift)[..., None]
