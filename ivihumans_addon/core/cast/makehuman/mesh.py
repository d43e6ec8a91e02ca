"""`Mesh`: polygons of any size, with UVs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Array
from ...geometry import unit
from ..model import summed_normals


@dataclass(frozen=True, eq=False)
class Mesh:
    points: Array  # (n, 3) metres
    corners: Array  # (c,) points, face after face
    sizes: Array  # (f,) corners in each face
    uvs: Array | None  # (c, 2)

    @cached_property
    def starts(self) -> Array:
        """(f,) each face's first corner."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def following(self) -> Array:
        """(c,) the next corner round each corner's face."""
        following = np.arange(1, len(self.corners) + 1, dtype=np.int64)
        following[self.starts + self.sizes - 1] = self.starts
        return following

    @cached_property
    def fans(self) -> Array:
        """(t, 3) corners: the faces as triangles."""
        faces = np.repeat(np.arange(len(self.sizes)), self.sizes - 2)
        second = np.arange(len(faces)) + 2 * faces + 1
        return np.column_stack([self.starts[faces], second, second + 1])

    def faces_within(self, chosen: Array) -> Array:
        """(f,) whether all of a face's points are among the (n,) bool `chosen`."""
        return np.logical_and.reduceat(chosen[self.corners], self.starts)

    def only(self, faces: Array) -> tuple["Mesh", Array]:
        """The mesh of the (f,) bool `faces`, and which points of this one it has."""
        corners = np.repeat(faces, self.sizes)
        used = np.zeros(len(self.points), bool)
        used[self.corners[corners]] = True
        renumbered = (np.cumsum(used, dtype=np.int64) - 1)[self.corners[corners]]
        uvs = None if self.uvs is None else self.uvs[corners]
        return Mesh(self.points[used], renumbered, self.sizes[faces], uvs), used.nonzero()[0]

    def at(self, points: Array) -> "Mesh":
        return replace(self, points=points)

    def mirrored(self) -> "Mesh":
        """From left to right, with each face still facing outwards."""
        ends = np.repeat(2 * self.starts + self.sizes - 1, self.sizes)
        order = ends - np.arange(len(self.corners))
        uvs = None if self.uvs is None else self.uvs[order]
        return Mesh(self.points * (-1, 1, 1), self.corners[order], self.sizes, uvs)

    def normals(self, points: Array) -> Array:
        """(n, 3) unit normals, were the mesh at these points."""
        return unit(summed_normals(points, self.corners, self.sizes))


def summed(rows: Array, values: Array, count: int) -> Array:
    """(count, k): each of the (m, k) `values` added to its row."""
    return np.stack([np.bincount(rows, column, count) for column in values.T], 1)
