"""The figure's surfaces as skinned meshes."""

import json
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.generated.skinning import WEIGHT_STEPS, influences
from ....core.cast.generated.surface import SkinnedMesh
from ....core.cast.look import Look
from ....core.cast.palettes import Paint
from ....core.motion.face_names import SHAPES
from ....core.motion.skeleton import JOINTS
from ...base.meshes import write_faces
from ...base.stamps import PAINTS
from .materials import material_for


def new_mesh(name: str, surface: SkinnedMesh, look: Look, unit_scale: float) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    write_faces(mesh, surface.points / unit_scale, surface.quads)
    _paint(mesh, surface, look)
    return mesh


def new_skinned(
    name: str, surface: SkinnedMesh, look: Look, rig: bpy.types.Object, unit_scale: float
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


def _paint(mesh: Any, surface: SkinnedMesh, look: Look) -> None:
    slots = np.zeros(len(Paint), np.int32)
    worn: dict[Any, list[str]] = {}
    for paint in map(Paint, np.unique(surface.paints)):
        material = material_for(look, paint)
        if material not in worn:
            mesh.materials.append(material)
        worn.setdefault(material, []).append(paint.name)
        slots[paint] = list(worn).index(material)
    mesh[PAINTS] = json.dumps(list(worn.values()))
    indices = mesh.attributes.new("material_index", "INT", "FACE")
    indices.data.foreach_set("value", slots[surface.paints])


def add_shapes(
    obj: bpy.types.Object, surface: SkinnedMesh, shapes: Array, unit_scale: float
) -> None:
    obj.shape_key_add(name="Basis", from_mix=False)
    targets = (surface.points.astype(np.float32) + shapes) / np.float32(unit_scale)
    for name, target in zip(SHAPES, targets, strict=True):
        key: Any = obj.shape_key_add(name=name, from_mix=False)
        key.points.foreach_set("co", target.astype(np.float32, copy=False).ravel())
        key.value = 0.0
