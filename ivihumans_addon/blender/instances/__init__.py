"""The crowd bake: courses stored as geometry, and shared bodies moved by Geometry Nodes."""

import bpy
from bpy.props import PointerProperty

from .members import demote_member, hide_member, move_member, promote_member
from .settings import CLASSES, InstanceSettings

__all__ = ["CLASSES", "demote_member", "hide_member", "move_member", "promote_member"]


def attach() -> None:
    bpy.types.Scene.ivihumans_instances = PointerProperty(type=InstanceSettings)  # pyright: ignore


def detach() -> None:
    del bpy.types.Scene.ivihumans_instances  # pyright: ignore
