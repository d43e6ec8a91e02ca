"""Reshape hair: sweep a fringe aside, put a tail up, cut, wave, and lay it over the shoulders.

Points are (n, 3) metres on the unshaped base mesh, except in `draped`.
"""

import numpy as np

from ...arrays import Array
from ...geometry import length, unit, vectors
from ...motion.signals import ease
from .skull import BROW, CENTRE, CHIN, EAR

_OVAL = np.array([0.8, 1.0])  # a head's width to its depth


def off_the_eyes(points: Array, solid: Array) -> Array:
    """Turn a fringe about the head until the eyes show. `solid` is (n,) where the map has hair."""
    x, y = ((points - CENTRE)[:, :2] / _OVAL).T
    z, radius, bearing = points[:, 2], np.hypot(x, y), np.arctan2(x, -y)
    hiding = solid & (np.abs(bearing) < 0.7) & (z < BROW - 0.012) & (z > CHIN)
    if hiding.sum() < 4:
        return points
    side = -1 if bearing[hiding].mean() < 0 else 1
    bearing = bearing * side  # the fringe hangs on the positive side
    levels = np.arange(CHIN - 0.03, BROW + 0.06, 0.005)
    allowed = np.interp(levels, (BROW - 0.03, BROW, BROW + 0.03), (0.85, 0.55, -0.3))
    fringe = solid & (bearing > -0.45)
    edges = np.array([bearing[fringe & (np.abs(z - at) < 0.008)].min(initial=2) for at in levels])
    turns = np.maximum(allowed - edges, 0)
    spread = np.abs(levels - levels[:, None])
    turns = (turns * np.exp(-((spread / 0.022) ** 2))).max(1)
    edge, turn = np.interp(z, levels, allowed - turns), np.interp(z, levels, turns, right=0)
    share = np.clip((2.1 - bearing) / (2.1 - edge), 0, 1) * ease(bearing, -0.75, -0.45)
    bearing = (bearing + turn * share) * side
    around = radius[:, None] * vectors(np.sin(bearing), -np.cos(bearing)) * _OVAL
    return np.column_stack([around + CENTRE[:2], z])


def put_up(points: Array, heights: Array) -> Array:
    """Roll a ponytail into a bun, as over a ring."""
    tail = (heights > 0.012) & (points[:, 1] > CENTRE[1] + 0.095)
    if tail.sum() < 50:
        return points
    hair = points[tail]
    top, end = hair[:, 2].max(), hair[:, 2].min()
    axis = unit(hair[hair[:, 2] > top - 0.03].mean(0) - CENTRE)
    along = (top - hair[:, 2]) / (top - end)
    middle = np.polynomial.Polynomial.fit(along, hair[:, 1], 4)(along)
    across = vectors(hair[:, 0] - hair[:, 0].mean(), hair[:, 1] - middle)
    turn = np.arctan2(across[:, 1], across[:, 0]) + 2.2 * along
    outwards = np.outer(np.cos(turn), (1, 0, 0)) + np.outer(np.sin(turn), np.cross((1, 0, 0), axis))
    roll = np.interp(along, (0.1, 0.7, 1), (-0.4, 3.9, 4.6))
    thick = 0.017 + 0.2 * length(across)
    ring = outwards * (0.019 - thick * np.cos(roll))[:, None]
    result = points.copy()
    result[tail] = CENTRE + ring + np.outer(0.116 + thick * np.sin(roll), axis)
    return result


def with_volume(points: Array, heights: Array, least: Array, volume: float, quiff: float) -> Array:
    """Stand the hair off the scalp by a factor, and at the brow by `quiff` metres more."""
    outwards = unit(points - CENTRE)
    on_scalp = ease(points[:, 2], CHIN - 0.04, EAR - 0.04)
    wanted = np.maximum(heights * volume, least + 0.15 * np.maximum(heights, 0))
    front = ease(outwards @ unit(np.array([0.15, -0.62, 0.78])), 0.8, 0.99)
    # What hangs over an ear must still clear it.
    ear = ease(np.abs(outwards[:, 0]), 0.75, 0.92) * ease(np.abs(points[:, 2] - EAR), 0.06, 0.03)
    wanted = np.maximum(wanted, ear * np.minimum(heights, 0.022))
    wanted += quiff * front * ease(points[:, 2], BROW + 0.05, BROW + 0.075)
    return points + outwards * ((wanted - heights) * on_scalp)[:, None]


def cut(points: Array, share: float, wave: float) -> Array:
    """Keep a share of what hangs below the ears, in waves of this many metres."""
    x, y, z = points.T
    below, whole = np.maximum(EAR - z, 0), max(EAR - z.min(), 1e-3)
    # Most of the change is at the ends, so that the hair keeps its fall about the neck.
    along = below / whole
    z = z + below - whole * share * (1 - (1 - along) ** (1 / share) if share < 1 else along)
    x = x * (1 - 0.35 * max(1 - share, 0) * ease(below, 0.02, 0.16))
    bearing = np.arctan2(x, y - CENTRE[1])
    ripple = wave * ease(z, BROW + 0.03, EAR - 0.04) * np.sin(z * 62 + 2.2 * np.sin(3 * bearing))
    return vectors(x + ripple * np.sin(bearing + 0.7), y + ripple * np.cos(bearing + 0.7), z)


def draped(points: Array, centre: Array, under: Array, gap: float) -> Array:
    """Push hair outside the (m, 3) points `under` it, as seen from a centre in the chest."""
    side = 24

    def seen(places: Array) -> tuple[Array, Array]:
        """(n, 2) cells of a map of the back and the shoulders, and (n,) distances."""
        rays = unit(places - centre)
        up, back = 0.8 * rays[:, 2] + 0.6 * rays[:, 1], 0.8 * rays[:, 1] - 0.6 * rays[:, 2]
        flat = vectors(rays[:, 0], back) / np.maximum(1 + up, 0.3)[:, None]
        return np.clip((flat / 3 + 0.5) * side, 0, side - 1.001), length(places - centre)

    def largest(cells: Array, values: Array) -> Array:
        grid = np.zeros((side + 2, side + 2))
        np.maximum.at(grid, tuple(np.round(cells).astype(np.int64).T + 1), values)
        return grid

    def sampled(grid: Array, cells: Array) -> Array:
        (i, j), (u, v) = cells.astype(np.int64).T + 1, (cells % 1).T
        near, far = ((1 - v) * grid[k, j] + v * grid[k, j + 1] for k in (i, i + 1))
        return (1 - u) * near + u * far

    cells, distances = seen(points)
    depths = np.maximum(sampled(largest(*seen(under)), cells) + gap - distances, 0)
    # Layers move together, so that they do not fall into one.
    push = np.maximum(sampled(largest(cells, depths), cells), depths)
    return points + unit(points - centre) * (0.4 * push + 0.6 * depths)[:, None]
