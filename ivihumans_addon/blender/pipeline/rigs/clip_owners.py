"""Find the armature that an action was made for."""

import re
from typing import Any

import bpy

from ...base.animation_data import curves_in
from ...base.stamps import BAKED

_BONE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]')


def _keyed_bones(curves: Any) -> set[str]:
    matches = (_BONE.match(curve.data_path) for curve in curves)
    return {bpy.utils.unescape_identifier(match[1]) for match in matches if match}


def likeliest_rig(stored: Any, character: Any) -> Any:
    """The armature that a stored clip's action was made for, or None."""
    action, keyed = stored.action, _keyed_bones(curves_in(stored.action))

    def claim(obj: Any) -> tuple[int, bool, bool, bool, bool]:
        data = obj.animation_data
        users = [data, *(s for track in data.nla_tracks for s in track.strips)] if data else []
        plays = any(user.action == action for user in users)
        return (
            len(keyed.intersection(obj.data.bones.keys())),
            plays,
            BAKED not in obj,
            obj == character,
            bool(obj.users_scene),  # A cast's characters may have the same bones.
        )

    armatures = (
        [stored.rig] if stored.rig else [o for o in bpy.data.objects if o.type == "ARMATURE"]
    )
    best = max(armatures, key=claim, default=None)
    return best if best and 2 * claim(best)[0] > len(keyed) else None
