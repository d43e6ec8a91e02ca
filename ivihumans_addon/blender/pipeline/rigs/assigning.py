"""Check an armature that the author names, and give it to an agent."""

from typing import Any

import bpy

from ....core.motion.rigs.mapping import check_map
from ....core.problems import AuthoringError
from ...base.stamps import BAKED
from .armatures import bone_map, parts_of, read_rig
from .measures import characters_in


def armature_of(obj: Any) -> Any:
    """The armature itself, or the one that a character's mesh hangs from."""
    if isinstance(obj, bpy.types.Object) and (
        found := obj if obj.type == "ARMATURE" else obj.find_armature()
    ):
        return found
    raise AuthoringError(f"{getattr(obj, 'name', obj)!r} is not an armature, nor skinned to one.")


def mapped_bones(scene: bpy.types.Scene, armature: Any) -> dict[str, str]:
    rig = read_rig(armature, parts_of(armature, scene.objects))
    bones = bone_map(scene, armature, rig)
    check_map(rig, bones)
    return {joint: rig.bones[index] for joint, index in bones.items()}


def assign_cast(settings: Any, cast: Any) -> None:
    """It takes the place of a Character Rig."""
    if cast is not None:
        if not isinstance(cast, bpy.types.Collection):
            raise AuthoringError(f"{getattr(cast, 'name', cast)!r} is not a cast or a collection.")
        if not characters_in(cast):
            raise AuthoringError(f"Cast '{cast.name}' has no characters.")
        settings.rig = None
    settings.cast = cast


def assign_rig(scene: bpy.types.Scene, settings: Any, rig: Any, match_height: bool = False) -> None:
    """`settings` are an agent's `bake_settings`. None brings back the built-in human."""
    if rig is not None:
        rig = armature_of(rig)
        if BAKED in rig:
            raise AuthoringError(f"'{rig.name}' belongs to a bake. Choose your own armature.")
        mapped_bones(scene, rig)
    settings.rig, settings.match_height = rig, match_height
