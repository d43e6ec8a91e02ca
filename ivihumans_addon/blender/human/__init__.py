"""The built-in human in Blender: its settings, and the armature and meshes built from them."""

import bpy

from . import preview
from .building import build_human, height_of, look_of, set_look
from .settings import LookSettings

__all__ = ["build_human", "height_of", "look_of", "set_look"]

CLASSES = (LookSettings,)


def attach() -> None:
    pointer = bpy.props.PointerProperty(type=LookSettings)
    bpy.types.Object.ivihumans_look = pointer  # pyright: ignore[reportAttributeAccessIssue]
    switch = bpy.props.BoolProperty(
        name="Preview",
        description="Show the active agent or crowd in the viewport as a bake will build it",
        update=preview.follow_switch,
    )
    bpy.types.WindowManager.ivihumans_look_preview = switch  # pyright: ignore[reportAttributeAccessIssue]


def detach() -> None:
    preview.hide()
    del bpy.types.WindowManager.ivihumans_look_preview  # pyright: ignore[reportAttributeAccessIssue]
    del bpy.types.Object.ivihumans_look  # pyright: ignore[reportAttributeAccessIssue]
