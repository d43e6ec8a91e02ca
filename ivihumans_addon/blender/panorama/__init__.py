"""Photographs as sets: a floor to paint, a backdrop, named objects, and the picture's own light."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from . import settings
from .authoring import (
    add_panorama,
    mark_panorama,
    panorama_camera,
    panorama_floor,
    remove_panorama,
    set_panorama,
)
from .tours import add_to_tour

__all__ = [
    "add_panorama",
    "add_to_tour",
    "mark_panorama",
    "panorama_camera",
    "panorama_floor",
    "remove_panorama",
    "set_panorama",
]


CLASSES = settings.CLASSES

_types: Any = bpy.types


def attach() -> None:
    _types.Object.ivihumans_panorama = PointerProperty(type=settings.PanoramaSettings)
    _types.Scene.ivihumans_panorama = PointerProperty(type=settings.PanoramaSceneSettings)


def detach() -> None:
    del _types.Scene.ivihumans_panorama
    del _types.Object.ivihumans_panorama
