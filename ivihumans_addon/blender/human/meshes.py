"""The figure's surfaces as skinned meshes."""

from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.body.figure import SHAPES, Look
from ...core.body.figure.palettes import Paint
from ...core.body.figure.skinning import WEIGHT_STEPS, influences
from ...core.body.figure.surface import Surface
from ...core.body.skeleton import JOINTS
from .materials import material_for


def new_mesh(name: str, surface: Surface, look: Look, unit_scale: float) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    mesh.vertices.add(len(surface.points))
    mesh.loops.add(surface.quads.size)
    mesh.polygons.add(len(surface.quads))
    mesh.attributes["position"].data.foreach_set("vector", _flat(surface.points / unit_scale))
    mesh.attributes[".corner_vert"].data.foreach_set(
        "value", surface.quads.astype(np.int32).ravel()
    )
    mesh.polygons.foreach_set("loop_start", np.arange(0, surface.quads.size, 4, dtype=np.int32))
    _paint(mesh, surface, look)
    mesh.update(calc_edges=True)
    return mesh


def new_skinned(
    name: str, surface: Surface, look: Look, rig: bpy.types.Object, unit_scale: float
) -> bpy.types.Object:
    """The object is in no collection yet."""
    obj = bpy.data.objects.new(name, new_mesh(name, surface, look, unit_scale))
    obj.parent = rig
    groups = {}
    for joint, steps, points in influences(surface.weights):
        if joint not in groups:
            groups[joint] = obj.vertex_groups.new(name=JOINTS[joint])
        groups[joint].add(points, steps / WEIGHT_STEPS, "REPLACE")
    modifier: Any = obj.modifiers.new("Armature", "ARMATURE")
    modifier.object = rig
    return obj


def _flat(points: Array) -> Array:
    return points.astype(np.float32, copy=False).ravel()


def _paint(mesh: Any, surface: Surface, look: Look) -> None:
    slots = np.zeros(len(Paint), np.int32)
    materials = []
    for paint in np.unique(surface.paints):
        material = material_for(look, Paint(paint))
        if material not in materials:
            materials.append(material)
            mesh.materials.append(material)
        slots[paint] = materials.index(material)
    indices = mesh.attributes.new("material_index", "INT", "FACE")
    indices.data.foreach_set("value", slots[surface.paints])


def add_shapes(obj: bpy.types.Object, surface: Surface, shapes: Array, unit_scale: float) -> None:
    obj.shape_key_add(name="Basis", from_mix=False)
    targets = (surface.points.astype(np.float32) + shapes) / np.float32(unit_scale)
    for name, target in zip(SHAPES, targets, strict=True):
        key: Any = obj.shape_key_add(name=name, from_mix=False)
        key.points.foreach_set("co", _flat(target))
        key.value = 0.0
