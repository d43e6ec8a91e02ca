"""Panels for smart objects, senses and the mind view, and their overlays."""

from ...ivihumans_addon.blender.senses.views.overlays import attach, detach
from . import minds, objects, profiles

__all__ = ["attach", "detach"]

CLASSES = (*objects.CLASSES, *profiles.CLASSES, *minds.CLASSES)
