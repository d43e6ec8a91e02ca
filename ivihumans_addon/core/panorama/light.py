"""The light that a panorama gives, as an environment map."""

import numpy as np

from ..arrays import Array
from .projection import Projection

_LUMA = np.array([0.2126, 0.7152, 0.0722])
_SUN_WIDTH = np.radians(2.0)
_CLIPPED = 3.0  # how much brighter the white of an ordinary photo is taken to have been


def _directions(rows: int) -> Array:
    """(rows, 2 rows, 3) of an environment map's pixels, from the bottom up."""
    up = ((np.arange(rows) + 0.5) / rows - 0.5)[:, None] * np.pi
    round_ = (0.5 - (np.arange(2 * rows) + 0.5) / (2 * rows)) * 2 * np.pi
    return direction(round_ + 0 * up, up + 0 * round_)


def direction(azimuth: Array | float, elevation: Array | float) -> Array:
    level = np.cos(elevation)
    return np.stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)], -1)


def light_map(projection: Projection, picture: Array, clipped: bool, rows: int = 128) -> Array:
    """An environment map from (h, w, 3) linear colours. What the picture lacks is like its edge.

    A `clipped` picture stops at white, so its highlights are turned up.
    """
    if clipped:
        picture = picture * (1 + (_CLIPPED - 1) * picture.max(axis=2, keepdims=True) ** 6)
    height, width = picture.shape[:2]
    u, v = np.moveaxis(projection.spots(projection.eye + _directions(rows)), -1, 0)
    row = np.clip(v * height, 0, height - 1).astype(int)
    seen = picture[row, np.clip(u * width, 0, width - 1).astype(int)]
    outside = (np.abs(u - 0.5) > 0.5) | (np.abs(v - 0.5) > 0.5)
    return np.where(outside[..., None], picture.mean(axis=1)[row], seen)


def floor_light(light: Array) -> Array:
    """(3,) how bright a white floor is under an environment map: its irradiance over pi."""
    up = _directions(len(light))[..., 2]
    weights = np.maximum(up, 0) * np.sqrt(1 - up**2)
    return np.einsum("hw,hwc->c", weights, light) / weights.sum()


def rough_floor_light(light: Array, sunlike: float) -> float:
    """The same by first-order spherical harmonics, but for what is brighter than `sunlike`."""
    up, ambient = _directions(len(light))[..., 2], np.minimum(light, sunlike)
    smoothed = np.average(ambient.mean(axis=2) * (1 + 2 * up), weights=np.sqrt(1 - up**2))
    return float(max(smoothed + floor_light(light - ambient).mean(), 1e-4))


def brightest(light: Array) -> tuple[float, float]:
    """The azimuth and elevation from which the strongest light reaches the floor."""
    ways = _directions(len(light))
    weights = (light @ _LUMA) ** 4 * np.maximum(ways[..., 2], 0) * np.sqrt(1 - ways[..., 2] ** 2)
    x, y, z = np.einsum("hw,hwc->c", weights, ways)
    return float(np.arctan2(y, x)), float(np.arctan2(z, np.hypot(x, y)))


def with_sun(light: Array, share: float, towards: Array) -> Array:
    """A `share` of the floor's light is taken from the sky, and comes from a small white disc."""
    ways = _directions(len(light))
    disc = np.exp((ways @ towards - 1) / _SUN_WIDTH**2)[..., None] * np.ones(3)
    sun = disc * (floor_light(light) @ _LUMA) / floor_light(disc)
    return light * np.where(ways[..., 2:] > 0, 1 - share, 1) + share * sun
