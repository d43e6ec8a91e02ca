"""Fitting footprints to stairs, kerbs and slopes."""

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, unit, vectors
from .heights import Heights
from .path import Path
from .rotations import Z

_OVERHEAD = 0.38  # metres above the root from which the ground is sought: under any seat
_SPACING = 0.02  # metres between probes
_RISER = 0.06  # metres: the least jump in height that is a stair
_DEEPEST_TREAD = 0.6
_STEEPEST = 0.85  # rise over run of what a sole lies on
_SHIFTS = 11  # probes by which a footprint may move, forwards or back


def heights_at(ground: Heights, points: Array, carried: Array) -> Array:
    """The ground below points that are in the space of the path's own steps."""
    return ground(points + carried) - carried[..., 2]


def tread_times(path: Path, ground: Heights) -> Array:
    """When the root is over the middle of each tread of a flight, and just beyond its ends."""
    if np.ptp(path.position[:, 2]) < _RISER:
        return np.empty(0)
    walked = np.cumsum(path.speed + 1e-6) / path.rate
    marks = np.arange(walked[0], walked[-1], _SPACING)
    times = np.interp(marks, walked, path.times)
    points = path.at(path.position, times) + _OVERHEAD * Z
    heights = heights_at(ground, points, path.at(path.carried, times))
    risers = marks[1:][np.abs(np.diff(heights)) > _RISER] - _SPACING / 2
    risers = risers[np.diff(risers, prepend=-np.inf) > 0.1]
    middles = []
    for flight in np.split(risers, np.flatnonzero(np.diff(risers) > _DEEPEST_TREAD) + 1):
        if len(flight) > 1:
            half = np.diff(flight) / 2
            middles += [flight[0] - half[0], *(flight[:-1] + half), flight[-1] + half[-1]]
    return np.interp(middles, walked, path.times)


def settle(
    path: Path, ground: Heights, positions: Array, yaws: Array, times: Array, contacts: Array
) -> tuple[Array, Array]:
    """(p, 3) footprints moved along the foot to where the sole lies flat, and their normals.

    Where a tread is shorter than the foot, the heel or the toes overhang, but nothing sinks in.
    """
    heel, ball, toe = (round(-y / _SPACING) for y in contacts[:, 1])
    along = np.arange(heel - 1 - _SHIFTS, toe + 2 + _SHIFTS) * _SPACING
    forwards = turned(np.array([0.0, -1.0, 0.0]), yaws)
    carried = path.at(path.carried, times)[:, None]
    probes = positions[:, None] + forwards[:, None] * along[:, None] + _OVERHEAD * Z
    profile = heights_at(ground, probes, carried) - positions[:, 2:]
    profile[path.at(path.level.astype(float), times) > 0] = np.nan
    profile = np.where(np.isnan(profile).all(axis=1, keepdims=True), 0.0, profile)
    profile = np.nan_to_num(profile, nan=-1.0)

    # For each shift, the line on which the sole would lie: (p, shifts, probes under the foot).
    under = np.lib.stride_tricks.sliding_window_view(profile, toe - heel + 3, axis=1)
    offsets = np.arange(heel - 1, toe + 2) * _SPACING
    shifts = np.arange(-_SHIFTS, _SHIFTS + 1) * _SPACING
    rises = np.diff(under) / _SPACING
    unbroken = np.abs(rises).max(axis=-1) < _STEEPEST
    slope = np.where(unbroken, rises.mean(axis=-1), np.median(rises, axis=-1))
    slope = np.clip(slope, -_STEEPEST, _STEEPEST)
    level = under - slope[..., None] * offsets
    height = level.max(axis=-1)
    gaps = np.minimum((height[..., None] - level)[..., 1:-1], 0.04) / 0.04
    cost = 0.5 * gaps.mean(axis=-1) + 0.6 * gaps[..., ball - heel] + np.abs(shifts)
    cost += 3 * np.maximum(np.abs(height) - 0.15, 0)
    best = np.arange(len(positions)), cost.argmin(axis=1)
    slope, height = slope[best], height[best]
    lost = np.abs(height) > _OVERHEAD  # over a gap, which the network bridged
    slope[lost] = height[lost] = 0
    positions = positions + forwards * shifts[best[1], None] + height[:, None] * Z

    left = turned(np.array([1.0, 0.0, 0.0]), yaws)
    middle = positions + (forwards + slope[:, None] * Z) * ball * _SPACING
    edges = middle[:, None] + left[:, None] * np.array([[0.03], [0.0], [-0.03]]) + 0.1 * Z
    rises = -np.diff(heights_at(ground, edges, carried)) / 0.03
    even = (np.abs(rises[:, 0] - rises[:, 1]) < 0.1) & (length(rises) < _STEEPEST)
    camber = np.where(even, rises.mean(axis=1), 0.0)
    return positions, unit(turned(vectors(-camber, slope, 1.0), yaws))
