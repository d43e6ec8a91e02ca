"""The built-in human in Blender: its settings, and the armature and meshes built from them."""

import bpy

from .building import build_human, height_of, look_of, set_look
from .settings import LookSettings

__all__ = ["build_human", "height_of", "look_of", "set_look"]

CLASSES = (LookSettings,)


def attach() -> None:
    pointer = bpy.props.PointerProperty(type=LookSettings)
    bpy.types.Object.ivihumans_look = pointer  # pyright: ignore[reportAttributeAccessIssue]


def detach() -> None:
    del bpy.types.Object.ivihumans_look  # pyright: ignore[reportAttributeAccessIssue]
