"""Write arrays into a mesh, and find the nearest of its points."""

from typing import Any

import numpy as np
from mathutils.kdtree import KDTree

from ...core.arrays import Array


def write_faces(mesh: Any, vertices: Array, faces: Array, sizes: Array | None = None) -> None:
    """In place of its geometry: (v, 3) vertices, and (f, corners) faces that are all alike.

    With `sizes`, the number of corners in each face, `faces` lists all their corners in a row.
    """
    sizes = np.full(len(faces), faces.shape[1]) if sizes is None else sizes
    mesh.clear_geometry()
    mesh.vertices.add(len(vertices))
    mesh.loops.add(faces.size)
    mesh.polygons.add(len(sizes))
    if len(vertices):
        mesh.attributes["position"].data.foreach_set("vector", _flat(vertices, np.float32))
    if len(faces):
        mesh.attributes[".corner_vert"].data.foreach_set("value", _flat(faces, np.int32))
    mesh.polygons.foreach_set("loop_start", _flat(np.cumsum(sizes) - sizes, np.int32))
    mesh.update(calc_edges=True)


def nearest_points(among: Array, points: Array) -> Array:
    """(n,) for each of `points`, the row of `among` that is nearest, or -1 if it has none."""
    tree = KDTree(len(among))
    for index, point in enumerate(among.tolist()):
        tree.insert(point, index)
    tree.balance()
    found = (tree.find(point)[1] for point in points.tolist())
    return np.array([-1 if index is None else index for index in found], np.int64)


def _flat(values: Array, kind: type) -> Array:
    return np.ascontiguousarray(values, kind).ravel()
