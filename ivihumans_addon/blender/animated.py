"""Which objects are expected to move or vanish as the frame changes."""

from collections.abc import Iterator
from typing import Any

import bpy

_PLACING = ("location", "rotation_", "scale", "delta_", "hide_render", "constraints", "pose.")


def _animated_paths(obj: Any) -> Iterator[str]:
    data = obj.animation_data
    if data is None:
        return
    yield from (driver.data_path for driver in data.drivers)
    strips = [strip for track in data.nla_tracks for strip in track.strips]
    for user in (data, *strips):
        action = user.action
        if action is None:
            continue
        if not hasattr(user, "action_slot"):  # before Blender 4.4
            yield from (curve.data_path for curve in action.fcurves)
        elif user.action_slot:
            bags = [s.channelbag(user.action_slot) for layer in action.layers for s in layer.strips]
            yield from (curve.data_path for bag in bags if bag for curve in bag.fcurves)


def comes_and_goes(obj: bpy.types.Object) -> bool:
    return "hide_render" in _animated_paths(obj)


def is_animated(obj: bpy.types.Object | None) -> bool:
    """By keys, drivers, constraints or physics, its own or a parent's."""
    while obj:
        falls = obj.rigid_body is not None and obj.rigid_body.type == "ACTIVE"
        if falls or obj.constraints or any(p.startswith(_PLACING) for p in _animated_paths(obj)):
            return True
        obj = obj.parent
    return False
