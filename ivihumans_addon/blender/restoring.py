"""Changing the scene for a while, and putting it back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import floor
from typing import Any

import bpy

from .keyframes.actions import curves_played_by, set_value_at, value_at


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
def unkeyed_values_kept(scene: bpy.types.Scene) -> Iterator[None]:
    """What the author has posed and not yet keyed would be lost by any change of frame."""
    held = []
    for obj in (obj for obj in scene.objects if obj.animation_data and obj.animation_data.action):
        for path in {curve.data_path for curve in curves_played_by(obj.animation_data)}:
            with suppress(ValueError):  # It animates a bone that is gone.
                held.append((obj, path, value_at(obj, path)))
    try:
        yield
    finally:
        for obj, path, value in held:
            if value_at(obj, path) != value:
                set_value_at(obj, path, value)
