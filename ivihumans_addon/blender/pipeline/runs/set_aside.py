"""Mark what a live run hides or mutes, so that it is restored even after a crash.

An undo step that is taken during the run holds them so, as does a copy. With the note, they can be
put back whenever such a one turns up.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from ...base.animation_data import baked_action, set_value_at
from ...base.keyframes.curves import channels_of
from ...base.keyframes.layering import written_curves
from ..scenery.render_detail import render_details

_NOTE = "ivihumans_set_aside"
_SETTING = "setting:"  # and then its data path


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
    for obj in (obj for obj in bpy.data.objects if not obj.library):
        for owner, name, _ in render_details(scene, obj):
            if not owner.id_data.library:
                settings = found.setdefault(owner.id_data, {})
                settings[_SETTING + owner.path_from_id(name)] = getattr(owner, name)
    return found


@contextmanager
def noted(context: Any, before: dict[Any, dict[str, Any]]) -> Iterator[None]:
    for block, now in showing(context).items():
        for what, was in before.get(block, {}).items():
            if was != now.get(what, was):
                # Undo reloads only the blocks that differ, so a note goes with its state.
                holder = context.scene if what == "hidden" else block
                holder = baked_action(block) if what == "sounding" else holder
                note = {"what": what, "was": json.dumps(was)}
                note |= {"block": block} if what == "hidden" else {}
                holder[_NOTE] = [*(each.to_dict() for each in holder.get(_NOTE, ())), note]
    try:
        yield
    finally:
        put_back()


def put_back(*_arguments: Any) -> None:
    data = bpy.data
    detailed = (*data.node_groups, *data.curves, *data.metaballs, *data.particles)
    for holder in (*data.scenes, *data.collections, *data.objects, *data.actions, *detailed):
        if _NOTE in holder and not holder.library:
            for note in holder[_NOTE]:
                _restore(holder, note.get("block"), note["what"], json.loads(note["was"]))
            del holder[_NOTE]


def _restore(holder: Any, block: Any, what: str, was: Any) -> None:
    if what == "hide_viewport":
        holder.hide_viewport = was
    elif what.startswith(_SETTING):
        set_value_at(holder, what.removeprefix(_SETTING), was)
        holder.update_tag()
    elif what == "collides" and holder.rigid_body:
        holder.rigid_body.collision_collections = was
    elif what == "sounding":
        for curve in channels_of(holder).fcurves:
            curve.mute &= curve.data_path not in was
    elif what == "hidden" and block and (layer := holder.view_layers.get(was[0])):
        with suppress(RuntimeError):  # It has been deleted or excluded since.
            block.hide_set(was[1], view_layer=layer)


# Whether or not there has been a run, as the undo steps outlast disabling the add-on.
HANDLERS = {"undo_post": put_back, "redo_post": put_back}
