"""Stored settings: `Scene.ivihumans` and `Object.ivihumans`."""

from typing import Any

import bpy

POINTER = "ivihumans"


def settings_of(owner: bpy.types.Scene | bpy.types.Object | None) -> Any:
    """The add-on's settings on a scene or an object, which Blender's type stubs cannot know."""
    return getattr(owner, POINTER)
