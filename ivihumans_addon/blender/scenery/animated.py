"""Which objects the author has made to move, deform or vanish as the frame changes."""

from collections.abc import Iterator
from typing import Any

import bpy

from ..bake.stamps import baked_channels
from ..keyframes.actions import curves_played_by

_PLACING = ("location", "rotation_", "scale", "delta_", "hide_render", "constraints", "pose.")
_FROM_FILE = ("MESH_CACHE", "MESH_SEQUENCE_CACHE")
_BY_OBJECT = ("ARMATURE", "CURVE", "LATTICE", "HOOK", "MESH_DEFORM", "SURFACE_DEFORM")


def _animated_paths(owner: Any) -> Iterator[str]:
    data = owner.animation_data
    if data is None:
        return
    yield from (driver.data_path for driver in data.drivers)
    strips = [strip for track in data.nla_tracks for strip in track.strips]
    for user in (data, *strips):
        if user.action:
            baked = baked_channels(user.action)
            own = (c for c in curves_played_by(user) if (c.data_path, c.array_index) not in baked)
            yield from (curve.data_path for curve in own)


def is_keyed(owner: Any) -> bool:
    """Whether the author has animated anything at all of this datablock."""
    return any(_animated_paths(owner))


def comes_and_goes(obj: bpy.types.Object) -> bool:
    return "hide_render" in _animated_paths(obj)


def moves_itself(obj: Any) -> bool:
    """By keys, drivers, constraints or physics of its own."""
    falls = obj.rigid_body is not None and obj.rigid_body.type == "ACTIVE"
    return (
        falls or bool(obj.constraints) or any(p.startswith(_PLACING) for p in _animated_paths(obj))
    )


def _moves(obj: Any) -> bool:
    return obj is not None and (moves_itself(obj) or _is_led(obj) or _moves(obj.parent))


def _is_led(obj: Any) -> bool:
    """An armature whose bones follow other objects that are animated."""
    constraints = (each for bone in obj.pose.bones for each in bone.constraints) if obj.pose else ()
    targets = {getattr(each, "target", None) for each in constraints} - {None, obj}
    return any(moves_itself(target) for target in targets)


def deforms(obj: Any) -> bool:
    """Whether its vertices move inside it, as those of a character with root motion do."""
    keys = getattr(obj.data, "shape_keys", None)
    if keys and is_keyed(keys):
        return True
    for modifier in obj.modifiers:
        if modifier.type in _FROM_FILE:
            return True
        if modifier.type in _BY_OBJECT:
            driver = modifier.target if modifier.type == "SURFACE_DEFORM" else modifier.object
            if driver and (_moves(driver) or _moves(obj)):
                return True
    return False


def is_animated(obj: bpy.types.Object | None) -> bool:
    """It or a parent moves, or it deforms. What a bake has keyed does not count."""
    return obj is not None and (_moves(obj) or deforms(obj))
