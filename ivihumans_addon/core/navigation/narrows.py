"""Find doorways and other gaps, in which people who stand would block the way."""

import numpy as np

from ..arrays import Array
from ..geometry import ahead
from .locating import on_ground
from .surface import ACROSS_X, RIDE, Surface

CLEAR_OF_DOORS = 1.3  # metres from the middle of one to where people would stand
_WIDEST = 1.3  # metres of ground across a gap: a door of 1.7 m, less the walls' margins
_PROBES = np.arange(0.15, _WIDEST + 0.1, 0.15)
_THROUGH = 0.9  # metres of ground before it and behind it
_WAYS = ahead(np.arange(8) * np.pi / 4)


def doorways(surface: Surface, near: Array) -> Array:
    """(n, 3) points in the gaps that lie among these, with ground both before and behind."""
    portals = surface.portals[surface.portals["kind"] != RIDE]
    at, along, sides = portals["at"], (portals["low"] + portals["high"]) / 2, surface.regions
    across_x = portals["kind"] == ACROSS_X
    x, y = np.where(across_x, at, along), np.where(across_x, along, at)
    points = np.column_stack([x, y, np.maximum(*(sides["z"][portals[side]] for side in "ab"))])
    low, high = near.min(axis=0, initial=np.inf), near.max(axis=0, initial=-np.inf)
    inside = ((points > low - CLEAR_OF_DOORS) & (points < high + CLEAR_OF_DOORS)).all(axis=1)
    points = points[inside & (portals["high"] - portals["low"] <= _WIDEST)]
    points = points[np.unique(np.rint(points / 0.15), axis=0, return_index=True)[1]]
    probes = points[:, None, None] + _WAYS[:, None] * _PROBES[:, None]
    on = (on_ground(surface, probes.reshape(-1, 3))[0] >= 0).reshape(probes.shape[:-1])
    free = np.logical_and.accumulate(on, axis=2).sum(axis=2) * _PROBES[0]
    narrow = free[:, :4] + free[:, 4:] < _WIDEST - _PROBES[0]
    leads = np.minimum(free[:, :4], free[:, 4:]) >= _THROUGH - 1e-6
    return points[(narrow & np.roll(leads, 2, axis=1)).any(axis=1)]
