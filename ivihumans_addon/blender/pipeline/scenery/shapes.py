"""Evaluated meshes as the core's `Shape`s."""

import hashlib
from dataclasses import replace
from itertools import product
from typing import Any
from weakref import WeakValueDictionary

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.world.scenery import Shape
from ...base.units import unit_scale
from .panes import PaneFinder, Panes, Surface, displaced

# Unchanged meshes keep their `Shape`, and with it all that was worked out from it.
_shapes: WeakValueDictionary[bytes, Shape] = WeakValueDictionary()
_SIDES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_BOX = np.array(_SIDES, np.int32)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def vertices_of(mesh: Any) -> Array:
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    if len(vertices):
        mesh.attributes["position"].data.foreach_get("vector", vertices.ravel())
    return vertices


def block_of(mesh: Any) -> Shape | None:
    """A box in place of a person's 70,000 triangles, without what they hold out."""
    if not len(vertices := vertices_of(mesh)):
        return None
    ends = np.percentile(vertices, (2, 98), axis=0)
    ends[:, 2] = vertices[:, 2].min(), vertices[:, 2].max()
    return Shape(np.array([*product(*ends.T)], np.float32), _BOX)


class ShapeReader:
    def __init__(self, scene: bpy.types.Scene) -> None:
        self._engine, self._scale = scene.render.engine, unit_scale(scene)
        self._panes = PaneFinder(self._engine)

    def read(self, evaluated: Any, mesh: Any, matrix: Any, plain: bool) -> Shape | None:
        """None if it has no faces. `matrix` is Blender's. If `plain`, no material is clear."""
        vertices, triangles = vertices_of(mesh), np.empty((len(mesh.loop_triangles), 3), np.int32)
        mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
        scale = max(matrix.to_scale(), key=abs) * self._scale
        surface = Surface(evaluated, mesh, matrix)
        vertices = displaced(surface, vertices, triangles, self._engine)
        panes = None if plain else self._panes.find(surface, vertices, triangles, scale)
        parts = (vertices, triangles, *(panes or ()))
        digest = hashlib.sha1(b"".join(part.tobytes() for part in parts)).digest()
        if (shape := _shapes.get(digest)) is None:
            shape = _shapes[digest] = _shape(vertices, triangles, panes)
        return shape if len(shape.triangles) else None


def _shape(vertices: Array, triangles: Array, panes: Panes | None) -> Shape:
    """Without triangles on vertices that are not finite, as a broken import leaves them."""
    finite = np.isfinite(vertices).all(axis=1)
    sound = finite[triangles].all(axis=1)
    shape = Shape(np.where(finite[:, None], vertices, 0), triangles[sound])
    if panes is None:
        return shape
    points = np.concatenate([shape.vertices, panes.cells.reshape(-1, 3)])
    cells = np.arange(len(vertices), len(points), dtype=np.int32).reshape(-1, 3)
    whole = sound & ~panes.cut
    faces = np.concatenate([triangles[whole], cells])
    clear = np.concatenate([panes.clear[whole], panes.clear_cells])
    return replace(shape, parts=(Shape(points, faces[~clear]), Shape(points, faces[clear])))
