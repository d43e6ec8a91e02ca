"""The bake: a take as ordinary keyframes, on built-in humans or on the author's characters."""

import bpy
from bpy.props import PointerProperty

from ..instances.records import baked_ids, has_bake, is_baked
from .authoring import (
    add_clip,
    add_cue,
    add_fix_layer,
    baked_rig,
    bone,
    map_bones,
    set_rig,
)
from .baking import Bake, Baked, bake, clear_bake
from .cast import character_objects
from .settings import CLASSES, BakeSettings, MotionSettings

__all__ = [
    "CLASSES",
    "Bake",
    "Baked",
    "add_clip",
    "add_cue",
    "add_fix_layer",
    "bake",
    "baked_ids",
    "baked_rig",
    "bone",
    "character_objects",
    "clear_bake",
    "has_bake",
    "is_baked",
    "map_bones",
    "set_rig",
]

_OWNERS = {bpy.types.Object: MotionSettings, bpy.types.Scene: BakeSettings}


def attach() -> None:
    for owner, group in _OWNERS.items():
        setattr(owner, "ivihumans_bake", PointerProperty(type=group))  # noqa: B010


def detach() -> None:
    for owner in _OWNERS:
        delattr(owner, "ivihumans_bake")
