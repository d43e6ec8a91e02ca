"""A count that rises whenever the ground may have gone stale, so that it need not be read to tell.

The handlers are on only from the first `watch` until the file is closed.
"""

from typing import Any

import bpy

_count = 0


def count() -> int:
    return _count


def note_change(*_arguments: Any) -> None:
    global _count
    _count += 1


def _after_update(_scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    # Selecting updates the scene alone, and so do settings, which note their own changes.
    if any(not isinstance(update.id, bpy.types.Scene) for update in depsgraph.updates):
        note_change()


def _hooks() -> list[tuple[list[Any], Any]]:
    handlers = bpy.app.handlers
    return [
        (handlers.depsgraph_update_post, _after_update),
        (handlers.undo_post, note_change),
        (handlers.redo_post, note_change),
    ]


def watch() -> None:
    for handlers, handler in _hooks():
        if handler not in handlers:
            handlers.append(handler)


def watching() -> bool:
    """False once another file is loaded, as Blender then drops the handlers."""
    return _after_update in bpy.app.handlers.depsgraph_update_post


def detach() -> None:
    for handlers, handler in _hooks():
        if handler in handlers:
            handlers.remove(handler)
