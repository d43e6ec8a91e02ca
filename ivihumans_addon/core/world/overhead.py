"""Find how far someone must duck, by rays along their way. The run and the pose both ask here."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors

# From (n, 3) origins, (n, 3) unit directions and (n,) lengths to the (n,) metres that are free.
Reach = Callable[[Array, Array, Array], Array]

DEEPEST = 0.25  # of the height
_CLEARANCE = 0.04  # metres kept over the crown
_AHEAD = 0.2  # metres from the root to the front of a bowed head, and less than to any wall
_ASIDE = 0.1
_LEVELS = np.linspace(0.0, 1.0, 14)  # from the deepest duck to just over the crown


def duck_depths(reach: Reach, starts: Array, ends: Array, headings: Array, heights: Array) -> Array:
    """(n,) metres by which each must lower its crown, to go between two (n, 3) roots."""
    ahead = vectors(np.cos(headings), np.sin(headings), 0.0)
    low, span = (1 - DEEPEST) * heights, DEEPEST * heights + _CLEARANCE
    up = np.array([0.0, 0.0, 1.0])

    # Level rays meet lintels, however thin. What meets the lowest too is a wall.
    origins = (starts - _AHEAD * ahead)[:, None] + (low + _LEVELS[:, None] * span).T[..., None] * up
    way = ends - starts + 2 * _AHEAD * ahead
    free = _cast(reach, origins, unit(way)[:, None], length(way)[:, None])
    met = free < free[:, :1] - 0.02
    room = np.where(met.any(axis=1), _LEVELS[met.argmax(axis=1) - 1], 1.0) * span

    # Upright rays meet ceilings, and beams that run along the way.
    left = vectors(-ahead[:, 1], ahead[:, 0], 0.0)
    around = np.stack([0 * ahead, _ASIDE * left, -_ASIDE * left], axis=1)
    free = _cast(reach, (starts + low[:, None] * up)[:, None] + around, up, span[:, None])
    depths = span - np.minimum(room, free.min(axis=1))
    return np.where(depths > 1e-3, depths, 0.0)


def _cast(reach: Reach, origins: Array, directions: Array, lengths: Array) -> Array:
    """(n, k) for (n, k, 3) origins, to which the others are broadcast."""
    shape = origins.shape
    directions, lengths = np.broadcast_to(directions, shape), np.broadcast_to(lengths, shape[:2])
    rays = origins.reshape(-1, 3), directions.reshape(-1, 3).copy(), lengths.flatten()
    return reach(*rays).reshape(shape[:2])
