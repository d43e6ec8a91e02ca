"""Smart objects, senses and profiles in a scene; ray casters; and the views into minds."""

import bpy
from bpy.props import PointerProperty

from . import object_settings, profile_settings, scene_settings
from .authoring import add_profile, add_property_set, remove_property_set, set_profile, set_sense
from .casters import make_caster
from .live import pace_rays
from .reading import PropertyWatch, read_sensing
from .stored import POINTER, is_see_through, is_smart
from .tagging import key_tag, tag, untag

__all__ = [
    "PropertyWatch",
    "add_profile",
    "add_property_set",
    "is_see_through",
    "is_smart",
    "key_tag",
    "make_caster",
    "pace_rays",
    "read_sensing",
    "remove_property_set",
    "set_profile",
    "set_sense",
    "tag",
    "untag",
]

CLASSES = (*object_settings.CLASSES, *profile_settings.CLASSES, *scene_settings.CLASSES)


def attach() -> None:
    setattr(bpy.types.Object, POINTER, PointerProperty(type=object_settings.ObjectSenses))
    setattr(bpy.types.Scene, POINTER, PointerProperty(type=scene_settings.SceneSenses))


def detach() -> None:
    delattr(bpy.types.Scene, POINTER)
    delattr(bpy.types.Object, POINTER)
