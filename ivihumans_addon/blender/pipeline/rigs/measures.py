"""The characters in a collection, and the height and width of each."""

from typing import Any

import bpy
from bpy.props import FloatProperty, StringProperty

from ....core.cast.studio.measuring import width_of
from ....core.motion.rigs.fitting import fit_rig
from ....core.problems import AuthoringError
from ...base.changes import note_layout_change
from ...base.lifetimes import OPEN_FILE
from ...base.properties.declaring import number
from ...base.stamps import BAKED
from .armatures import bone_map, parts_of, read_rig, scale_of
from .visibility import in_render

POINTER = "ivihumans_character"

# By `session_uid`, for those that were not measured on being read from a folder.
_measured: dict[int, tuple[float, float]] = OPEN_FILE.own({})


class CharacterSettings(bpy.types.PropertyGroup):
    """On an armature."""

    share: number(
        "Share",
        "How often it is drawn from its cast, against the others. 0: never",
        1.0,
        0.0,
        100.0,
        soft_max=5,
        precision=1,
        step=50,
        update=note_layout_change,
    )
    key: StringProperty(name="Key", description="What the draw knows it by, whatever its name")
    height: FloatProperty(name="Height", description="As read, in the armature's own units")
    width: FloatProperty(name="Width", description="As read, in the armature's own units")


def character_settings(armature: bpy.types.Object) -> Any:
    return getattr(armature, POINTER)


def characters_in(collection: bpy.types.Collection) -> list[Any]:
    return [obj for obj in collection.all_objects if obj.type == "ARMATURE" and BAKED not in obj]


def measure(scene: bpy.types.Scene, armature: Any) -> tuple[float, float]:
    """In the armature's own units, without its spare parts."""
    parts = [part for part in parts_of(armature, bpy.data.objects) if part.users_collection]
    spare = in_render(scene, armature, parts).spare
    rig = read_rig(armature, [part for part in parts if part not in spare])
    fit = fit_rig(rig, bone_map(scene, armature, rig), 1.0)
    return fit.physique.skeleton.height, width_of(fit)


def size_of(scene: bpy.types.Scene, armature: Any) -> tuple[float, float]:
    """Height and width in Blender units, or zeros for one whose fault a bake will name."""
    stored = character_settings(armature)
    try:
        if not stored.height and armature.session_uid not in _measured:
            _measured[armature.session_uid] = 0.0, 0.0
            _measured[armature.session_uid] = measure(scene, armature)
        sizes = (stored.height, stored.width) if stored.height else _measured[armature.session_uid]
        scale = scale_of(armature)
    except AuthoringError:
        return 0.0, 0.0
    return sizes[0] * scale, sizes[1] * scale


def forget_measures() -> None:
    """The viewport makes do with those that it has. A run measures afresh."""
    _measured.clear()


POINTERS = ((bpy.types.Object, POINTER, CharacterSettings),)
