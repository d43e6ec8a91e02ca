"""The objects that play the agents, and what a bake remembers of each."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy

from ...core.body.figure.look import Look
from ...core.world.scenario import Agent
from ..agents.roster import Member, agent_objects, members
from ..keyframes.layering import baked_action, uncover
from ..objects import in_scene
from .armatures import parts_of
from .settings import bake_settings
from .stamps import BAKED

Object = bpy.types.Object


@dataclass(eq=False)
class Player:
    """The objects that take one agent's keys."""

    rig: Any
    parts: list[Any]
    character: Any = None  # the author's armature that `rig` is, or copies
    look: str = ""  # a digest of the built-in human's


def record_of(scene: bpy.types.Scene, agent_id: int) -> Any:
    """What the last bake made for an agent, if its armature is still there."""
    record = bake_settings(scene).baked.get(str(agent_id))
    return record if record and in_scene(scene, record.rig) else None


def built_in_player(
    scene: bpy.types.Scene, agent: Agent, look: Look, wings: Any, unit_scale: float
) -> Player:
    """The last bake's human if it still looks right, or a new one in the collection `wings`."""
    from ..human.building import build_look

    digest = hashlib.sha1(repr((look, unit_scale)).encode()).hexdigest()
    record = record_of(scene, agent.id)
    if record and record.look == digest and (parts := own_parts(record.rig)):
        return Player(record.rig, parts, look=digest)
    known = len(wings.objects)
    rig = build_look(agent.name, look, wings, unit_scale)
    rig.name = f"{agent.name} Rig"
    return Player(rig, [o for o in wings.objects[known:] if o != rig], look=digest)


def own_parts(rig: Object) -> list[Object]:
    """Not what the author has since attached to a baked rig."""
    return [obj for obj in rig.children_recursive if BAKED in obj]


def recast(old: Any, player: Player) -> None:
    """Give a new body to the last bake's armature object, keeping what the author hung on that."""
    new, stale = player.rig, own_parts(old)
    old.data, new.data = new.data, old.data
    for name in ("parent", "matrix_parent_inverse", "scale", "rotation_mode"):
        setattr(old, name, getattr(new, name))
    for bone in new.pose.bones:
        if same := old.pose.bones.get(bone.name):
            same.rotation_mode = bone.rotation_mode
    for collection in new.users_collection:
        collection.objects.unlink(new)
    new.user_remap(old)
    player.rig = old
    discard([new, *stale])


def discard(objects: Iterable[Any]) -> None:
    """Delete a bake's objects, with whatever it made that only they used."""
    objects = list(objects)
    data = {obj.data for obj in objects if obj.data}
    keys = {each.shape_keys for each in data if getattr(each, "shape_keys", None)}
    actions = {baked_action(owner) for owner in (*objects, *keys)} - {None}
    materials = {each for block in data for each in getattr(block, "materials", ()) if each}
    bpy.data.batch_remove(objects)
    for blocks in (data, actions, materials):
        bpy.data.batch_remove([block for block in blocks if BAKED in block and not block.users])


def give_back(obj: Any) -> None:
    """Take the bake off one of the author's objects."""
    uncover(obj)
    if key := getattr(obj.data, "shape_keys", None):
        uncover(key)


def bake_collection(scene: bpy.types.Scene, create: bool = True) -> Any:
    for collection in scene.collection.children_recursive:
        if BAKED in collection and not collection.library:
            return collection
    if not create:
        return None
    collection = bpy.data.collections.new("IViHumans Bake")
    collection[BAKED] = True
    scene.collection.children.link(collection)
    return collection


def character_objects(scene: bpy.types.Scene) -> set[Object]:
    """The author's armatures that agents use or take clips from, with their meshes."""
    from .clips import likeliest_rig

    rigs = {record.character for record in bake_settings(scene).baked}
    for agent in agent_objects(scene):
        settings = bake_settings(agent)
        clips = [stored for stored in (*settings.clips, *settings.cues) if stored.action]
        rigs |= {settings.rig, *(likeliest_rig(stored, settings.rig) for stored in clips)}
    return {obj for rig in rigs - {None} for obj in (rig, *parts_of(rig, scene.objects))}


def members_shown_by(scene: bpy.types.Scene, objects: Iterable[Object]) -> list[Member]:
    """The agents that these objects mark, or are part of the baked body of."""
    picked = set()
    for obj in objects:
        picked |= {obj, obj.find_armature(), obj.parent}
    baked = {record.name for record in bake_settings(scene).baked if record.rig in picked - {None}}
    return [m for m in members(scene) if m.source in picked or str(m.agent.id) in baked]
