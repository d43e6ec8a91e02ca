"""Dividing a mesh into what blocks sight and what lets it through, by its materials."""

from functools import cache, cached_property
from math import ceil, isqrt
from typing import Any, NamedTuple

import numpy as np

from ....core.arrays import Array
from ...base.datablocks.mesh_layers import array_of
from ...base.lifetimes import OPEN_FILE
from .transparency import clearness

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


class PaneFinder:
    def __init__(self, engine: str) -> None:
        self._engine = engine
        self._even: dict[Any, bool] = {}  # of the materials that are the same wherever they are

    def find(
        self, obj: Any, mesh: Any, vertices: Array, triangles: Array, scale: float
    ) -> Panes | None:
        """None if all is opaque. `scale` is the metres in one of the mesh's units."""
        materials = materials_of(obj)
        if not any(self._even.get(material, True) for material in materials):
            return None
        slots = np.empty(len(triangles), np.int32)
        mesh.loop_triangles.foreach_get("material_index", slots)
        slots = slots.clip(0, len(materials) - 1)
        clear, cut = np.zeros((2, len(triangles)), bool)
        cells: list[Array] = [np.empty((0, 3, 3), np.float32)]
        clear_cells = [np.empty(0, bool)]
        for slot in np.unique(slots).tolist():
            own, material = np.flatnonzero(slots == slot), materials[slot]
            points = _Points(obj, mesh, own, 1 if len(own) > _MANY else 3)
            through = self._through(material, points)
            clear[own] = through.mean(axis=1) > 0.5
            if points.vary:
                large, parts = _large(vertices[triangles[own]] * scale)
                if parts > 1:
                    through = self._through(material, _Points(obj, mesh, own[large], parts))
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
    """The middles of the cells of some triangles. It notes what the material asks for."""

    def __init__(self, obj: Any, mesh: Any, triangles: Array, parts: int) -> None:
        self._obj, self._mesh, self.triangles, self._parts = obj, mesh, triangles, parts
        self.vary = self.by_object = False

    def uv(self, layer: str) -> Array:
        self.vary, layers = True, self._mesh.uv_layers
        found = layers.get(layer) or next((each for each in layers if each.active_render), None)
        if found is None:  # it is projected in some other way, so all of the picture is tried
            count = len(self.triangles) * self._parts**2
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

    def object_colour(self) -> Array:
        self.by_object = True
        return np.array([self._obj.color])

    @cached_property
    def _loops(self) -> Array:
        return self._corners("loops")

    def _corners(self, name: str) -> Array:
        width = 1 if name == "polygon_index" else 3
        indices = array_of(self._mesh.loop_triangles, name, width, np.int32)[self.triangles]
        return np.broadcast_to(indices, (len(indices), 3))

    def _between(self, at_corners: Array) -> Array:
        return (_cells(self._parts).mean(axis=1) @ at_corners).reshape(-1, at_corners.shape[2])
