"""`Room`: the set as posed people meet it: its floors, its free space and its seats."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..actions.smart_objects.furniture_shapes import Form
from ..actions.smart_objects.seat_finding import Perch, find_perches
from ..arrays import Array
from ..geometry import ahead, bearing, level_distance
from ..motion.heights import Heights, solids_within
from ..navigation.underfoot import pieces_under
from ..world.overhead import Reach
from ..world.scenery import Scenery, transformed
from .spot import Spot, Stance

# Metres.
_ROUND = ahead(np.arange(8) * np.pi / 4)
_STEP = 0.3  # that the floor may rise or fall under one person
_LARGEST_FURNITURE = 5.0  # a larger mesh is many things joined
_SEATS, _STOOL = (0.25, 0.62), 0.88  # their heights
_NARROW = 0.56  # a seat with no back that is wider is taken for a table, unless it is clicked
_UP = np.array([0, 0, 1.0])


class Room:
    """The solid scenery between two corners. It needs no walkable ground and no tagged seats."""

    def __init__(self, scenery: Scenery, low: Array, high: Array) -> None:
        self._origin, self._pieces = (low + high) / 2, [p for p in scenery.pieces if p.present]
        still = replace(scenery, pieces=tuple(replace(p, animated=False) for p in self._pieces))
        self._heights, self._reach = solids_within(
            still, self._origin, low - self._origin, high - self._origin
        )
        self._perches: dict[tuple[int, ...], list[Perch]] = {}
        self.cramped: set[tuple[float, ...]] = set()  # seats that were asked for, and have no room

    def from_origin(self, origin: Array) -> tuple[Heights, Reach]:
        """For motion, whose points are from the origin of its tracks."""
        return (
            lambda points: self.floor(points + origin) - origin[2],
            lambda starts, ways, lengths: self.reach(starts + origin, ways, lengths),
        )

    def floor(self, points: Array) -> Array:
        """The height of the first surface within 1.2 m below each point, or NaN."""
        return self._heights(points - self._origin) + self._origin[2]

    def reach(self, starts: Array, ways: Array, lengths: Array | float) -> Array:
        """How far each ray gets. The arguments broadcast."""
        starts, ways = np.broadcast_arrays(starts - self._origin, ways)
        lengths = np.broadcast_to(lengths, starts.shape[:-1])
        if self._reach is None:
            return lengths
        flat = self._reach(starts.reshape(-1, 3), ways.reshape(-1, 3), lengths.ravel())
        return flat.reshape(lengths.shape)

    def is_free(self, starts: Array, ways: Array, metres: float) -> Array:
        return self.reach(starts, ways, metres) > metres - 1e-3

    def slope(self, point: Array, heading: float) -> float:
        behind, before = self.floor(point + np.outer((-0.45, 0.45), ahead(heading)) + 0.6 * _UP)
        return float(np.clip(np.nan_to_num((before - behind) / 0.9), -0.8, 0.8))

    def fits(self, points: Array, radius: float) -> Array:
        """(n,) whether someone has a floor, headroom and so much space round these points."""
        levels = self.floor(points[:, None] + radius * _ROUND + 0.45 * _UP) - points[:, 2:]
        starts = points[:, None, None] + np.outer((0.45, 0.73, 1.05, 1.5), _UP)[:, None]
        beside = self.is_free(starts, _ROUND, radius).all(axis=(1, 2))
        above = self.is_free(points[:, None] + 0.7 * radius * _ROUND + 0.4 * _UP, _UP, 1.5)
        return (np.abs(levels) < _STEP).all(axis=1) & beside & above.all(axis=1)

    def seat_at(self, point: Array, clicked: bool = True) -> Spot | None:
        """The place to sit nearest to a point on a piece of furniture, if it has room."""
        perches = [p for p in self._perches_at(point) if abs(p.point[2] - point[2]) < 0.12]
        perches = [p for p in perches if level_distance(p.point, point) < 0.45]
        for perch in sorted(perches, key=lambda each: level_distance(each.point, point)):
            floor = float(self.floor(perch.point + 0.48 * perch.facing - 0.12 * _UP))
            seat = perch.point[2] - floor
            if not _SEATS[0] < seat < (_STOOL if clicked or self._is_small(perch) else _SEATS[1]):
                continue
            if not (clicked or perch.backed or self._depth(perch) < _NARROW):
                continue
            if self._has_legroom(perch):
                place = np.append(perch.point[:2], floor)
                return Spot(place, bearing(np.zeros(2), perch.facing), Stance.SEATED, seat=seat)
            if perch.backed:
                self.cramped.add(tuple(perch.point.round(1).tolist()))
        return None

    def seats_over(self, floors: Array) -> list[Spot]:
        """Those that stand on these (n, 3) points of a floor."""
        tops = np.column_stack([floors[:, :2], self.floor(floors + (_STOOL + 0.05) * _UP)])
        found: list[Spot] = []
        for top in tops[tops[:, 2] > floors[:, 2] + _SEATS[0]]:
            is_new = all(level_distance(top, each.position) > 0.3 for each in found)
            spot = self.seat_at(top, clicked=False) if is_new else None
            if spot and all(level_distance(spot.position, s.position) > 0.45 for s in found):
                found.append(spot)
        return found

    def _depth(self, perch: Perch) -> float:
        behind = perch.point - np.outer(np.arange(12) * 0.05, perch.facing) + 0.1 * _UP
        level = np.abs(self.floor(behind) - perch.point[2]) < 0.06
        return 0.23 + 0.05 * float(np.append(level, False).argmin() - 1)

    def _is_small(self, perch: Perch) -> bool:
        return perch.backed or max(perch.width, self._depth(perch)) < 0.5

    def _has_legroom(self, perch: Perch) -> bool:
        belly = perch.point + np.outer(np.arange(0.18, 0.5, 0.02), _UP)
        upright = self.is_free(perch.point + 0.14 * perch.facing + 0.1 * _UP, _UP, 0.8)
        knees = self.is_free(perch.point + 0.1 * _UP, perch.facing, 0.45)
        return bool(upright and knees and self.is_free(belly, perch.facing, 0.14).all())

    @cached_property
    def _boxes(self) -> Array:
        """(p, 2, 3) the lowest and the highest corner of each piece."""
        corners = np.reshape([transformed(p.shape.box, p.matrix) for p in self._pieces], (-1, 8, 3))
        return np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)

    def _perches_at(self, point: Array) -> list[Perch]:
        """A cushion may be an object of its own, so a reading that has a back rest is preferred."""
        low, high = self._boxes[:, 0], self._boxes[:, 1]
        near = np.flatnonzero(((low < point + 0.05) & (high > point - 0.05)).all(axis=1))
        pieces = [self._pieces[index] for index in near]
        if (hit := pieces_under(pieces, [p.matrix for p in pieces], point[None])[0]) < 0:
            return []
        found: list[Perch] = []
        for key, triangles in self._readings(int(near[hit]), point):
            if key not in self._perches:
                self._perches[key] = find_perches(Form.of(triangles()), many=True)
            own = [p for p in self._perches[key] if level_distance(p.point, point) < 0.6]
            if any(perch.backed for perch in own):
                return own
            found = found or own
        return found

    def _readings(
        self, hit: int, point: Array
    ) -> Iterator[tuple[tuple[int, ...], Callable[[], Array]]]:
        """What the furniture may be: the piece, that and all that it touches, or a part of it."""
        low, high = self._boxes[:, 0], self._boxes[:, 1]
        small = (high - low).max(axis=1) < _LARGEST_FURNITURE
        if not small[hit]:
            yield (hit, *np.round(point / 0.3).astype(int).tolist()), lambda: self._cut(hit, point)
            return
        yield (hit,), lambda: self._triangles([hit])
        touching = ((low < high[hit] + 0.06) & (high > low[hit] - 0.06)).all(axis=1)
        if (
            len(group := np.flatnonzero(touching & small & (high[:, 2] < point[2] + 1)).tolist())
            > 1
        ):
            yield tuple(group), lambda: self._triangles(group)

    def _triangles(self, indices: list[int]) -> Array:
        own = (self._pieces[index] for index in indices)
        return np.concatenate(
            [transformed(p.shape.vertices, p.matrix)[p.shape.triangles] for p in own]
        )

    def _cut(self, index: int, point: Array) -> Array:
        """The loose part of a joined mesh that is under a point, and the parts that touch it."""
        piece = self._pieces[index]
        corners = self._triangles([index])
        near = (np.abs(corners - point) < _LARGEST_FURNITURE / 2).all(axis=(1, 2))
        corners, faces = corners[near], piece.shape.triangles[near]
        label = np.arange(len(piece.shape.vertices))
        while (label[faces] != (least := label[faces].min(axis=1, keepdims=True))).any():
            np.minimum.at(label, faces, least)
            label = label[label]
        _, part = np.unique(label[faces[:, 0]], return_inverse=True)
        low, high = np.full(
            (2, part.max(initial=0) + 1, 3), np.array([np.inf, -np.inf])[:, None, None]
        )
        np.minimum.at(low, part, corners.min(axis=1))
        np.maximum.at(high, part, corners.max(axis=1))
        under = ((low < point + 0.03) & (high > point - 0.03)).all(axis=1)
        if not under.any():
            return np.tile(point, (1, 3, 1))
        touches = ((low < high[under].max(0) + 0.06) & (high > low[under].min(0) - 0.06)).all(1)
        return corners[(touches & (high[:, 2] < point[2] + 1))[part]]
