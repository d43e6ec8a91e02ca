"""Directing: choosing among takes, locking, editing paths, guiding agents, and colliders."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from ...core.take import Take
from ..features import Feature
from ..properties.directing import CLASSES, OWNERS
from . import overlay
from .choosing import keep_take, lock, remove_take, simulate_from, switch_take, take_names
from .colliders import add_colliders, remove_colliders, set_collider
from .drag_keys import key_drags, unkey_drags
from .paths import drag_path, retime
from .running import start_run, viewport_run

__all__ = [
    "CLASSES",
    "FEATURE",
    "drag_path",
    "keep_take",
    "lock",
    "remove_take",
    "retime",
    "set_collider",
    "simulate_from",
    "start_run",
    "switch_take",
    "take_names",
    "viewport_run",
]


class _Directing(Feature):
    def bake(self, context: Any, take: Take) -> list[str]:
        return key_drags(context.scene, take) + add_colliders(context, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        unkey_drags(scene)
        remove_colliders(scene)


FEATURE = _Directing()


def attach() -> None:
    for owner, group in OWNERS.items():
        setattr(owner, "ivihumans_directing", PointerProperty(type=group))  # noqa: B010
    overlay.LAYER.show()


def detach() -> None:
    overlay.LAYER.hide()
    for owner in OWNERS:
        delattr(owner, "ivihumans_directing")
