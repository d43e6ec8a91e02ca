"""Test whether an object is in a scene, and select it."""

from typing import Any

import bpy

Object = bpy.types.Object


def in_scene(scene: bpy.types.Scene, obj: Object | None) -> bool:
    """A deleted object lingers in the file while a stored pointer holds it."""
    # The name is quick to look up, but a linked object may share it.
    return obj is not None and (scene.objects.get(obj.name) == obj or scene in obj.users_scene)


def select_only(context: Any, obj: bpy.types.Object) -> None:
    context.view_layer.update()
    for other in context.view_layer.objects.selected:
        other.select_set(False)
    if obj.name in context.view_layer.objects:
        obj.select_set(True)
        context.view_layer.objects.active = obj


def why_unselectable(view_layer: bpy.types.ViewLayer, obj: bpy.types.Object) -> str | None:
    name, homes = f"'{obj.name}'", obj.users_collection
    if obj.name not in view_layer.objects:
        return f"{name} is in the excluded collection '{homes[0].name}'. Tick that in the Outliner."
    if obj.hide_viewport or obj.hide_get(view_layer=view_layer):
        return f"{name} is hidden. Its settings show all the same; unhide it in the Outliner."
    if not obj.visible_get(view_layer=view_layer):
        return f"{name} is in the hidden collection '{homes[0].name}'. Unhide that in the Outliner."
    if obj.hide_select:
        return f"{name} is made unselectable in the Outliner. Its settings show all the same."
    return None


def active_object_index(settings: Any) -> int:
    """With `activate_object`, the getter and setter of a list of a scene's objects."""
    active = bpy.context.view_layer.objects.active
    return next((i for i, obj in enumerate(settings.id_data.objects) if obj == active), -1)


def activate_object(settings: Any, index: int) -> None:
    if 0 <= index < len(objects := settings.id_data.objects):
        select_only(bpy.context, objects[index])
