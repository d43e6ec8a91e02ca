"""Measure people for each square metre, over the ground."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..world.bodies import Posture
from ..world.tracks import Tracks
from .sites import STOREY

_CELL = 0.25  # metres, unless the crowd is spread too widely for that
_SPREAD = 0.5  # metres: the deviation of the Gaussian that each person is spread into
_MOST_CELLS = 60_000  # on a storey
_MOST_MOMENTS = 240
_FAINT = 1e-3  # people / m²


class DensityMap(NamedTuple):
    """Square cells on the ground, wherever anybody was near."""

    centres: Array  # (n, 3)
    density: Array  # (n,) people / m²
    cell: float  # the side, in metres
    corners: Array  # (n, 4) the density at each cell's corners, anticlockwise from the least


def moments_of(tracks: Tracks) -> list[Array]:
    """Where those present stand, at even times from the first frame on."""
    first = int(tracks.rows(np.array(0.0)))
    stride = max(6, (len(tracks.root) - first) // _MOST_MOMENTS)
    return [standing_at(tracks, row) for row in range(first, len(tracks.root), stride)]


def standing_at(tracks: Tracks, row: int) -> Array:
    return tracks.root[row][tracks.posture[row] != Posture.ABSENT] + tracks.origin


def density_map(moments: Sequence[Array], peak: bool = False) -> DensityMap:
    """The mean over some moments, or the peak. Each is the (n, 3) places of those present."""
    points = np.concatenate(moments)
    if not len(points):
        return DensityMap(np.empty((0, 3)), np.empty(0), _CELL, np.empty((0, 4)))
    x, y, z = np.ascontiguousarray(points.T)
    extent = np.array([np.ptp(x), np.ptp(y)])
    cell = max(_CELL, np.sqrt((extent + 1).prod() / _MOST_CELLS), extent.max() / 1000)
    spread = max(_SPREAD / cell, 0.8)
    margin = int(3 * spread) + 2
    low = np.array([x.min(), y.min()]) - (margin + 0.5) * cell
    shape = tuple((extent / cell + 0.5).astype(int) + 2 * margin + 2)
    cells = ((x - low[0]) / cell).astype(int) * shape[1] + ((y - low[1]) / cell).astype(int)
    across, along = (_blur(size, spread) for size in shape)
    ends = np.cumsum([len(each) for each in moments])

    def blurred(chosen: Array, weights: Array | None = None) -> Array:
        counts = np.bincount(cells[chosen], weights, shape[0] * shape[1]).reshape(shape)
        return across @ counts @ along / cell**2

    found = []
    # Each level shows the ground at its own height, and counts whoever is on that storey.
    levels = np.round(z - z.min())
    for level in np.flatnonzero(np.bincount(levels.astype(int))):
        near = np.flatnonzero(np.abs(z - z.min() - level) < STOREY)
        total = blurred(near)
        height = blurred(near, z[near] - z.min()) / np.maximum(total, 1e-12)
        density = total / len(moments)
        for moment in np.split(near, np.searchsorted(near, ends[:-1])) if peak else ():
            density = np.maximum(density, blurred(moment))
        i, j = np.nonzero(((density > _FAINT) & (np.round(height) == level))[1:-1, 1:-1])
        nodes = (density[:-1, :-1] + density[1:, :-1] + density[1:, 1:] + density[:-1, 1:]) / 4
        corners = np.column_stack(
            [nodes[i + a, j + b] for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
        )
        i, j = i + 1, j + 1
        centres = [low[0] + (i + 0.5) * cell, low[1] + (j + 0.5) * cell, height[i, j] + z.min()]
        found.append((np.column_stack(centres), density[i, j], corners))
    centres, density, corners = (np.concatenate(column) for column in zip(*found, strict=True))
    return DensityMap(centres, density, float(cell), corners)


def _blur(size: int, spread: float) -> Array:
    apart = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    weights = np.exp(-0.5 * (np.arange(size) / spread) ** 2) * (np.arange(size) <= 3 * spread + 1)
    return weights[apart] / (2 * weights.sum() - weights[0])
