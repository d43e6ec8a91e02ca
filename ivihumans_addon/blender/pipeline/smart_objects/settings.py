"""Accessors for the behaviour settings of objects, scenes and profiles."""

from typing import Any

import bpy

from ...base.properties.rows import active_item
from ...base.properties.senses import active_profile

POINTER = "ivihumans_behaviour"


def behaviour_settings(owner: bpy.types.Object | bpy.types.Scene | None) -> Any:
    return getattr(owner, POINTER)


def active_action(obj: bpy.types.Object | None) -> Any:
    return obj and active_item(
        behaviour_settings(obj).actions, behaviour_settings(obj).active_action
    )


def active_conduct(scene: bpy.types.Scene) -> Any:
    profile = active_profile(scene)
    return profile and profile.conduct


def offering(obj: bpy.types.Object | None) -> list[Any]:
    """The settings that hold an object's actions: its own, or those of what it instances."""
    if obj is None:
        return []
    inside = obj.instance_collection.all_objects if obj.instance_collection else ()
    return [each for each in map(behaviour_settings, (obj, *inside)) if each.actions]
