"""Putting points down on the surface."""

import numpy as np

from ..arrays import Array
from .queries import locate
from .surface import Standing, Surface

RISE = 0.6  # metres over or under the ground that a point on it may be


def on_ground(
    surface: Surface,
    points: Array,
    reach: float = 0.0,
    rise: float = RISE,
    least: Standing = Standing.KEPT,
) -> tuple[Array, Array]:
    """For (n, 3) points: (n,) regions, and the nearest (n, 3) ground within `reach` sideways.

    Where there is none, the region is -1 and the point is as it was.
    """
    # numba would compile the kernel again for any other type of argument.
    points = np.require(points, np.float64, ("C", "W"))
    return locate(surface, points, float(reach), float(rise), int(least))


def way_rows(regions: Array, points: Array) -> Array:
    """What `on_ground` gives, as rows of a way with no ride."""
    return np.column_stack([points, regions, np.full(len(regions), -1)])


def connected(surface: Surface, regions: Array, own: int) -> Array:
    """Whether each of `on_ground`'s regions is ground that joins the region `own`."""
    return (regions >= 0) & (surface.part[regions] == surface.part[own])
