"""The objects that play the agents: built-in humans, the author's characters, and copies."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy
from mathutils import Matrix

from ...core.body.figure.look import Look
from ...core.body.rigs.rig import Rig
from ...core.problems import AuthoringError
from ...core.world.scenario import Agent
from ..agents.roster import Member, agent_objects, members
from ..keyframes.layering import baked_action, copy_values_before, uncover
from ..objects import in_scene
from .armatures import parts_of, read_rig, unconstrained_matrix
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


def read_character(scene: bpy.types.Scene, member: Member) -> tuple[Rig, list[Object]]:
    """The armature that plays an agent, and the objects that go with it."""
    character = bake_settings(member.source).rig
    whose = f"Armature '{character.name}' of agent '{member.agent.name}'"
    if not in_scene(scene, character):
        raise AuthoringError(f"{whose} is not in the scene. Choose another, or clear it.")
    if character.library:
        raise AuthoringError(f"{whose} is linked. Use Object > Library Override > Make.")
    if character.data.pose_position == "REST":
        raise AuthoringError(f"{whose} is held in Rest Position. Switch it to Pose Position.")
    parts = parts_of(character, scene.objects)
    return read_rig(character, parts), parts


def own_parts(rig: Object) -> list[Object]:
    """Not what the author has since attached to a baked rig."""
    return [obj for obj in rig.children_recursive if BAKED in obj]


def copied_player(member: Member, character: Any, parts: list[Any], wings: Any) -> Player:
    """A double of a character that another agent plays. It shares meshes that have no face."""
    from .channels import face_shapes

    copies = {obj: obj.copy() for obj in (character, *parts)}
    for original, copy in copies.items():
        wings.objects.link(copy)
        copy.name = f"{member.agent.name} {'Rig' if original == character else original.name}"
        copy[BAKED] = True
        copy_values_before(original, copy)
        if face_shapes(copy):
            copy.data = copy.data.copy()
            copy.data[BAKED] = copy.data.shape_keys[BAKED] = True
            copy_values_before(original.data.shape_keys, copy.data.shape_keys)
            _detach(copy.data.shape_keys, copies)
        _detach(copy, copies)
        if original != character:
            if original.parent in copies:
                _reparent(copy, copies[original.parent])
            else:
                copy.parent, copy.parent_type = copies[character], "OBJECT"
                inside = _matrix(character).inverted_safe() @ _matrix(original)
                copy.matrix_parent_inverse = inside @ copy.matrix_basis.inverted_safe()
        for modifier in copy.modifiers:
            if getattr(modifier, "object", None) in copies:
                modifier.object = copies[modifier.object]
        for constraint in copy.constraints:
            if getattr(constraint, "target", None) in copies:
                constraint.target = copies[constraint.target]
    return Player(copies[character], [copies[obj] for obj in parts], character)


def _matrix(obj: Object) -> Matrix:
    return Matrix(unconstrained_matrix(obj).tolist())


def _detach(owner: Any, copies: dict[Any, Any]) -> None:
    """Keep a copy's drivers, aimed at the other copies, and drop its actions."""
    if data := owner.animation_data:
        data.use_tweak_mode = False
        data.action, data.action_blend_type = None, "REPLACE"
        for track in list(data.nla_tracks):
            data.nla_tracks.remove(track)
        for variable in (each for curve in data.drivers for each in curve.driver.variables):
            for target in variable.targets:
                if target.id in copies:
                    target.id = copies[target.id]


def _reparent(obj: Any, parent: Object) -> None:
    """Setting a parent resets how the object hangs from it."""
    inverse, kind, bone = obj.matrix_parent_inverse.copy(), obj.parent_type, obj.parent_bone
    obj.parent, obj.parent_type, obj.parent_bone = parent, kind, bone
    obj.matrix_parent_inverse = inverse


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
