"""Choose the people and objects that an export holds."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

import bpy
import numpy as np

from ....core.world.bodies import Posture
from ...base.animation_data import baked_action
from ...base.objects import in_scene
from ..bake.members import baked_take
from ..instances.records import crowds_in, instanced_ids
from ..instances.settings import edits_of
from ..rigs.settings import bake_settings

SURFACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")  # types of object that give a mesh


def baked_rigs(scene: bpy.types.Scene) -> dict[int, Any]:
    """By agent's id."""
    records = bake_settings(scene).baked
    return {int(each.name): each.rig for each in records if in_scene(scene, each.rig)}


def shown_instances(scene: bpy.types.Scene) -> set[int]:
    """The ids of those who show as instances at some time."""
    hidden = {id_ for id_, edit in edits_of(scene).items() if edit.hidden}
    if not (ids := set(instanced_ids(scene).tolist()) - baked_rigs(scene).keys() - hidden):
        return ids
    take = baked_take(scene)
    tracks = take.tracks
    comes = (tracks.posture[int(tracks.rows(np.array(0.0))) :] != Posture.ABSENT).any(axis=0)
    return ids.intersection(compress(take.ids, comes))


def chosen_objects(scene: bpy.types.Scene, view_layer: Any, with_set: bool) -> list[Any]:
    """Those in collections that render. Without the set, only what the bake moves."""
    rendered = set(_rendered(view_layer.layer_collection)) - {c.object for c in crowds_in(scene)}
    ordered = sorted(rendered, key=lambda obj: obj.name_full)
    if with_set:
        return ordered
    moved = {*baked_rigs(scene).values(), *(obj for obj in scene.objects if baked_action(obj))}
    leaders = {obj: set(_leaders(obj)) for obj in scene.objects}
    while more := {obj for obj in leaders.keys() - moved if leaders[obj] & moved}:
        moved |= more
    return [obj for obj in ordered if obj in moved and obj.type not in ("CAMERA", "LIGHT")]


def _rendered(layer: Any) -> Iterator[Any]:
    if not layer.collection.hide_render:
        yield from () if layer.exclude else layer.collection.objects
        for child in layer.children:
            yield from _rendered(child)


def _leaders(obj: Any) -> Iterator[Any]:
    """What it moves with."""
    yield obj.parent
    yield from (each.object for each in obj.modifiers if each.type == "ARMATURE")
    yield from (holder for holder, _ in holders_of(obj))


def holders_of(obj: Any) -> Iterator[tuple[Any, str]]:
    """The object and the bone, or "", that each of its constraints aims at."""
    for constraint in obj.constraints:
        for each in getattr(constraint, "targets", [constraint]):
            if getattr(each, "target", None):
                yield each.target, getattr(each, "subtarget", "")
