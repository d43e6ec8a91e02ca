"""Between a scene's units and frames, and the core's metres and seconds."""

from typing import Any

import bpy
import numpy as np
from bpy.props import FloatProperty

from ..core.arrays import Array
from ..core.take import Timeline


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


def shown_in_scene_units(**units: str) -> Any:
    """Give a property group a twin `<name>_shown` of each named metric property, for panels.

    Blender multiplies a length by the unit scale to show it, so metres cannot be shown directly.
    """

    def twin(name: str, unit: Any, stored: dict[str, Any]) -> Any:
        return FloatProperty(
            name=stored["name"],
            description=stored["description"],
            default=stored["default"],
            unit=unit,
            precision=2,
            step=5,
            options=set(),
            get=lambda self: getattr(self, name) / unit_scale(bpy.context.scene),
            set=lambda self, value: setattr(self, name, value * unit_scale(bpy.context.scene)),
        )

    def decorate(cls: type) -> type:
        for name, unit in units.items():
            stored = cls.__annotations__[name].keywords
            cls.__annotations__[f"{name}_shown"] = twin(name, unit, stored)
        return cls

    return decorate
