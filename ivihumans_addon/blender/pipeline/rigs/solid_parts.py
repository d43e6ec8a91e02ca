"""The geometry of one of the author's objects with all that goes with it, at rest."""

from itertools import product
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ....core.arrays import Array
from ....core.world.scenery import transformed
from ...base.units import world_matrix
from .resting import resting_matrix


class SolidPart(NamedTuple):
    source: Any  # the object, a child of it, or one of a collection that either instances
    matrix: Array  # (4, 4) to the world, in Blender units
    points: Array  # (n, 3) likewise; none for an empty
    triangles: Array  # (t, 3)


def placed_parts(obj: Any) -> list[tuple[Any, Array]]:
    """The source and the matrix of each."""
    to_rest = resting_matrix(obj) @ np.linalg.pinv(np.array(world_matrix(obj)))
    placed = [(o, to_rest @ np.array(world_matrix(o))) for o in (obj, *obj.children_recursive)]
    for holder, matrix in list(placed):
        if inside := holder.instance_type == "COLLECTION" and holder.instance_collection:
            at = matrix @ np.array(Matrix.Translation(-inside.instance_offset))
            placed += [(o, at @ np.array(world_matrix(o))) for o in inside.all_objects]
    return placed


def solid_parts(obj: Any) -> list[SolidPart]:
    return [SolidPart(part, at, *_mesh(part, at)) for part, at in placed_parts(obj)]


def _mesh(obj: Any, matrix: Array) -> tuple[Array, Array]:
    points, triangles = np.empty((0, 3), np.float32), np.empty((0, 3), np.int32)
    if obj.type in ("MESH", "CURVE", "SURFACE", "FONT"):
        evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        if mesh := evaluated.to_mesh():
            points = np.empty((len(mesh.vertices), 3), np.float32)
            triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
            mesh.vertices.foreach_get("co", points.ravel())
            mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
        evaluated.to_mesh_clear()
    return transformed(points, matrix), triangles


def corners_of(parts: list[SolidPart]) -> Array:
    """(t, 3, 3) of all their triangles."""
    return np.concatenate([part.points[part.triangles] for part in parts])


def whole_box(obj: Any) -> Array:
    """(8, 3) the corners of an upright box round the boxes of all its parts, as a run sees it."""
    parts = placed_parts(obj)
    solid = [pair for pair in parts if pair[0].data] or parts[:1]
    corners = np.concatenate([transformed(np.array(o.bound_box), at) for o, at in solid])
    return np.array(list(product(*zip(corners.min(axis=0), corners.max(axis=0), strict=True))))
