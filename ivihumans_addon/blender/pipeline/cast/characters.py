"""Read the author's own characters, and copy one for each further agent that it plays."""

from typing import Any

import bpy
from mathutils import Matrix

from ....core.motion.rigs.rig import Rig
from ....core.problems import AuthoringError
from ...base.datablocks.states import as_made, record, state_of
from ...base.keyframes.curves import Curve
from ...base.keyframes.overriding import mute_drivers
from ...base.objects import in_scene
from ...base.stamps import BAKED
from ..agents.roster import Member
from ..rigs.armatures import bone_map, holding, parts_of, read_rig, unconstrained_matrix
from ..rigs.channels import face_shapes
from ..rigs.duplicating import duplicate, has_drivers, local_copy
from ..rigs.visibility import in_render, in_viewport
from ..scenery.animated import is_animated
from .players import Player

Object = bpy.types.Object


def read_character(scene: bpy.types.Scene, member: Member) -> tuple[Rig, list[Object]]:
    """The armature that plays an agent, and the objects that go with it."""
    character = member.character
    whose = f"Armature '{character.name}' of agent '{member.agent.name}'"
    if not character.users_collection:
        raise AuthoringError(f"{whose} is not in the scene. Choose another, or clear it.")
    if character.library:
        raise AuthoringError(f"{whose} is linked. Use Object > Library Override > Make.")
    parts = parts_for(scene, character)
    return read_body(scene, character, parts), parts


def parts_for(scene: bpy.types.Scene, character: Object) -> list[Object]:
    """A character may be kept in another scene, or in a collection that is in none."""
    if in_scene(scene, character):
        return parts_of(character, scene.objects)
    return [part for part in parts_of(character, bpy.data.objects) if part.users_collection]


def read_body(scene: bpy.types.Scene, character: Object, parts: list[Object]) -> Rig:
    """It is measured without its spare parts, such as a tall hat that is switched off."""
    spare = in_render(scene, character, parts).spare
    return read_rig(character, [part for part in parts if part not in spare])


def can_play(scene: bpy.types.Scene, character: Any, playing: bool) -> bool:
    """Whether the armature itself would show, and obey a bake's keys. If not, a copy plays.

    One that is `playing` already goes on, even while it is hidden in the viewport.
    """
    parts = parts_of(character, scene.objects)
    if not in_scene(scene, character) or is_animated(character.parent):
        return False
    if in_render(scene, character, parts).off:
        return False
    if not playing and in_viewport(bpy.context.view_layer, character, parts).off:
        return False
    return not _held_by_its_library(scene, character)


def _held_by_its_library(scene: bpy.types.Scene, character: Any) -> bool:
    """Blender saves no change to an override's drivers or solo, nor to a linked rest position."""
    data = character.animation_data
    if character.data.library and character.data.pose_position == "REST":
        return True
    if not (character.override_library and data):
        return False
    rig = read_rig(character, [])
    mapped = {
        each for bone in bone_map(scene, character, rig).values() for each in rig.lineage(bone)
    }
    names = [name for bone in mapped if not (name := rig.bones[bone]).startswith(("MCH-", "ORG-"))]
    paths = [character.pose.bones[name].path_from_id() + "." for name in names]
    moving = (*paths, "location", "rotation_", "constraints")
    driven = any(curve.data_path.startswith(moving) and not curve.mute for curve in data.drivers)
    return driven or any(track.is_solo for track in data.nla_tracks)


def is_carried(part: Any, family: Any) -> bool:
    """Whether one of the family takes it along. An Armature modifier alone does not."""
    held = holding(part)
    return part.parent in family or bool(held and held.carries and held.holder in family)


def copied_player(member: Member, character: Any, parts: list[Any], wings: Any) -> Player:
    """A double of a character, which shows even if that does not. It shares what data it can."""
    family, scene = [character, *parts], bpy.context.scene
    unrendered = in_render(scene, character, parts).spare
    unseen = in_viewport(bpy.context.view_layer, character, parts).spare
    copies = duplicate(family, filter(_needs_own_data, family), wings)
    for copy in copies.values():
        _drop_actions(copy)
    rig = copies[character]
    rig.name, rig.hide_viewport = f"{member.agent.name} Rig", False
    if rig.data.pose_position == "REST":
        rig.data = local_copy(rig.data)
        rig.data.pose_position, rig.data[BAKED] = "POSE", True
    doubles = {copies[obj] for obj in family}
    for part in parts:
        copy = copies[part]
        copy.name = f"{member.agent.name} {part.name}"
        copy.hide_render, copy.hide_viewport = part in unrendered, part in unseen
        if not is_carried(copy, doubles):
            copy.parent, copy.parent_type = rig, "OBJECT"
            inside = _matrix(character).inverted_safe() @ _matrix(part)
            copy.matrix_parent_inverse = inside @ copy.matrix_basis.inverted_safe()
    if is_animated(rig.parent):
        matrix = _matrix(rig)
        rig.parent, rig.matrix_basis = None, matrix
    return Player(rig, [copies[obj] for obj in parts], character)


def obey(copy: Any, curves: list[Curve]) -> None:
    """Mute the drivers that a new copy has on these channels. That is no work of the artist's."""
    channels = {(curve.path, curve.index) for curve in curves}
    if has_drivers(copy) and any(
        (each.data_path, each.array_index) in channels for each in copy.animation_data.drivers
    ):
        before = state_of(copy)
        mute_drivers(copy, channels)
        record(
            copy, as_made(copy) | {p: v for p, v in state_of(copy).items() if v != before.get(p)}
        )


def _needs_own_data(obj: Any) -> bool:
    """For a face, or for drivers that are to follow the copy's bones."""
    return bool(face_shapes(obj)) or has_drivers(getattr(obj.data, "shape_keys", None))


def _matrix(obj: Object) -> Matrix:
    return Matrix(unconstrained_matrix(obj).tolist())


def _drop_actions(owner: Any) -> None:
    if data := owner.animation_data:
        data.use_tweak_mode = False
        data.action, data.action_blend_type = None, "REPLACE"
        for track in list(data.nla_tracks):
            track.is_solo = False  # or the copy is left soloing nothing
            data.nla_tracks.remove(track)
