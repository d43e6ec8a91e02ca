"""Fitting footprints to stairs, kerbs and slopes."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, unit, vectors
from .heights import Heights
from .path import Trail, in_set
from .rotations import Z

_OVERHEAD = 0.38  # metres above the root from which the ground is sought: under any seat
_SPACING = 0.02  # metres between probes
_RISER, _HIGHEST_RISER = 0.06, 0.28  # metres: the jumps in height that are stairs
_IN_SIGHT = np.arange(-0.5, 0.91, _SPACING)  # metres ahead of the root
_DEEPEST_TREAD = 0.6
_STEEPEST = 0.85  # rise over run of what a sole lies on
_SHIFTS = 11  # probes by which a footprint may move, forwards or back


class Treads(NamedTuple):
    """A flight of stairs, in metres along someone's way."""

    middles: list[float]  # ahead of the root: of each tread in sight, and just beyond the ends
    depth: float


def heights_at(ground: Heights, points: Array, carried: Array) -> Array:
    """The ground below points that are in the space of the path's own steps."""
    return ground(in_set(points, carried)) - carried[..., 2]


def treads_in_sight(trail: Trail, ground: Heights) -> dict[int, dict[int, Treads]]:
    """By agent and then by row of the trail, wherever someone is on a flight or comes to one."""
    rows, agents = np.nonzero((trail.speed > 0.1) & ~trail.level)
    way = trail.velocity[rows, agents] / trail.speed[rows, agents, None]
    way[:, 2] = np.clip(way[:, 2], -_STEEPEST, _STEEPEST)
    carried = trail.carried[rows, agents]
    here, way = (
        in_set(trail.position[rows, agents], carried) + _OVERHEAD * Z,
        turned(way, carried[:, 3]),
    )

    def profile(which: Array | slice, ahead: Array) -> Array:
        rising = 0.3 * np.outer(np.maximum(ahead, 0), Z)
        return np.abs(
            np.diff(ground(here[which, None] + way[which, None] * ahead[:, None] + rising))
        )

    uneven = np.flatnonzero((profile(slice(None), _IN_SIGHT[[0, 40, -1]]) > _RISER).any(axis=1))
    jumps = profile(uneven, _IN_SIGHT) if len(uneven) else np.zeros((0, 1))
    are_risers = (jumps > _RISER) & (jumps < _HIGHEST_RISER)
    found: dict[int, dict[int, Treads]] = {}
    for index in np.flatnonzero(are_risers.sum(axis=1) > 1).tolist():
        risers = _IN_SIGHT[1:][are_risers[index]] - _SPACING / 2
        risers = risers[np.diff(risers, prepend=-np.inf) > 0.1]
        flight = max(
            np.split(risers, np.flatnonzero(np.diff(risers) > _DEEPEST_TREAD) + 1), key=len
        )
        if len(flight) > 1:
            depth = float(flight[-1] - flight[0]) / (len(flight) - 1)
            middles = np.append(flight[0] - depth, flight) + depth / 2
            row, agent = int(rows[uneven[index]]), int(agents[uneven[index]])
            found.setdefault(agent, {})[row] = Treads(middles.tolist(), depth)
    return found


def settle(
    ground: Heights, positions: Array, yaws: Array, carried: Array, level: Array, soles: Array
) -> tuple[Array, Array]:
    """(p, 3) footprints moved along the foot to where the sole lies flat, and their normals.

    Where a tread is shorter than the foot, the heel or the toes overhang, but nothing sinks in.
    `soles` is (p, 3): the y of each one's heel, ball and toe. Those that are `level` stay.
    """
    forwards, carried = turned(np.array([0.0, -1.0, 0.0]), yaws), carried[:, None]
    soles, fits = np.rint(-soles / _SPACING).astype(np.int64), np.zeros((3, len(yaws)))
    for heel, ball, toe in set(map(tuple, soles.tolist())):
        rows = np.flatnonzero((soles == (heel, ball, toe)).all(axis=1) & ~level)
        along = np.arange(heel - 1 - _SHIFTS, toe + 2 + _SHIFTS) * _SPACING
        probes = positions[rows, None] + forwards[rows, None] * along[:, None] + _OVERHEAD * Z
        profile = heights_at(ground, probes, carried[rows]) - positions[rows, 2:]
        profile = np.where(np.isnan(profile).all(axis=1, keepdims=True), 0.0, profile)
        profile = np.nan_to_num(profile, nan=-1.0)
        fits[2, rows] = profile.max(axis=1)
        if (uneven := np.ptp(profile, axis=1) > 1e-4).any():
            fits[:, rows[uneven]] = _best_fits(profile[uneven], heel, ball, toe)
    shift, slope, height = fits
    lost = np.abs(height) > _OVERHEAD  # over a gap, which the network bridged
    slope[lost] = height[lost] = 0
    positions = positions + forwards * shift[:, None] + height[:, None] * Z

    left = turned(np.array([1.0, 0.0, 0.0]), yaws)
    middle = positions + (forwards + slope[:, None] * Z) * soles[:, 1:2] * _SPACING
    edges = middle[:, None] + left[:, None] * np.array([[0.03], [0.0], [-0.03]]) + 0.1 * Z
    rises = -np.diff(heights_at(ground, edges, carried)) / 0.03
    even = (np.abs(rises[:, 0] - rises[:, 1]) < 0.1) & (length(rises) < _STEEPEST)
    camber = np.where(even, rises.mean(axis=1), 0.0)
    return positions, unit(turned(vectors(-camber, slope, 1.0), yaws))


def _best_fits(profile: Array, heel: int, ball: int, toe: int) -> Array:
    """(3, p) the shift, slope and height at which a sole lies best on each profile."""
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
    best = np.arange(len(profile)), cost.argmin(axis=1)
    return np.stack([shifts[best[1]], slope[best], height[best]])
