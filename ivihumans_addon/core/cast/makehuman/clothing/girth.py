"""`Girth`: a tape measure round the body at every height, outside which cloth hangs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Array
from ....geometry import interpolated, vectors
from ...model import Piece
from .polygons import mesh_of

_SIDES = 48
_STEP = 0.0125  # metres between levels
_AROUND = np.linspace(-np.pi, np.pi, _SIDES, endpoint=False)  # from the front, to the left
_WAYS = np.array([np.sin(_AROUND), -np.cos(_AROUND)])
_SECANTS = 1 / np.cos(2 * np.pi / _SIDES * np.arange(-9, 10))
_NEIGHBOURS = (np.arange(_SIDES)[:, None] + np.arange(-9, 10)) % _SIDES


@dataclass(frozen=True, eq=False)
class Girth:
    """Convex outlines, each as its support function: how far it reaches in each direction."""

    axis: Array  # (2,) an upright line inside them all
    levels: Array  # (l,) rising
    reach: Array  # (l, `_SIDES`) metres

    @classmethod
    def around(
        cls, pieces: Sequence[Piece], axis: Array, low: float, high: float | Array
    ) -> "Girth":
        levels = np.arange(low, high + _STEP, _STEP)
        starts = np.concatenate([piece.points[piece.corners] for piece in pieces])
        ends = np.concatenate([p.points[p.corners[mesh_of(p).following]] for p in pieces])
        first, last = (np.searchsorted(levels, each[:, 2]) for each in (starts, ends))
        counts = np.maximum(last - first, 0)  # of the levels that each rising edge crosses
        edge = np.repeat(np.arange(len(counts)), counts)
        level = (np.arange(len(edge)) - (np.cumsum(counts) - counts - first)[edge]).astype("i2")
        order = np.argsort(level, kind="stable")
        level, starts, ends = level[order], starts[edge[order]], ends[edge[order]]
        share = (levels[level] - starts[:, 2]) / (ends[:, 2] - starts[:, 2])
        crossings = (starts + (ends - starts) * share[:, None])[:, :2] - axis
        met, rows = np.unique(level, return_index=True)
        reach = np.maximum.reduceat(_WAYS.T.astype("f4") @ crossings.T.astype("f4"), rows, 1).T
        return cls(axis, levels, np.maximum(interpolated(levels, levels[met], reach), 0.01))

    def hung(self, slope: float, at_the_sides: float = 0.0, in_front: float = 0.0) -> "Girth":
        """Cloth falls from whatever stands out, and comes in by at most `slope` on its way down."""
        slopes = slope + at_the_sides * _WAYS[0] ** 4 + in_front * np.minimum(_WAYS[1], 0) ** 2
        lean = slopes * self.levels[:, None]
        reach = np.maximum.accumulate((self.reach - lean)[::-1])[::-1] + lean
        padded = np.pad(reach, ((2, 2), (0, 0)), "edge")
        soft = sum(padded[row : row + len(reach)] for row in range(5)) / 5
        return replace(self, reach=np.maximum(soft, self.reach))

    def eased(self, metres: float | Array) -> "Girth":
        return replace(self, reach=self.reach + np.reshape(metres, (-1, 1)))

    def polar(self, points: Array) -> tuple[Array, Array]:
        """The angle round the axis, and the distance from it."""
        x, y = np.moveaxis(points[..., :2] - self.axis, -1, 0)
        return np.arctan2(x, -y), np.hypot(x, y)

    def radius(self, around: Array, z: Array) -> Array:
        radii = (self.reach[:, _NEIGHBOURS] * _SECANTS).min(2)
        row = np.clip((z - self.levels[0]) / _STEP, 0, len(radii) - 1.001)
        column = (around + np.pi) * (_SIDES / (2 * np.pi))
        (up, i), (on, j) = ((at % 1, np.floor(at).astype(np.int64)) for at in (row, column))
        left, right = (
            radii[i, k % _SIDES] * (1 - up) + radii[i + 1, k % _SIDES] * up for k in (j, j + 1)
        )
        return left + (right - left) * on

    def place(self, around: Array, z: Array, beyond: float | Array = 0.0) -> Array:
        radius = self.radius(around, z) + beyond
        return vectors(
            self.axis[0] + radius * np.sin(around), self.axis[1] - radius * np.cos(around), z
        )

    def snapped(self, points: Array, share: Array, beyond: float | Array = 0.0) -> Array:
        """Points moved on to it by an (n,) share."""
        onto = self.place(self.polar(points)[0], points[:, 2], beyond)
        return points + (onto - points) * share[:, None]

    def clearance(self, points: Array) -> Array:
        """(n,) how far outside it they are."""
        around, radius = self.polar(points)
        return radius - self.radius(around, points[:, 2])

    def draped(self, points: Array, share: Array, slack: float = 9.0) -> Array:
        """Points pushed out to it, or drawn in to within `slack` of it.

        Neighbours move together, which keeps folds and pockets.
        """
        rows = np.flatnonzero(share > 0.01)
        around, z = self.polar(points[rows])[0], points[rows, 2]
        lacking = -self.clearance(points[rows])
        off = np.subtract.outer(z / 0.02, self.levels[::2] / 0.02, dtype=np.float32)
        by_level = np.exp(-np.minimum(off**2, 20))
        ways = np.column_stack([np.sin(around), -np.cos(around)])
        by_side = np.exp(np.maximum(90 * (ways @ _WAYS - 1), -20), dtype=np.float32)
        by_level /= by_level.sum(1, keepdims=True) + 1e-4
        by_side /= by_side.sum(1, keepdims=True)
        density, push = by_level.T @ by_side + 1e-6, np.zeros(len(rows), np.float32)
        for _ in range(4):
            short = (lacking - push - np.clip(lacking - push, -slack, 0)).astype(np.float32)
            push += ((by_level @ ((by_level.T * short) @ by_side / density)) * by_side).sum(1)
        moved = points.copy()
        moved[rows, :2] += ways * (push * share[rows])[:, None]
        return moved
