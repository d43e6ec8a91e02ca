"""Convert between a scene's units and frames, and the core's metres and seconds."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.problems import AuthoringError
from ...core.take import Take, Timeline


def unit_scale(scene: bpy.types.Scene) -> float:
    """Metres in a Blender unit."""
    units = scene.unit_settings
    # The scale is a float32, in which 0.01 is not a hundredth.
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def timeline(scene: bpy.types.Scene) -> Timeline:
    return Timeline(scene.render.fps / scene.render.fps_base, scene.frame_start, unit_scale(scene))


def in_metres(matrix: Any, scale: float) -> Array:
    """A world matrix as (4, 4) float64 that leads to metres."""
    result = np.array(matrix.copy(), np.float64)  # numpy cannot read a frozen Matrix
    result[:3] *= scale
    return result


def world_matrix(obj: Any) -> Any:
    """Blender does not keep `matrix_world` up to date for an object that is disabled."""
    if obj.constraints or (obj.parent and obj.parent_type != "OBJECT") or obj.visible_get():
        return obj.matrix_world
    if obj.parent is None:
        return obj.matrix_basis
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis


def position_of(obj: bpy.types.Object, scale: float) -> Array:
    return np.array(world_matrix(obj).translation, np.float64) * scale


def heading_of(obj: bpy.types.Object) -> float:
    """Where the object's X axis points, seen from above."""
    matrix = world_matrix(obj)
    return float(np.arctan2(matrix[1][0], matrix[0][0]))


def take_timeline(scene: bpy.types.Scene, take: Take) -> Timeline:
    """A take keeps its first frame and its speed, and plays at the scene's frame rate."""
    return replace(take.timeline, fps=timeline(scene).fps)


def take_time(scene: bpy.types.Scene, take: Take) -> float:
    """The seconds of the take that the scene's current frame shows."""
    return take_timeline(scene, take).time(scene.frame_current_final)


def require_unit_scale(scene: bpy.types.Scene, take: Take) -> None:
    if unit_scale(scene) != take.timeline.unit_scale:
        raise AuthoringError("The scene's unit scale has changed since the take. Simulate again.")


def scene_seconds(scene: bpy.types.Scene) -> float:
    return (scene.frame_end - scene.frame_start + 1) / timeline(scene).fps
