"""The way to what this package stores on scenes and objects."""

from collections.abc import Iterable
from typing import Any

import bpy

POINTER = "ivihumans_senses"


def senses_of(owner: bpy.types.Scene | bpy.types.Object | None) -> Any:
    return getattr(owner, POINTER)


def is_smart(obj: bpy.types.Object) -> bool:
    return senses_of(obj).smart


def is_see_through(obj: bpy.types.Object) -> bool:
    return senses_of(obj).see_through


def active_item(items: Any, index: int) -> Any:
    return items[index] if 0 <= index < len(items) else None


def active_profile(scene: bpy.types.Scene) -> Any:
    return active_item(senses_of(scene).profiles, senses_of(scene).active_profile)


def active_sense(scene: bpy.types.Scene) -> Any:
    profile = active_profile(scene)
    return profile and active_item(profile.senses, profile.active_sense)


def unused_name(name: str, taken: Iterable[str]) -> str:
    taken, result, number = set(taken), name, 1
    while result in taken:
        number += 1
        result = f"{name} {number}"
    return result
