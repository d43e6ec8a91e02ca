"""An object's part in the ground. The scene stores it for a linked object, which cannot."""

from typing import Any

import bpy

from ...base.properties import settings_of
from ...base.versions import claim


def footing_store(scene: bpy.types.Scene, obj: bpy.types.Object) -> Any:
    """Whatever has the object's `footing` property."""
    if obj.library or obj.override_library:
        for entry in settings_of(scene).ground.linked:
            if entry.object == obj:
                return entry
    return settings_of(obj)


def footing_of(scene: bpy.types.Scene, obj: bpy.types.Object) -> str:
    return footing_store(scene, obj).footing


def store_footing(scene: bpy.types.Scene, obj: bpy.types.Object, footing: str) -> None:
    claim(scene)
    store = footing_store(scene, obj)
    if (obj.library or obj.override_library) and store == settings_of(obj):
        store = settings_of(scene).ground.linked.add()
        store.object = obj
    store.footing = footing
