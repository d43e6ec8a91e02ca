"""Dividing a mesh into what blocks sight and what lets it through, by its materials."""

from contextlib import suppress
from functools import cache, cached_property
from math import ceil, isqrt
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.world.scenery import transformed
from ...base.datablocks.mesh_layers import array_of
from ...base.lifetimes import OPEN_FILE
from .transparency import clearness, displacement, is_displaced

_CLEAR = 0.21  # the share of light from which shapes show through
_LARGE = 1.0  # metres: a longer triangle is cut up where its texture is only partly clear
_CELL = 0.12  # metres
_MOST_CELLS = 8192  # of one material on one mesh
_MANY = 50_000  # triangles, past which each is asked at its middle alone


class Panes(NamedTuple):
    clear: Array  # (t,) whether each of the mesh's triangles lets sight through
    cut: Array  # (t,) whether it is replaced by cells
    cells: Array  # (c, 3, 3) corners
    clear_cells: Array  # (c,)


class Surface(NamedTuple):
    """An evaluated object, its mesh and Blender's matrix for it."""

    obj: Any
    mesh: Any
    matrix: Any

    def slots(self) -> Array:
        """(t,) of its triangles."""
        slots = array_of(self.mesh.loop_triangles, "material_index", 1, np.int32).ravel()
        return slots.clip(0, len(self.obj.material_slots) - 1)


def displaced(surface: Surface, vertices: Array, triangles: Array, engine: str) -> Array:
    """The vertices, where its materials move them to."""
    moved = vertices
    for slot, material in enumerate(materials_of(surface.obj)):
        if is_displaced(material, engine) and len(own := np.flatnonzero(surface.slots() == slot)):
            corners, moved = triangles[own].ravel(), moved.copy()
            moved[corners] = vertices[corners] + displacement(
                material, engine, _Points(surface, own, 0)
            )
    return moved


class PaneFinder:
    def __init__(self, engine: str) -> None:
        self._engine = engine
        self._even: dict[Any, bool] = {}  # of the materials that are the same wherever they are

    def find(
        self, surface: "Surface", vertices: Array, triangles: Array, scale: float
    ) -> Panes | None:
        """None if all is opaque. `scale` is the metres in one of the mesh's units."""
        materials = materials_of(surface.obj)
        if not any(self._even.get(material, True) for material in materials):
            return None
        slots = surface.slots()
        clear, cut = np.zeros((2, len(triangles)), bool)
        cells: list[Array] = [np.empty((0, 3, 3), np.float32)]
        clear_cells = [np.empty(0, bool)]
        for slot in np.unique(slots).tolist():
            own, material = np.flatnonzero(slots == slot), materials[slot]
            points = _Points(surface, own, 1 if len(own) > _MANY else 3)
            through = self._through(material, points)
            clear[own] = through.mean(axis=1) > 0.5
            if points.vary:
                large, parts = _large(vertices[triangles[own]] * scale)
                if parts > 1:
                    through = self._through(material, _Points(surface, own[large], parts))
                    mixed = through.any(axis=1) & ~through.all(axis=1)
                    clear[own[large]], cut[own[large]] = through.all(axis=1), mixed
                    corners = vertices[triangles[own[large][mixed]]]
                    cells.append((_cells(parts) @ corners[:, None]).reshape(-1, 3, 3))
                    clear_cells.append(through[mixed].ravel())
        if not (clear.any() or cut.any()):
            return None
        return Panes(clear, cut, np.concatenate(cells), np.concatenate(clear_cells))

    def _through(self, material: Any, points: "_Points") -> Array:
        """(triangles, cells) whether sight passes."""
        if material in self._even:
            through = np.array([self._even[material]])
        else:
            through = clearness(material, self._engine, points) >= _CLEAR
            if not (points.vary or points.by_object):
                self._even[material] = bool(through[0])
        count = len(points.triangles)
        return np.full((count, 1), through[0]) if len(through) == 1 else through.reshape(count, -1)


def materials_of(evaluated: Any) -> tuple[Any, ...]:
    return tuple(slot.material and slot.material.original for slot in evaluated.material_slots)


def _large(corners: Array) -> tuple[Array, int]:
    """Which of (t, 3, 3) triangles to cut up, and into how many parts along each edge."""
    longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
    large = np.flatnonzero(np.isfinite(longest) & (longest > _LARGE))
    if not len(large):
        return large, 1
    return large, min(ceil(longest[large].max() / _CELL), isqrt(_MOST_CELLS // len(large)))


@OPEN_FILE.own
@cache
def _cells(parts: int) -> Array:
    """(parts², 3, 3): the corners of a triangle's cells, as weights of its own."""
    grid = [(i, j) for i in range(parts) for j in range(parts - i)]
    upright = [((i, j), (i + 1, j), (i, j + 1)) for i, j in grid]
    between = [((i + 1, j), (i + 1, j + 1), (i, j + 1)) for i, j in grid if i + j < parts - 1]
    weights = np.array(upright + between, np.float32) / parts
    return np.concatenate([1 - weights.sum(axis=2, keepdims=True), weights], axis=2)


class _Points:
    """The middles of some triangles' cells, or with no `parts` their corners.

    It notes what the material asks for.
    """

    def __init__(self, surface: Surface, triangles: Array, parts: int) -> None:
        (self._obj, self._mesh, self._matrix), self.triangles = surface, triangles
        self._weights = _cells(parts).mean(axis=1) if parts else np.eye(3)
        self.vary = self.by_object = False

    def uv(self, layer: str) -> Array:
        self.vary, layers = True, self._mesh.uv_layers
        found = layers.get(layer) or next((each for each in layers if each.active_render), None)
        if found is None:  # it is projected in some other way, so all of the picture is tried
            count = len(self.triangles) * len(self._weights)
            return np.arange(count)[:, None] * np.array([0.7548777, 0.5698403]) % 1
        return self._between(array_of(found.uv, "vector", 2)[self._loops])

    def colour(self, attribute: str) -> Array:
        self.vary, mesh = True, self._mesh
        found = mesh.attributes.get(attribute or mesh.attributes.default_color_name)
        corners = {"CORNER": "loops", "POINT": "vertices", "FACE": "polygon_index"}
        kinds = ("FLOAT", "FLOAT_COLOR", "BYTE_COLOR")
        if found is None or found.domain not in corners or found.data_type not in kinds:
            return np.ones((1, 4))
        if found.data_type == "FLOAT":
            values = array_of(found.data, "value", 1) * (1, 1, 1, 0) + (0, 0, 0, 1)
        else:
            values = array_of(found.data, "color", 4)
        return self._between(values[self._corners(corners[found.domain])])

    def object_value(self, path: str) -> Array:
        self.by_object = True
        for owner in (self._obj, self._mesh, bpy.context.scene):
            with suppress(TypeError, ValueError):
                value = np.array(owner.path_resolve(path), float).ravel()
                return np.append(np.resize(value, 3), [*value[3:], 1][0])[None]
        return np.zeros((1, 4))

    def place(self, space: Any) -> Array:
        self.vary, mesh = True, self._mesh
        points = self._between(array_of(mesh.vertices, "co", 3)[self._corners("vertices")])
        if space == "Generated":
            own = self._obj.original.data
            box = own if hasattr(own, "texspace_size") else mesh
            return (points - box.texspace_location) / box.texspace_size / 2 + 0.5
        if space == "Object":
            return points
        matrix = self._matrix
        return transformed(
            points,
            np.array(
                matrix if space == "Position" else space.matrix_world.inverted_safe() @ matrix
            ),
        )

    def normal(self) -> Array:
        return self._between(
            array_of(self._mesh.vertex_normals, "vector", 3)[self._corners("vertices")]
        )

    def size(self) -> float:
        return float(self._matrix.median_scale)

    @cached_property
    def _loops(self) -> Array:
        return self._corners("loops")

    def _corners(self, name: str) -> Array:
        width = 1 if name == "polygon_index" else 3
        indices = array_of(self._mesh.loop_triangles, name, width, np.int32)[self.triangles]
        return np.broadcast_to(indices, (len(indices), 3))

    def _between(self, at_corners: Array) -> Array:
        return (self._weights @ at_corners).reshape(-1, at_corners.shape[2])
