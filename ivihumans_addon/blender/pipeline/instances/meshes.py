"""The meshes that a crowd's nodes read: tables of numbers, and bodies whole, thinned and cut."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.skinning import strongest
from ....core.cast.skins import Skin
from ...base.datablocks.mesh_layers import LAYOUTS
from ...base.datablocks.replacing import discard
from ...base.meshes import nearest_points
from ...base.stamps import BAKED
from .tree import INFLUENCE


def read(mesh: Any, name: str) -> Array:
    attribute = mesh.attributes[name]
    key, width, dtype = LAYOUTS[attribute.data_type]
    values = np.empty((len(attribute.data), width), dtype)
    attribute.data.foreach_get(key, values.ravel())
    return values if width > 1 else values[:, 0]


def write(mesh: Any, name: str, values: Array, kind: str = "", domain: str = "POINT") -> None:
    """Unless it is given, the kind follows from the values."""
    if not kind:
        whole = "INT8" if values.dtype == np.int8 else "INT"
        kind = "FLOAT_VECTOR" if values.ndim > 1 else "FLOAT" if values.dtype.kind == "f" else whole
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    key, _, dtype = LAYOUTS[kind]
    attribute.data.foreach_set(key, np.ascontiguousarray(values, dtype).ravel())


def new_object(name: str, mesh: Any) -> Any:
    """In no collection."""
    obj = bpy.data.objects.new(name, mesh)
    mesh.name = name
    obj[BAKED] = mesh[BAKED] = True
    return obj


def new_table(name: str, columns: Mapping[str, Array]) -> Any:
    """An object with a loose point for each row."""
    mesh: Any = bpy.data.meshes.new(name)
    mesh.vertices.add(len(next(iter(columns.values()))))
    for label, values in columns.items():
        write(mesh, label, values)
    return new_object(name, mesh)


def write_influences(mesh: Any, skin: Skin) -> None:
    bones, weights = strongest(skin.weights)
    for rank, values in enumerate((bones + weights / 2).T):
        write(mesh, INFLUENCE.format(rank), values)


@contextmanager
def workshop(*objects: Any) -> Iterator[tuple[Any, Any]]:
    """A scene of their own for these objects, and its depsgraph. They are deleted with it."""
    scene: Any = bpy.data.scenes.new("IViHumans Workshop")
    try:
        for obj in objects:
            scene.collection.objects.link(obj)
        scene.view_layers[0].update()
        yield scene, scene.view_layers[0].depsgraph
    finally:
        discard(scene.objects)
        bpy.data.scenes.remove(scene)


class Sheet:
    """A mesh read out, with its skin, so that parts can be cut from it."""

    def __init__(self, mesh: Any, source: Skin) -> None:
        """It takes its weights from the nearest points of `source`."""
        points = read(mesh, "position").astype(np.float64)
        same = points.shape == source.points.shape and np.allclose(points, source.points, atol=1e-5)
        self.skin = source
        if not same:
            self.skin = Skin(points, source.weights[nearest_points(source.points, points)])
        self.corners = read(mesh, ".corner_vert")
        self.sizes = np.empty(len(mesh.polygons), np.int32)
        mesh.polygons.foreach_get("loop_total", self.sizes)
        self.face_of_corner = np.arange(len(self.sizes)).repeat(self.sizes)
        self.triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
        mesh.loop_triangles.foreach_get("vertices", self.triangles.ravel())
        self.face_of_triangle = np.arange(len(self.sizes)).repeat(self.sizes - 2)
        self.materials = list(mesh.materials) or [None]
        self.attributes = {
            each.name: (read(mesh, each.name), each.data_type, each.domain)
            for each in mesh.attributes
            if each.data_type in LAYOUTS
            and each.domain != "EDGE"
            and not each.name.startswith((".", "position", "ivihumans_", "custom_normal"))
        }
        slots = self.attributes.pop("material_index", [0 * self.sizes])[0]
        self.slots = slots.clip(0, len(self.materials) - 1)
        self.uv = next((layer.name for layer in mesh.uv_layers if layer.active_render), None)
        self.colour = mesh.color_attributes.default_color_name

    def points_of(self, faces: Array) -> Array:
        """From a mask of faces to one of points."""
        used = self.corners[faces[self.face_of_corner]]
        return np.bincount(used, minlength=len(self.skin.points)) > 0

    def faces_at(self, points: Array) -> Array:
        return np.bincount(self.face_of_corner, points[self.corners]) > 0

    def pairs(self) -> Array:
        """(p, 2) points that share a face, both ways round."""
        faces, pairs = self.face_of_corner, []
        for apart in range(1, self.sizes.max()):
            same = faces[apart:] == faces[:-apart]
            pairs.append(np.column_stack([self.corners[apart:], self.corners[:-apart]])[same])
        return np.concatenate([*pairs, *(each[:, ::-1] for each in pairs)])

    def cut(self, name: str, faces: Array, places: Array) -> Any:
        """An object of the faces of a mask, with only the materials that they have."""
        masks = {
            "FACE": faces,
            "CORNER": faces[self.face_of_corner],
            "POINT": self.points_of(faces),
        }
        mesh: Any = bpy.data.meshes.new(name)
        if faces.any():
            sizes, renumbered = self.sizes[faces], np.cumsum(masks["POINT"]) - 1
            mesh.vertices.add(int(masks["POINT"].sum()))
            mesh.loops.add(int(sizes.sum()))
            mesh.polygons.add(len(sizes))
            mesh.polygons.foreach_set("loop_start", (np.cumsum(sizes) - sizes).astype(np.int32))
            write(mesh, "position", places[masks["POINT"]])
            write(mesh, ".corner_vert", renumbered[self.corners[masks["CORNER"]]])
            used, slots = np.unique(self.slots[faces], return_inverse=True)
            for slot in used:
                mesh.materials.append(self.materials[slot])
            write(mesh, "material_index", slots, domain="FACE")
            for label, (values, kind, domain) in self.attributes.items():
                write(mesh, label, values[masks[domain]], kind, domain)
            if self.uv:
                mesh.uv_layers.active = mesh.uv_layers[self.uv]
                mesh.uv_layers[self.uv].active_render = True
            if self.colour:
                colours = mesh.color_attributes
                colours.default_color_name = colours.active_color_name = self.colour
            mesh.update(calc_edges=True)
        return new_object(name, mesh)


def triangle_count(mesh: Any) -> int:
    return len(mesh.loops) - 2 * len(mesh.polygons)


def thinned(meshes: Sequence[Any], triangles: Sequence[float], weld: bool = False) -> list[Any]:
    """New meshes with about so many triangles at most. Unwelded seams open as a mesh is thinned."""
    objects = [new_object("Thinned", mesh.copy()) for mesh in meshes]
    for obj, most in zip(objects, triangles, strict=True):
        if weld:
            obj.modifiers.new("Weld", "WELD").merge_threshold = 1e-5
        obj.modifiers.new("Decimate", "DECIMATE").ratio = most / max(triangle_count(obj.data), most)
    with workshop(*objects) as (_, depsgraph):
        return [bpy.data.meshes.new_from_object(obj.evaluated_get(depsgraph)) for obj in objects]
