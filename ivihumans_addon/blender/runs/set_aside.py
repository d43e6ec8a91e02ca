"""What a live run hides or mutes, noted on the things themselves.

An undo step that is taken during the run holds them so, as does a copy. With the note, they can be
put back whenever such a one turns up.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from ..keyframes.layering import written_curves

_NOTE = "ivihumans_set_aside"
_has_run: list[bool] = []


def showing(context: Any) -> dict[Any, dict[str, Any]]:
    """How the scene's own collections and objects stand, in all that a run changes."""
    scene, layer = context.scene, context.view_layer
    found: dict[Any, dict[str, Any]] = {
        each: {"hide_viewport": each.hide_viewport}
        for each in (*scene.collection.children_recursive, *layer.objects)
        if each and not each.library
    }
    for obj in (each for each in found if isinstance(each, bpy.types.Object)):
        found[obj]["hidden"] = [layer.name, obj.hide_get(view_layer=layer)]
        found[obj]["sounding"] = [c.data_path for c in written_curves(obj) if not c.mute]
        found[obj]["collides"] = obj.rigid_body and obj.rigid_body.collision_collections[:]
    return found


@contextmanager
def noted(context: Any, before: dict[Any, dict[str, Any]]) -> Iterator[None]:
    for block, now in showing(context).items():
        if changed := {k: was for k, was in before.get(block, {}).items() if was != now[k]}:
            block[_NOTE] = json.dumps(changed)
    _has_run[:] = [True]
    attach()
    try:
        yield
    finally:
        put_back()


def put_back(*_arguments: Any) -> None:
    for block in (*bpy.data.collections, *bpy.data.objects):
        if _NOTE in block and not block.library:
            _restore(block, json.loads(block.pop(_NOTE)))


def _restore(block: Any, was: dict[str, Any]) -> None:
    block.hide_viewport = was.get("hide_viewport", block.hide_viewport)
    for scene in block.users_scene if "hidden" in was else ():
        if layer := scene.view_layers.get(was["hidden"][0]):
            with suppress(RuntimeError):  # It has been excluded since.
                block.hide_set(was["hidden"][1], view_layer=layer)
    for curve in written_curves(block) if "sounding" in was else ():
        curve.mute &= curve.data_path not in was["sounding"]
    if was.get("collides") and block.rigid_body:
        block.rigid_body.collision_collections = was["collides"]


def attach() -> None:
    """The undo steps outlast disabling the add-on. Opening a file drops them, and the handlers."""
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        if _has_run and put_back not in handlers:
            handlers.append(put_back)


def detach() -> None:
    for handlers in (bpy.app.handlers.undo_post, bpy.app.handlers.redo_post):
        if put_back in handlers:
            handlers.remove(put_back)
