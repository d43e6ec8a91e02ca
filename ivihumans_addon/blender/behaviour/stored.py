"""The way to what this package stores on objects, scenes and profiles."""

from typing import Any

import bpy

from ..senses.stored import active_item, active_profile

POINTER = "ivihumans_behaviour"


def behaviour_of(owner: bpy.types.Object | bpy.types.Scene | None) -> Any:
    return getattr(owner, POINTER)


def active_action(obj: bpy.types.Object | None) -> Any:
    return obj and active_item(behaviour_of(obj).actions, behaviour_of(obj).active_action)


def active_conduct(scene: bpy.types.Scene) -> Any:
    profile = active_profile(scene)
    return profile and profile.conduct


def offering(obj: bpy.types.Object | None) -> list[Any]:
    """The settings that hold an object's actions: its own, or those of what it instances."""
    if obj is None:
        return []
    inside = obj.instance_collection.all_objects if obj.instance_collection else ()
    return [each for each in map(behaviour_of, (obj, *inside)) if each.actions]
