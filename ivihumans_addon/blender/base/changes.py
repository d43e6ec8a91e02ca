"""Track edits to the scene, so that the ground is rebuilt only after one.

The handlers are on only from the first `watch` until the file is closed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

import bpy

from .lifetimes import OPEN_FILE


@dataclass
class Changes:
    anything: bool = False
    scenery: bool = False  # the set must be read again
    moved: set[int] = field(default_factory=set)  # objects that have only moved, by `session_uid`
    latest: float = 0.0  # on the monotonic clock
    edited: float = 0.0  # the same, but for what the add-on changes and puts back

    def clear(self) -> None:
        self.anything, self.scenery = False, False
        self.moved.clear()


pending = OPEN_FILE.own(Changes())


def note_edit() -> None:
    """Of anything that a run may read."""
    pending.edited = monotonic()


def note_layout_change(_owner: Any = None, _context: Any = None) -> None:
    """Of paint, places or settings."""
    pending.anything = True
    pending.latest = pending.edited = monotonic()


def note_scenery_change(_owner: Any = None, _context: Any = None) -> None:
    note_layout_change()
    pending.scenery = True


@contextmanager
def own_work(context: Any) -> Iterator[None]:
    """What is changed meanwhile is put back, and so is no edit of the author's."""
    context.view_layer.update()
    edited = pending.edited
    try:
        yield
    finally:
        context.view_layer.update()
        pending.edited = edited


@contextmanager
def unnoticed() -> Iterator[None]:
    """For work in a scene that is made for it, and removed."""
    before = vars(pending) | {"moved": set(pending.moved)}
    try:
        yield
    finally:
        vars(pending).update(before)


def _after_update(_scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    note_layout_change()
    for update in depsgraph.updates:
        block: Any = update.id.original if update.id else None
        if not isinstance(block, bpy.types.Object):
            # Selecting updates the scene, and a new marker its collection.
            pending.scenery |= not isinstance(block, bpy.types.Scene | bpy.types.Collection)
        elif getattr(block, "ivihumans").kind != "NONE":  # noqa: B009
            continue
        elif update.is_updated_geometry:
            pending.scenery = True
        elif update.is_updated_transform:
            pending.moved.add(block.session_uid)


def _hooks() -> list[tuple[list[Any], Any]]:
    handlers = bpy.app.handlers
    return [
        (handlers.depsgraph_update_post, _after_update),
        (handlers.undo_post, note_scenery_change),
        (handlers.redo_post, note_scenery_change),
    ]


def watch() -> None:
    if not watching():
        pending.edited = monotonic()
    for handlers, handler in _hooks():
        if handler not in handlers:
            handlers.append(handler)


def watching() -> bool:
    return _after_update in bpy.app.handlers.depsgraph_update_post


@OPEN_FILE.at_end
def _stop_watching() -> None:
    for handlers, handler in _hooks():
        if handler in handlers:
            handlers.remove(handler)
