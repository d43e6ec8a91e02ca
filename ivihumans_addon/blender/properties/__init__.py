"""What authors store: `Scene.ivihumans` and `Object.ivihumans`."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from . import objects, scenes

CLASSES = (*objects.CLASSES, *scenes.CLASSES)


def settings_of(owner: bpy.types.Scene | bpy.types.Object | None) -> Any:
    """The add-on's settings on a scene or an object, which Blender's type stubs cannot know."""
    return getattr(owner, "ivihumans")  # noqa: B009


def attach() -> None:
    setattr(bpy.types.Object, "ivihumans", PointerProperty(type=objects.ObjectSettings))  # noqa: B010
    setattr(bpy.types.Scene, "ivihumans", PointerProperty(type=scenes.SceneSettings))  # noqa: B010


def detach() -> None:
    delattr(bpy.types.Scene, "ivihumans")
    delattr(bpy.types.Object, "ivihumans")
