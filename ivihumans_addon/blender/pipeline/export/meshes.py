"""Convert objects to plain meshes at rest, with modifiers applied and shape keys kept."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ...base.background import note
from ..scenery.shapes import vertices_of
from .choosing import SURFACES
from .sampling import Samples, shape_keys_of


@dataclass(frozen=True, eq=False)
class Solid:
    mesh: Any
    shapes: dict[str, tuple[Array, Array]]  # by name: (v, 3) positions, and (n,) values


class Part(NamedTuple):
    """A mesh inside an object. The arrays have one row, or one for each frame."""

    mesh: Any
    inside: Array  # (n, 4, 4) in the object's space
    shown: Array  # (n,) bool


def has_own_faces(obj: Any) -> bool:
    instances = obj.instance_type in ("VERTS", "FACES") or len(obj.particle_systems)
    return obj.type in SURFACES and (not instances or obj.show_instancer_for_render)


def put_at_rest() -> None:
    for armature in bpy.data.armatures:
        armature.pose_position = "REST"


def solid_of(context: Any, obj: Any, samples: Samples) -> Solid | None:
    """None for an object that shows no faces of its own."""
    if obj.type in ("CURVES", "VOLUME", "POINTCLOUD", "GREASEPENCIL", "GPENCIL"):
        note(f"'{obj.name}' is left out, as it is no mesh. Convert it to one.")
    if not has_own_faces(obj):
        return None
    for modifier in obj.modifiers:
        if modifier.show_render and getattr(modifier, "use_deform_preserve_volume", False):
            note(f"'{obj.name}' is exported without Preserve Volume, so its joints are thinner.")
    moving = _moving_shapes(obj, samples.shapes)
    if not (mesh := mesh_of(obj.evaluated_get(context.evaluated_depsgraph_get()))):
        return None
    shapes = {}
    for block, values in moving.items():
        block.value = 1
        seen = obj.evaluated_get(context.evaluated_depsgraph_get()).data
        if len(seen.vertices) == len(mesh.vertices):
            shapes[block.name] = vertices_of(seen), values
        else:
            note(f"Shape key '{block.name}' of '{obj.name}' is left out. Apply its modifiers.")
        block.value = 0
    return Solid(mesh, shapes)


def _moving_shapes(obj: Any, values: Array) -> dict[Any, Array]:
    """They are set to 0, and the others to the value that they keep."""
    if not (key := shape_keys_of(obj)):
        return {}
    key.animation_data_clear()
    moving = {}
    for block, own in zip(key.key_blocks, values.T, strict=True):
        block.slider_min, block.slider_max = -10, 10
        block.value = 0 if np.ptp(own) else own[0]
        if np.ptp(own):
            moving[block] = own
    return moving


def mesh_of(seen: Any) -> Any:
    has_faces = (faces := seen.to_mesh()) and len(faces.polygons)
    seen.to_mesh_clear()
    if not has_faces:
        return None
    mesh = bpy.data.meshes.new_from_object(seen)
    for index, slot in enumerate(seen.material_slots):
        if slot.link == "OBJECT" and index < len(mesh.materials):
            mesh.materials[index] = slot.material and slot.material.original
    return mesh


def instances_of(context: Any, owners: Collection[Any]) -> Iterator[tuple[Any, Any, Any, Array]]:
    """Each one's owner, id, evaluated object, and (4, 4) matrix in the owner's space."""
    for each in context.evaluated_depsgraph_get().object_instances if owners else ():
        if not each.is_instance or (owner := each.parent.original) not in owners:
            continue
        seen = each.object
        # A curve's or a text's own surface is listed as an instance too.
        if seen.type != "MESH" or (seen.original == owner and owner.type not in ("MESH", "EMPTY")):
            continue
        if not (owner.instance_type == "COLLECTION" and seen.original.hide_render):
            inside = each.parent.matrix_world.inverted_safe() @ each.matrix_world
            yield owner, tuple(each.persistent_id), seen, np.array(inside, np.float64)


def instances_in(context: Any, owners: Collection[Any]) -> dict[Any, list[Part]]:
    """What each of these objects instances now."""
    found: dict[Any, list[Part]] = {}
    meshes: dict[Any, Any] = {}
    for owner, _, seen, inside in instances_of(context, owners):
        if (key := (seen.original, seen.data.as_pointer())) not in meshes:
            meshes[key] = mesh_of(seen)
        if meshes[key]:
            found.setdefault(owner, []).append(Part(meshes[key], inside[None], np.ones(1, bool)))
    return found
