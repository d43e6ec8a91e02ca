"""Convert objects to plain meshes at rest, with modifiers applied and shape keys kept."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ...base.background import note
from ...base.stamps import ROLE
from .choosing import SURFACES
from .sampling import Samples, shape_keys_of

# Modifiers that move vertices by something other than an armature.
_MOVING = (
    *("CLOTH", "SOFT_BODY", "SURFACE_DEFORM", "MESH_DEFORM", "MESH_CACHE"),
    *("MESH_SEQUENCE_CACHE", "WAVE", "OCEAN", "FLUID"),
)
_PROBES = 8  # frames at which other motion is looked for
_COMPARED = 20_000  # vertices of a mesh, at most


@dataclass(frozen=True, eq=False)
class Solid:
    mesh: Any
    shapes: dict[str, tuple[Array, Array]]  # by name: (v, 3) positions, and (n,) values


def put_at_rest() -> None:
    for armature in bpy.data.armatures:
        armature.pose_position = "REST"


def solid_of(context: Any, obj: Any, samples: Samples) -> Solid | None:
    """None for an object that shows no faces of its own."""
    if obj.type in ("CURVES", "VOLUME", "POINTCLOUD", "GREASEPENCIL", "GPENCIL"):
        note(f"'{obj.name}' is left out, as it is no mesh. Convert it to one.")
    instances = obj.instance_type in ("VERTS", "FACES") or len(obj.particle_systems)
    if obj.type not in SURFACES or (instances and not obj.show_instancer_for_render):
        return None
    for modifier in obj.modifiers:
        if modifier.show_render and modifier.type in _MOVING:
            note(f"'{obj.name}' is exported without the motion of its modifier '{modifier.name}'.")
        elif modifier.show_render and getattr(modifier, "use_deform_preserve_volume", False):
            note(f"'{obj.name}' is exported without Preserve Volume, so its joints are thinner.")
    moving = _moving_shapes(obj, samples.shapes)
    if not (mesh := _mesh_of(obj.evaluated_get(context.evaluated_depsgraph_get()))):
        return None
    shapes = {}
    for block, values in moving.items():
        block.value = 1
        seen = obj.evaluated_get(context.evaluated_depsgraph_get()).data
        if len(seen.vertices) == len(mesh.vertices):
            shapes[block.name] = _positions(seen), values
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


def _positions(mesh: Any) -> Array:
    positions = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", positions.ravel())
    return positions


def _mesh_of(seen: Any) -> Any:
    has_faces = (faces := seen.to_mesh()) and len(faces.polygons)
    seen.to_mesh_clear()
    if not has_faces:
        return None
    mesh = bpy.data.meshes.new_from_object(seen)
    for index, slot in enumerate(seen.material_slots):
        if slot.link == "OBJECT" and index < len(mesh.materials):
            mesh.materials[index] = slot.material and slot.material.original
    return mesh


def note_frozen(context: Any, objects: list[Any], frames: Array) -> None:
    """Name those that change by something other than bones and shape keys, which are at rest."""
    still = set(filter(_may_change, objects))
    first, changing = _looks(context, still), set()
    # Unevenly spaced, lest they all fall on one phase of a cycle.
    shares = np.append(np.arange(1, _PROBES) * 0.618 % 1, 1)
    for frame in np.unique(frames[np.rint(shares * (len(frames) - 1)).astype(int)]).tolist():
        if still := still - changing:
            context.scene.frame_set(int(frame))
            for obj, now in _looks(context, still).items():
                if now.shape != first[obj].shape or not np.allclose(now, first[obj], atol=1e-3):
                    changing.add(obj)
    context.scene.frame_set(int(frames[0]))
    for obj in objects:
        if (is_video := obj.get(ROLE) == "Video") or obj in changing:
            what = "its video" if is_video else "the motion of its modifiers and instances"
            note(f"'{obj.name}' is exported as it is at frame {frames[0]:g}, without {what}.")


def _may_change(obj: Any) -> bool:
    kinds = {each.type for each in obj.modifiers if each.show_render} - {"ARMATURE"}
    return bool(obj.is_instancer or kinds) and kinds.isdisjoint(_MOVING)


def _looks(context: Any, objects: set[Any]) -> dict[Any, Array]:
    """Some of each one's vertices, and of those and the matrices of its instances, in one row."""
    parts: dict[Any, list[Array]] = {obj: [np.empty(0)] for obj in objects}
    read = set()
    for each in context.evaluated_depsgraph_get().object_instances if objects else ():
        seen = each.object
        if (owner := (each.parent if each.is_instance else seen).original) not in objects:
            continue
        if seen.type == "MESH" and (owner, seen.data.as_pointer()) not in read:
            read.add((owner, seen.data.as_pointer()))
            points = _positions(seen.data)
            parts[owner].append(points[:: len(points) // _COMPARED + 1].ravel())
        if each.is_instance:
            inside = each.parent.matrix_world.inverted_safe() @ each.matrix_world
            parts[owner].append(np.array(inside).ravel())
    return {obj: np.concatenate(own) for obj, own in parts.items()}


def instances_in(context: Any, owners: Collection[Any]) -> dict[Any, list[tuple[Any, Array]]]:
    """What each of these objects instances: a mesh, and its (4, 4) matrix in the owner's space."""
    found: dict[Any, list[tuple[Any, Array]]] = {}
    meshes: dict[Any, Any] = {}
    for each in context.evaluated_depsgraph_get().object_instances:
        if not each.is_instance or (owner := each.parent.original) not in owners:
            continue
        seen = each.object
        # A curve's or a text's own surface is listed as an instance too.
        if seen.type != "MESH" or (seen.original == owner and owner.type not in ("MESH", "EMPTY")):
            continue
        if owner.instance_type == "COLLECTION" and seen.original.hide_render:
            continue
        if (key := (seen.original, seen.data.as_pointer())) not in meshes:
            meshes[key] = _mesh_of(seen)
        if meshes[key]:
            inside = each.parent.matrix_world.inverted_safe() @ each.matrix_world
            found.setdefault(owner, []).append((meshes[key], np.array(inside, np.float64)))
    return found
