"""Disable every operator on a scene of a newer format."""

from typing import Any

import bpy

from ..ivihumans_addon.blender.base.versions import NEWER_FORMAT, is_newer


def keep_off_newer_scenes(operator: Any) -> None:
    """Call before the class is registered. A second call does nothing."""
    if "_is_guarded" in vars(operator):
        return
    own_poll = getattr(getattr(operator, "poll", None), "__func__", None)

    def poll(cls: Any, context: bpy.types.Context) -> bool:
        if context.scene and is_newer(context.scene):
            cls.poll_message_set(NEWER_FORMAT)
            return False
        return own_poll(cls, context) if own_poll else True

    operator.poll, operator._is_guarded = classmethod(poll), True
