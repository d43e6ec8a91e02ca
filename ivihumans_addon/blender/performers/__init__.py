"""Performers in Blender: BVH streams, bodies and faces in the viewport, and their video's bake."""

from typing import Any

import bpy

from . import settings
from .authoring import add_stream, show_expression
from .feature import Performing
from .puppets import forget

__all__ = ["add_stream", "show_expression"]


CLASSES = settings.CLASSES
FEATURE = Performing()

_Object: Any = bpy.types.Object


def attach() -> None:
    _Object.ivihumans_performers = bpy.props.PointerProperty(type=settings.PerformerSettings)


def detach() -> None:
    del _Object.ivihumans_performers
    forget()
