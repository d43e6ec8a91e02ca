"""Declaring stored settings, and checking a script's values against the declarations."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ..units import unit_scale

STILL: Any = {"options": set()}  # a run reads these once, so they cannot be keyframed
# The options of a path that may start with //. From Blender 4.5 on, it warns of that without them.
BLEND_RELATIVE: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def choice(name: str, description: str, default: str, *items: tuple[str, str, str, int]) -> Any:
    return EnumProperty(name=name, description=description, items=items, default=default, **STILL)


def number(
    name: str, description: str, default: float, low: float, high: float, **more: Any
) -> Any:
    kind: Any = IntProperty if isinstance(default, int) else FloatProperty
    return kind(
        name=name, description=description, default=default, min=low, max=high, **STILL, **more
    )


def switch(name: str, description: str, default: bool = False) -> Any:
    return BoolProperty(name=name, description=description, default=default, **STILL)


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


def active_index(name: str) -> Any:
    return IntProperty(name=name, description="The one that is shown below", options=set())
