"""Following a mesh that deforms, by the rigid motion that fits it best."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.world.scenery import transformed

_CELLS = 12  # along the longest side, each giving one vertex, so that dense hands weigh no more


class Deformation:
    """The shape that was read stays as it is, and is carried to where the vertices have gone."""

    def __init__(self, piece_matrix: Array) -> None:
        self._piece_matrix = piece_matrix
        self._count, self._picked, self._first = 0, np.empty(0, int), np.empty((0, 3))

    def matrix(self, mesh: Any, placed: Array) -> Array:
        """For the evaluated mesh under the matrix `placed`. The first call sets the rest pose."""
        vertices = np.empty((len(mesh.vertices), 3), np.float32)
        if not len(vertices):
            return placed
        mesh.attributes["position"].data.foreach_get("vector", vertices.ravel())
        if not self._count:
            self._pick(np.nan_to_num(transformed(vertices, placed)))
        if len(vertices) == self._count:
            now = np.nan_to_num(transformed(vertices[self._picked], placed))
            motion = _best_fit(self._first, now)
        else:  # its topology changes, so only its middle can be followed
            points, motion = np.nan_to_num(transformed(vertices, placed)), np.eye(4)
            motion[:3, 3] = _middle(points) - _middle(self._first)
        return motion @ self._piece_matrix

    def _pick(self, points: Array) -> None:
        cell = max(float(np.ptp(points, axis=0).max()) / _CELLS, 1e-6)
        cells = ((points - points.min(axis=0)) / cell).astype(np.int64)
        self._picked = np.unique(cells @ (_CELLS + 1) ** np.arange(3), return_index=True)[1]
        self._count, self._first = len(points), points[self._picked]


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
