"""Read the set without what an earlier bake does to it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ...base.animation_data import set_value_at, value_at
from ...base.keyframes.layering import value_before, written_curves
from ...base.stamps import BAKED
from .characters import character_objects


@contextmanager
def as_authored(scene: bpy.types.Scene) -> Iterator[None]:
    """While open, the things that a bake carries, opens, drags or grows are as they were."""
    objects = [obj for obj in scene.objects if BAKED not in obj]
    keyed = [(obj, obj) for obj in objects if obj.animation_data]
    keyed += [(obj, key) for obj in objects if (key := getattr(obj.data, "shape_keys", None))]
    keyed = [(obj, owner) for obj, owner in keyed if written_curves(owner)]
    characters = character_objects(scene) if keyed else ()
    with ExitStack() as stack:
        for obj, owner in keyed:
            if obj not in characters:
                silence(stack, owner)
        yield


def silence(stack: ExitStack, obj: Any) -> None:
    """Until the stack is closed, mute the bake's curves on a datablock and uncover its values."""
    curves = [curve for curve in written_curves(obj) if not curve.mute]
    if not curves:
        return
    paths = {curve.data_path for curve in curves}
    now = {path: value_at(obj, path) for path in paths}
    # The author may delete the object meanwhile, so it is looked up again.
    stack.callback(_sound_again, obj.session_uid, now)
    for curve in curves:
        curve.mute = True
    for path in paths:
        set_value_at(obj, path, value_before(obj, path))


def _sound_again(uid: int, values: dict[str, Any]) -> None:
    for obj in (obj for obj in (*bpy.data.objects, *bpy.data.shape_keys) if obj.session_uid == uid):
        for curve in written_curves(obj):
            curve.mute &= curve.data_path not in values
        for path, value in values.items():
            set_value_at(obj, path, value)


def still_colliders(stack: ExitStack, scene: bpy.types.Scene) -> None:
    """Until the stack is closed, baked agents knock nothing over."""
    world = scene.rigidbody_world
    for obj in world.collection.all_objects if world and world.collection else ():
        if BAKED in obj and (body := obj.rigid_body):
            silence(stack, obj)
            stack.callback(setattr, body, "collision_collections", body.collision_collections[:])
            body.collision_collections = [False] * len(body.collision_collections)
