"""Following a mesh that deforms: by the rigid motion that fits it best, and by new shapes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ....core.arrays import Array
from ....core.world.scenery import Shape, transformed

_CELLS = 12  # along the longest side, each giving one vertex, so that dense hands weigh no more
_ASTRAY = 0.03  # metres that a vertex may be from the shape that stands for it
_EXACT = 0.002  # the same, once it has come to rest
_FINE = 6000  # vertices, past which a new shape keeps one for each `_GRAIN`
_GRAIN = 0.025  # metres
# Steps between two new shapes: more for a mesh that takes longer to read and to cast rays at.
_SOONEST, _LATEST, _VERTICES_A_STEP = 3, 24, 3000


class Deformation:
    """Of one piece. The first `follow` takes its rest pose."""

    def __init__(self, piece_matrix: Array) -> None:
        self._piece_matrix = piece_matrix
        self._rest = self._last = np.empty((0, 3), np.float32)  # in the mesh's own space
        self._picked, self._first = np.empty(0, np.int64), np.empty((0, 3))
        self._shown: Array | None = None  # the vertices of the piece's shape, in its space
        self._placed, self._matrix = piece_matrix, piece_matrix
        self._age, self._settled, self._outdated = 0, False, False

    def follow(
        self, vertices: Array, placed: Array, read: Callable[[], Shape | None]
    ) -> tuple[Array | None, Shape | None]:
        """The piece's matrix, or None while it is empty, and its shape if that is new.

        `placed` is the mesh's matrix in metres, and `read` gives its whole shape.
        """
        if self._shown is None:
            self._shown = vertices
        if not len(vertices):
            return None, None
        vertices, self._age = np.nan_to_num(vertices), self._age + 1
        rests = np.array_equal(vertices, self._last)
        if not (rests and np.array_equal(placed, self._placed)):
            self._matrix = self._fit(vertices, placed)
        self._last, self._placed, self._settled = vertices, placed, self._settled and rests
        wait = min(max(len(vertices) // _VERTICES_A_STEP, _SOONEST), _LATEST)
        if self._settled or (self._age < wait and len(self._shown)):
            return self._matrix, None
        self._settled, inward = rests, np.linalg.pinv(self._matrix) @ placed
        if len(vertices) == len(self._shown) and not self._outdated:
            gaps = (transformed(vertices, inward) - self._shown) @ self._matrix[:3, :3].T
            if np.abs(gaps).max() < (_EXACT if rests else _ASTRAY):
                return self._matrix, None
        if (shape := read()) is None:
            self._shown, self._settled = vertices[:0], False
            return None, None
        self._shown, self._age, self._outdated = transformed(vertices, inward), 0, False
        return self._matrix, _carried(shape, inward, self._matrix)

    def renew(self) -> None:
        """Have the shape read again soon, although no vertex may move."""
        self._outdated, self._settled = True, False

    def _fit(self, vertices: Array, placed: Array) -> Array:
        if not len(self._rest):
            self._pick(vertices, placed)
        if len(vertices) != len(self._rest):  # so only its middle can be followed
            motion = np.eye(4)
            motion[:3, 3] = _middle(transformed(vertices, placed)) - _middle(self._first)
            return motion @ self._piece_matrix
        # A building stays where it is while its door opens.
        if (vertices[self._picked] == self._rest[self._picked]).all(axis=1).mean() > 0.5:
            return placed
        now = transformed(vertices[self._picked], placed)
        return _best_fit(self._first, now) @ self._piece_matrix

    def _pick(self, vertices: Array, placed: Array) -> None:
        points = transformed(vertices, placed)
        cell = max(float(np.ptp(points, axis=0).max()) / _CELLS, 1e-6)
        self._picked = _one_for_each_cell(points, cell)[0]
        self._rest, self._first = vertices, points[self._picked]


def _one_for_each_cell(points: Array, cell: float) -> tuple[Array, Array]:
    """The points that are kept, and for each point the number of the one that stands for it."""
    cells = ((points - points.min(axis=0)) / cell).astype(np.int64)
    keys = cells @ np.array([1, 2**21, 2**42], np.int64)
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def _carried(shape: Shape, inward: Array, matrix: Array) -> Shape:
    """In the space of the piece, which stands at `matrix`, and no finer than matters."""
    vertices, triangles = transformed(shape.vertices, inward).astype(np.float32), shape.triangles
    if len(vertices) > _FINE:
        kept, numbers = _one_for_each_cell(transformed(vertices, matrix), _GRAIN)
        coarse = numbers.astype(np.int32)[triangles]
        if len(coarse := coarse[(coarse != np.roll(coarse, 1, axis=1)).all(axis=1)]):
            vertices, triangles = vertices[kept], coarse
    parts = shape.parts and tuple(_carried(part, inward, matrix) for part in shape.parts)
    return replace(shape, vertices=vertices, triangles=triangles, parts=parts)


def _middle(points: Array) -> Array:
    return (points.min(axis=0) + points.max(axis=0)) / 2


def _best_fit(first: Array, now: Array) -> Array:
    """Kabsch's least-squares rotation and shift, as a (4, 4) matrix."""
    middles, motion = (first.mean(axis=0), now.mean(axis=0)), np.eye(4)
    left, _, right = np.linalg.svd((now - middles[1]).T @ (first - middles[0]))
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    motion[:3, :3] = left @ right
    motion[:3, 3] = middles[1] - motion[:3, :3] @ middles[0]
    return motion
