"""Find doorways and other gaps, in which people who stand would block the way."""

import numpy as np

from ..arrays import Array
from ..geometry import ahead
from .locating import on_ground
from .surface import REGION, Surface

CLEAR_OF_DOORS = 1.3  # metres from the middle of one to where people would stand
_WIDEST = 1.3  # metres of ground across a gap: a door of 1.7 m, less the walls' margins
_PROBES = np.arange(0.15, _WIDEST + 0.1, 0.15)
_THROUGH = 0.9  # metres of ground before it and behind it
_PITCH = 0.3
_CORNERS = (("x0", "y0", "z"), ("x1", "y1", "top"))
_WAYS = ahead(np.arange(16) * np.pi / 8)


def doorways(surface: Surface, near: Array) -> Array:
    """(n, 3) points in the gaps that lie among these, with ground both before and behind."""
    points = _lattice(surface, near)
    ring = points[:, None] + 0.6 * _WIDEST * _WAYS
    off = (on_ground(surface, ring.reshape(-1, 3))[0] < 0).reshape(-1, 2, len(_WAYS) // 2)
    points = points[off.all(axis=1).any(axis=1)]
    free = _free(surface, points[:, None], _WAYS)
    spans = free[:, :8] + free[:, 8:]
    rows, across = np.nonzero(spans < _WIDEST - _PROBES[0])
    middles = points[rows] + _WAYS[across] * (free[rows, across] - spans[rows, across] / 2)[:, None]
    onward = _WAYS[np.add(across[:, None], (4, 12)) % len(_WAYS)]
    return middles[_free(surface, middles[:, None], onward).min(axis=1) >= _THROUGH - 1e-6]


def _lattice(surface: Surface, near: Array) -> Array:
    """Points over the regions that are near these, but for any too broad to be in a gap."""
    boxes = surface.regions[surface.kept]
    low, high = (np.column_stack([boxes[n] for n in names]) for names in _CORNERS)
    first, last = near.min(axis=0, initial=np.inf), near.max(axis=0, initial=-np.inf)
    wanted = ((high > first - CLEAR_OF_DOORS) & (low < last + CLEAR_OF_DOORS)).all(axis=1)
    wanted &= ((high - low)[:, :2] < REGION * surface.cell - 1e-6).any(axis=1)
    low, size = low[wanted], (high - low)[wanted]
    counts = np.ceil(size[:, :2] / _PITCH).astype(np.int64)
    box = np.repeat(np.arange(len(low)), each := counts.prod(axis=1))
    row, column = np.divmod(np.arange(len(box)) - (np.cumsum(each) - each)[box], counts[box, 0])
    shares = (np.column_stack([column, row]) + 0.5) / counts[box]
    return low[box] + size[box] * np.column_stack([shares, np.full(len(box), 0.5)])


def _free(surface: Surface, points: Array, ways: Array) -> Array:
    """Metres of unbroken ground from (..., 3) points along (..., 3) ways."""
    probes = points[..., None, :] + ways[..., None, :] * _PROBES[:, None]
    on = (on_ground(surface, probes.reshape(-1, 3))[0] >= 0).reshape(probes.shape[:-1])
    return np.logical_and.accumulate(on, axis=-1).sum(axis=-1) * _PROBES[0]
