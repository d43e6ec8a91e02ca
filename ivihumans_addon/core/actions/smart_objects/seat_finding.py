"""Find the seats on a piece of furniture, from its heights as seen from above.

A seat is a level patch as wide as the hips, with an edge in front for the legs to hang over. Arm
rests and the tops of back rests pass for that too, so those with a back rest of their own come
first, and one that stands over another is dropped.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Array
from ...geometry import ahead, bearing, level_distance, triangle_normals, turned
from .furniture_shapes import Form, spread_over

# Metres.
_CELL = 0.025
_HIPS = 0.125  # half their width
_SHOULDERS = 0.55  # of a bench for each person
_INSET = 0.23, 0.27  # from the edge to the hips, without a back rest and at most with one
_BACK_GAP = 0.17  # from the hips to the back rest
_DEEPEST = 0.85  # from the edge to a back rest that counts as the seat's own
_DROP = 0.12  # that makes an edge, and the rise that makes a back rest
_LEGS = 0.3  # free before the edge
_OVER_HEADS = 1.45  # what is higher is a canopy or a parasol
_WIDEST_CHAIR = 1.25
_CHAIR = 0.85  # a usual height

_MOST_CELLS = 240  # along a side of a square
_SAMPLES_A_SQUARE_METRE, _MOST_SAMPLES = 14_000, 400_000


class Perch(NamedTuple):
    """A way to sit on the furniture."""

    point: Array  # (3,) under the hips
    facing: Array  # (3,) level unit vector
    backed: bool
    width: float  # of the level stretch that it is on


@dataclass(frozen=True)
class _Model:
    """Equal for copies of one piece of furniture, which a hall has hundreds of."""

    likeness: bytes
    form: Form = field(compare=False)


def find_perches(form: Form, many: bool) -> list[Perch]:
    """Those of the best kind, widest first. They overlap where a seat can face several ways."""
    yaw = bearing(np.zeros(2), form.sides[0])
    marks = np.append(turned(form.points[:24] - form.foot, -yaw), form.size)
    likeness = np.floor(marks / 0.004 + 0.317).astype(np.int64).tobytes()
    return [
        perch._replace(point=form.foot + turned(perch.point, yaw), facing=turned(perch.facing, yaw))
        for perch in _perches_of(_Model(likeness, form), many)
    ]


@lru_cache(8)
def _perches_of(model: _Model, many: bool) -> list[Perch]:
    """From its foot, with its first side along X."""
    form = model.form
    triangles = turned(form.triangles - form.foot, -bearing(np.zeros(2), form.sides[0]))
    found, height = _life_size_perches(triangles, form.size, many), float(form.size[2])
    if any(perch.backed for perch in found) or (found and 0.3 < height < 1.5) or height < 0.02:
        return found
    # It may have a back rest all the same, and not be life-size yet.
    scale = _CHAIR / height
    again = _life_size_perches(triangles * scale, form.size * scale, many)
    return [each._replace(point=each.point / scale) for each in again if each.backed] or found


def _life_size_perches(triangles: Array, size: Array, many: bool) -> list[Perch]:
    area = np.linalg.norm(triangle_normals(triangles), axis=1).sum() / 2
    count = int(np.clip(area * _SAMPLES_A_SQUARE_METRE, 40_000, _MOST_SAMPLES))
    points = spread_over(triangles, count)
    if _OVER_HEADS + 0.15 < size[2] < 3.0 and (points[:, 2] < _OVER_HEADS).any():
        points = points[points[:, 2] < _OVER_HEADS]
    cell = max(_CELL, float(np.sqrt(size[0] * max(size[1], 1.0))) / _MOST_CELLS)
    first = _turn_to_symmetry(points) if size[0] < _WIDEST_CHAIR else 0.0
    headings = first + np.arange(4) * np.pi / 2

    def perches_on(points: Array) -> list[Perch]:
        reliefs = (_Relief(points, heading, cell) for heading in headings)
        return [perch for relief in reliefs for perch in relief.perches(many)]

    off_tables = points[~_Relief(points, first, cell).on_table()]
    found = perches_on(off_tables) if 0 < len(off_tables) < len(points) else []
    found = _best_kind(found or perches_on(points))
    return sorted(found, key=lambda perch: -round(perch.width, 1))


def _best_kind(perches: list[Perch]) -> list[Perch]:
    perches = [perch for perch in perches if perch.backed] or perches
    points = np.array([perch.point for perch in perches]).reshape(-1, 3)
    facings = np.array([perch.facing for perch in perches]).reshape(-1, 3)

    def is_a_rest(perch: Perch) -> bool:
        # The row before it, in a theatre, is lower too.
        beside = (points - perch.point) @ perch.facing < 0.5
        backs = (facings @ perch.facing < -0.7) & ((points - perch.point) @ perch.facing < 0)
        near = level_distance(points, perch.point) < np.where(backs, 1.6, 1.0)
        return bool((beside & near & (points[:, 2] < perch.point[2] - 0.1)).any())

    return [perch for perch in perches if not is_a_rest(perch)]


def _turn_to_symmetry(points: Array) -> float:
    """Radians from X to a mirror line. The box round a swivel chair or a tub may lie any way."""
    relief = _Relief(points, 0.0, _CELL)
    # A swivel chair's feet point anywhere.
    heights = np.where(relief.heights > 0.3 * relief.heights.max(), relief.heights, 0.0)
    cells = np.argwhere(heights > 0)
    if not len(cells):
        return 0.0
    middle, own = cells.mean(axis=0), heights[heights > 0]
    offsets, angles = (cells - middle) @ (1, 1j), np.radians(np.arange(180))
    mirrored = offsets.conj() * np.exp(2j * angles)[:, None]
    rows = np.rint(mirrored.real + middle[0]).astype(np.int64).clip(0, heights.shape[0] - 1)
    columns = np.rint(mirrored.imag + middle[1]).astype(np.int64).clip(0, heights.shape[1] - 1)
    errors = np.abs(heights[rows, columns] - own).mean(axis=1)
    plain = min(errors[0], errors[90])
    return float(angles[errors.argmin()]) if errors.min() < 0.6 * plain - 0.01 else 0.0


def _around(values: Array, reach: int) -> Array:
    """(r, c, n) the square of cells round each."""
    windows = sliding_window_view(np.pad(values, reach), (2 * reach + 1,) * 2)
    return windows.reshape(*values.shape, -1)


class _Edge(NamedTuple):
    """A cell of a `_Relief` over whose front a sitter's knees could bend."""

    row: int
    column: int
    level: float
    inset: float
    backed: bool


class _Relief:
    """The highest point of each cell. Rows go backwards from the front, which is at `heading`."""

    def __init__(self, points: Array, heading: float, cell: float) -> None:
        self._heading, self._cell, self._z = heading + np.pi, cell, points[:, 2]
        plan = turned(points, -self._heading)[:, :2]
        margin = self._cells(_LEGS) + 2
        self._corner = plan.min(axis=0) - margin * cell
        self._places = tuple(((plan - self._corner) / cell + 1e-6).astype(np.int64).T)
        rows, columns = (int(each.max()) + margin for each in self._places)
        tops = np.zeros((rows + self._cells(_DEEPEST), columns))
        np.maximum.at(tops, self._places, self._z)
        # The gaps between slats are closed.
        self.heights = _around(_around(tops, 1).max(axis=2), 1).min(axis=2)

    def _cells(self, metres: float) -> int:
        return max(round(metres / self._cell), 1)

    def on_table(self) -> Array:
        """Which points are of a broad top at a table's height, as on a picnic bench."""
        tops = self.heights
        middles, reach = (tops > 0.6) & (tops < 1.15), self._cells(0.25)
        for axis in (0, 1):
            padded = np.pad(tops, [(reach * (axis == each),) * 2 for each in (0, 1)])
            middles &= np.ptp(sliding_window_view(padded, 2 * reach + 1, axis=axis), axis=2) < 0.03
        if not middles.any():
            return np.zeros(len(self._z), bool)
        level = float(np.median(tops[middles]))
        for axis in (0, 1):
            padded = np.pad(middles, [((reach + 2) * (axis == each),) * 2 for each in (0, 1)])
            middles = sliding_window_view(padded, 2 * reach + 5, axis=axis).any(axis=2)
        top = _around(middles & (np.abs(tops - level) < 0.05), 1).any(axis=2)
        return top[self._places] & ((self._z > level - 0.2) | (self._z < 0.3))

    def perches(self, many: bool) -> Iterator[Perch]:
        for whole in self._runs():
            # A little of the hips may hang over the side, but only of a seat that is so narrow.
            inner = [number for number, edge in enumerate(whole) if not self._overhangs(edge)]
            run = whole[inner[0] : inner[-1] + 1] if inner else whole
            width = (len(run) + 2 * self._cells(_HIPS) - 1) * self._cell
            count = max(int(width / _SHOULDERS + 0.1), 1) if many else 1
            for number in range(count):
                along = (len(run) - 1) / 2 + ((number + 0.5) / count - 0.5) * width / self._cell
                yield self._perch(run, float(np.clip(along, 0, len(run) - 1)), width, many)

    def _overhangs(self, edge: _Edge) -> bool:
        half, row = self._cells(_HIPS), edge.row + self._cells(edge.inset)
        sides = self.heights[row, [edge.column - half, edge.column + half]]
        return bool(sides.min() < edge.level - _DROP)

    def _perch(self, run: list[_Edge], along: float, width: float, many: bool) -> Perch:
        edge, reach = run[round(along)], self._cells(0.2)
        near = run[max(round(along) - reach, 0) : round(along) + reach + 1]
        rows = [each.row for each in near]
        slope = np.polyfit(range(len(rows)), rows, 1)[0] if many and len(rows) > reach else 0.0
        # A curved bench faces out from its edge. Under this, it is only a cushion's rounding.
        back = ahead(-np.arctan(slope) if abs(slope) > 0.25 else 0.0)
        plan = self._corner + self._cell * np.array([edge.row, run[0].column + along + 0.5])
        level, inset, backed = np.median([each[2:] for each in near], axis=0)
        point = turned(np.append(plan, level) + inset * back, self._heading)
        return Perch(point, -turned(back, self._heading), bool(backed), width)

    def _runs(self) -> list[list[_Edge]]:
        """Edges side by side."""
        runs: list[list[_Edge]] = []
        open_runs: list[list[_Edge]] = []
        for edge in self._edges():
            open_runs = [run for run in open_runs if run[-1].column >= edge.column - 1]
            for run in open_runs:
                last = run[-1]
                alike = abs(last.level - edge.level) < 0.05
                if alike and last.column < edge.column and abs(last.row - edge.row) <= 2:
                    run.append(edge)
                    break
            else:
                runs.append([edge])
                open_runs.append(runs[-1])
        return runs

    def _edges(self) -> Iterator[_Edge]:
        half, legs = self._cells(_HIPS), self._cells(_LEGS)
        strips = np.sort(sliding_window_view(self.heights, 2 * half + 1, axis=1), axis=2)
        # Across the hips: nearly the lowest, the middling and nearly the highest.
        lows, middles, highs = (strips[..., index].T for index in (half // 2, half, -1))
        lowest = min(0.2, 0.2 * float(self.heights.max()))
        for column, (low, middle, high) in enumerate(zip(lows, middles, highs, strict=True)):
            before = sliding_window_view(middle[:-1], legs).max(axis=1)
            seat = np.append(middle[legs + 2 :], (0, 0))
            drop = np.minimum(_DROP, 0.5 * seat)
            steps = (before < seat - drop) & (middle[legs:] >= seat - drop) & (seat > lowest)
            last = -legs
            for row in (np.flatnonzero(steps) + legs).tolist():
                if row - last <= 2:
                    continue
                if found := self._seat_behind(low[row:], middle[row:], high[row:]):
                    last = row
                    level, inset, backed = found
                    yield _Edge(row, column + half, level, inset, backed)

    def _seat_behind(
        self, low: Array, middle: Array, high: Array
    ) -> tuple[float, float, bool] | None:
        """From profiles that begin at an edge: the level, the inset, and whether it is backed."""
        level = float(np.median(middle[self._cells(0.075) : self._cells(0.225) + 1]))
        behind, start = slice(self._cells(_DEEPEST)), self._cells(0.1)
        rises = high[behind] > level + _DROP
        falls = middle[behind] < level - min(_DROP + 0.05, 0.5 * level)
        falls[:start] = False
        ends = np.flatnonzero(rises | falls)
        end = int(ends[0]) if len(ends) else len(rises)
        depth = end * self._cell
        # A back rest may stand a little apart from the seat. An arm rest is only at one side.
        backed = bool((middle[behind][end : end + self._cells(0.25)] > level + 0.08).any())
        if depth < 0.2 or (end < len(rises) and rises[end] and depth < 0.25):
            return None
        inset = min(_INSET[0], depth / 2)
        if backed:
            inset = min(max(depth - _BACK_GAP, depth / 2), _INSET[1])
        hips = self._cells(inset)
        patch = slice(max(hips - self._cells(0.05), 0), hips + self._cells(0.05))
        level = float(np.median(middle[patch]))
        if np.median(low[patch]) < level - 0.07 or np.ptp(middle[patch]) > 0.09:
            return None
        return (level, inset, backed) if high[patch].max() < level + 0.1 else None
