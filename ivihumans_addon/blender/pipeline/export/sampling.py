"""Sample a scene at every frame, as it renders. It changes the scene, so it is for a copy."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ...base.animation_data import curves_in
from ...base.restoring import set_until_exit

_VIEWPORT_SWITCHES = ("hide_viewport", "show_viewport")


@dataclass(frozen=True, eq=False)
class Samples:
    """One object over n frames, in Blender units."""

    world: Array  # (n, 4, 4)
    shown: Array  # (n,) bool
    pose: Array  # (n, bones, 4, 4) in an armature's space, in the order of its pose's bones
    shapes: Array  # (n, shape keys)


def match_render(scene: Any, view_layer: Any) -> None:
    """Python can evaluate only the viewport, so have that show everything, at render quality."""
    animated = [each.animation_data for each in bpy.data.objects if each.animation_data]
    drivers = [curve for data in animated for curve in data.drivers]
    for curve in (*drivers, *(curve for each in bpy.data.actions for curve in curves_in(each))):
        if curve.data_path.endswith(_VIEWPORT_SWITCHES):
            curve.mute = True
    for each in (*bpy.data.collections, *bpy.data.objects):
        each.hide_viewport = False
    _reveal(view_layer.layer_collection)
    view_layer.update()
    for obj in view_layer.objects:
        obj.hide_set(False, view_layer=view_layer)
    for modifier in (modifier for obj in bpy.data.objects for modifier in obj.modifiers):
        modifier.show_viewport = modifier.show_render
        if isinstance(modifier, bpy.types.SubsurfModifier | bpy.types.MultiresModifier):
            modifier.levels = modifier.render_levels
    scene.render.simplify_subdivision = scene.render.simplify_subdivision_render


def _reveal(layer: Any) -> None:
    layer.hide_viewport = False
    for child in layer.children:
        _reveal(child)


def shape_keys_of(obj: Any) -> Any:
    """A mesh's that have values."""
    key = obj.data.shape_keys if obj.type == "MESH" else None
    return key if key and key.use_relative else None


def sample(
    context: Any, objects: list[Any], frames: range, progress: Callable[[float], object]
) -> dict[Any, Samples]:
    samples = {obj: _blank(obj, len(frames)) for obj in objects}
    with ExitStack() as stack:
        for modifier in _idle_modifiers(context.scene):
            set_until_exit(stack, modifier, "show_viewport", False)
        for row, frame in enumerate(frames):
            context.scene.frame_set(frame)
            depsgraph = context.evaluated_depsgraph_get()
            for obj, own in samples.items():
                seen = obj.evaluated_get(depsgraph)
                own.world[row], own.shown[row] = seen.matrix_world, not seen.hide_render
                if obj.type == "ARMATURE":
                    seen.pose.bones.foreach_get("matrix", own.pose[row].ravel())
                    own.pose[row] = own.pose[row].swapaxes(1, 2)
                elif key := shape_keys_of(obj):
                    key.evaluated_get(depsgraph).key_blocks.foreach_get("value", own.shapes[row])
            progress(row / len(frames))
    return samples


def _blank(obj: Any, count: int) -> Samples:
    bones = len(obj.data.bones) if obj.type == "ARMATURE" else 0
    shapes = len(key.key_blocks) if (key := shape_keys_of(obj)) else 0
    return Samples(
        np.empty((count, 4, 4)),
        np.empty(count, bool),
        np.empty((count, bones, 4, 4), np.float32),
        np.empty((count, shapes), np.float32),
    )


def _idle_modifiers(scene: Any) -> list[Any]:
    """Those of meshes whose vertices place no object or bone. They are most of a frame's cost."""
    objects = list(scene.objects)
    bones = [bone for obj in objects if obj.pose for bone in obj.pose.bones]
    constraints = (each for owner in (*objects, *bones) for each in owner.constraints)
    needed = {getattr(each, "target", None) for each in constraints}
    needed |= {obj.parent for obj in objects if obj.parent_type.startswith("VERTEX")}
    idle = (obj for obj in objects if obj not in needed and not obj.rigid_body)
    return [modifier for obj in idle for modifier in obj.modifiers]
