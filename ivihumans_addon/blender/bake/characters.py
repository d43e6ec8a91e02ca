"""Read the author's own characters, and copy one for each further agent that it plays."""

from typing import Any

import bpy
from mathutils import Matrix

from ...core.body.rigs.rig import Rig
from ...core.problems import AuthoringError
from ..agents.roster import Member
from ..keyframes.layering import copy_values_before
from ..objects import in_scene
from .armatures import parts_of, read_rig, unconstrained_matrix
from .cast import Player
from .settings import bake_settings
from .stamps import BAKED

Object = bpy.types.Object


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
