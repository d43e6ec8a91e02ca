"""Declaring stored settings."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ..drawing import redraw_viewports
from ..units import unit_scale

STILL: Any = {"options": set()}  # a run reads these once, so they cannot be keyframed
# The options of a path that may start with //. From Blender 4.5 on, it warns of that without them.
BLEND_RELATIVE: Any = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()

Item = tuple[str, str, str, int]  # identifier, label, tooltip, and the number that is stored


def choice(name: str, description: str, default: str, *items: Item, **more: Any) -> Any:
    return EnumProperty(
        name=name, description=description, items=items, default=default, **STILL, **more
    )


def number(
    name: str, description: str, default: float, low: float, high: float, **more: Any
) -> Any:
    kind: Any = IntProperty if isinstance(default, int) else FloatProperty
    return kind(
        name=name, description=description, default=default, min=low, max=high, **STILL, **more
    )


def seconds_property(
    name: str, description: str, default: float, low: float = 0.0, **more: Any
) -> Any:
    """Up to a day."""
    time = {"subtype": "TIME_ABSOLUTE", "unit": "TIME_ABSOLUTE", "precision": 1, "step": 50}
    return number(
        name, description, float(default), low, 86_400.0, **time | {"soft_max": 60.0} | more
    )


def switch(name: str, description: str, default: bool = False, **more: Any) -> Any:
    return BoolProperty(name=name, description=description, default=default, **STILL, **more)


def active_index(name: str) -> Any:
    return IntProperty(name=name, description="The one that is shown below", options=set())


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


def redraw_on_change(_owner: Any, _context: Any) -> None:
    redraw_viewports()
