"""Vectors, headings and polylines. Z is up, and a heading is in radians from +X."""

from typing import Any

import numpy as np

from .arrays import Array


def vectors(*components: Array | float) -> Array:
    """Components as the last axis of one array."""
    result = np.empty((*np.broadcast(*components).shape, len(components)))
    for index, component in enumerate(components):
        result[..., index] = component
    return result


def length(offsets: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i->...", offsets, offsets))


def unit(offsets: Array) -> Array:
    return offsets / np.maximum(length(offsets), 1e-12)[..., None]


def triangle_normals(corners: Array) -> Array:
    """(t, 3) from (t, 3, 3), each as long as twice its triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def turned(offsets: Array, yaw: Array | float) -> Array:
    """(..., 3) vectors turned about Z."""
    cos, sin = np.cos(yaw), np.sin(yaw)
    x, y = offsets[..., 0], offsets[..., 1]
    return vectors(cos * x - sin * y, sin * x + cos * y, offsets[..., 2])


def wrapped(angle: Any) -> Any:
    """The same angle or angles, from -pi up to pi."""
    return (angle + np.pi) % (2 * np.pi) - np.pi


def ahead(heading: Array | float) -> Array:
    """(..., 3) level unit vectors."""
    return vectors(np.cos(heading), np.sin(heading), 0.0)


def bearing(start: Array, end: Array) -> float:
    """The heading from one point to another."""
    return float(np.arctan2(end[1] - start[1], end[0] - start[0]))


def turn_between(heading: float, wanted: float) -> float:
    """Radians to the left, the short way round."""
    return float(wrapped(wanted - heading))


def angle_between(one: Array, other: Array) -> Array:
    """Radians between directions, seen from above."""
    cross = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
    return np.abs(np.arctan2(cross, one[..., 0] * other[..., 0] + one[..., 1] * other[..., 1]))


def level_distance(one: Array, other: Array) -> Any:
    """Between points or arrays of them, seen from above."""
    return np.hypot(one[..., 0] - other[..., 0], one[..., 1] - other[..., 1])


def length_of(way: Array) -> float:
    """Of an (n, 3) polyline."""
    return float(np.linalg.norm(np.diff(way, axis=0), axis=1).sum())


def distances_along(way: Array) -> Array:
    """(n,) from the start of a polyline to each of its points."""
    return np.append(0, np.cumsum(np.linalg.norm(np.diff(way, axis=0), axis=1)))


def interpolated(places: Any, stamps: Array, rows: Array) -> Array:
    """(..., k) between (n, k) rows, which lie at (n,) rising stamps. The end rows are held."""
    return np.stack([np.interp(places, stamps, column) for column in rows.T], -1)


def points_along(way: Array, distances: Array | tuple[float, ...]) -> Array:
    """The points so far along an (n, 3) polyline, or at its end."""
    return interpolated(distances, distances_along(way), way)
