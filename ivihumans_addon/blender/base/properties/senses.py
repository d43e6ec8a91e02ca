"""Accessors for the sense settings of scenes and objects."""

from typing import Any

import bpy

from .rows import active_item

POINTER = "ivihumans_senses"


def sense_settings(owner: bpy.types.Scene | bpy.types.Object | None) -> Any:
    return getattr(owner, POINTER)


def is_smart(obj: bpy.types.Object) -> bool:
    return sense_settings(obj).smart


def is_see_through(obj: bpy.types.Object) -> bool:
    return sense_settings(obj).see_through


def is_opaque(obj: bpy.types.Object) -> bool:
    return sense_settings(obj).opaque


def active_profile(scene: bpy.types.Scene) -> Any:
    return active_item(sense_settings(scene).profiles, sense_settings(scene).active_profile)


def active_sense(scene: bpy.types.Scene) -> Any:
    profile = active_profile(scene)
    return profile and active_item(profile.senses, profile.active_sense)
