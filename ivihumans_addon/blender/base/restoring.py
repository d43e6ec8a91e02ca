"""Change the scene temporarily, and restore it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import floor
from typing import Any

import bpy

from .animation_data import curves_played_by, set_value_at, value_at

_SHADED = (bpy.types.Material, bpy.types.World, bpy.types.Light)  # with node trees of their own


def set_until_exit(stack: ExitStack, owner: Any, name: str, value: Any) -> None:
    if getattr(owner, name) != value:
        stack.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


@contextmanager
def frame_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """Afterwards, the scene is at its current frame again."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)


def go_to_frame(scene: bpy.types.Scene, frame: float) -> None:
    scene.frame_set(floor(frame), subframe=frame - floor(frame))


@contextmanager
def selection_kept(context: Any) -> Iterator[None]:
    """Blender deselects what is hidden, however briefly."""
    selected = list(context.view_layer.objects.selected)
    try:
        yield
    finally:
        for obj in (obj for obj in selected if obj and not obj.select_get()):
            obj.select_set(True)


def _animated_blocks() -> Iterator[Any]:
    kinds = (each.identifier for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    for block in (
        block for kind in kinds if kind != "all_ids" for block in getattr(bpy.data, kind)
    ):
        for each in (block, block.node_tree if isinstance(block, _SHADED) else None):
            if getattr(each, "animation_data", None):
                yield each


@contextmanager
def unkeyed_values_kept() -> Iterator[None]:
    """What the author has set and not yet keyed would be lost by any change of frame."""
    held = []
    for obj in _animated_blocks():
        data = obj.animation_data
        users = (data, *(strip for track in data.nla_tracks for strip in track.strips))
        curves = (curve for user in users if user.action for curve in curves_played_by(user))
        for path in {curve.data_path for curve in curves}:
            with suppress(ValueError):  # It animates a bone that is gone.
                held.append((obj, path, value_at(obj, path)))
    try:
        yield
    finally:
        for obj, path, value in held:
            if value_at(obj, path) != value:
                set_value_at(obj, path, value)
