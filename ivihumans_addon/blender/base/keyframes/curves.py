"""Writing curves into an action, in bulk, on every version of Blender."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.motion.keys import Keys
from ..animation_data import SLOTTED

_CONSTANT, _BEZIER, _ALIGNED = 0, 2, 3  # Blender's numbers for interpolations and a handle


class Curve(NamedTuple):
    path: str
    index: int  # pyright: ignore[reportIncompatibleMethodOverride]
    group: str
    keys: Keys


def unrendered(frame: float) -> list[Curve]:
    """What keeps an object out of renders."""
    return [Curve("hide_render", 0, "Visibility", Keys.constant(frame, 1))]


def new_action(name: str, owner: bpy.types.ID) -> Any:
    action: Any = bpy.data.actions.new(name)
    if SLOTTED:
        slot = action.slots.new(owner.id_type, owner.name)
        action.layers.new("Layer").strips.new(type="KEYFRAME").channelbags.new(slot)
    return action


def assign_action(user: Any, action: Any, slot: Any = None) -> None:
    """Give an action to animation data or to a strip."""
    user.action = action
    if SLOTTED and action and action.slots:
        user.action_slot = slot or user.action_slot or action.slots[0]


def channels_of(action: Any) -> Any:
    """What holds the `fcurves` and `groups` of an action from `new_action`."""
    return (
        action.layers[0].strips[0].channelbag(action.slots[0], ensure=True) if SLOTTED else action
    )


def write_curves(action: Any, curves: Iterable[Curve]) -> None:
    """The action must not have these curves yet."""
    channels = channels_of(action)
    groups = {group.name: group for group in channels.groups}
    for path, index, group, keys in curves:
        curve = channels.fcurves.new(path, index=index)
        if group not in groups:
            groups[group] = channels.groups.new(group)
        curve.group = groups[group]
        write_keys(curve.keyframe_points, keys)
    action.update_tag()


def interpolation_of(keys: Keys) -> int:
    return _CONSTANT if keys.slopes is None and len(keys.frames) > 1 else _BEZIER


def key_table(keys: Keys) -> Array:
    """(3, k, 2) float32."""
    count = len(keys.frames)
    # The keys, then their left and right handles. A third of the way along, handles make the
    # Bézier the very cubic that the keys were chosen for.
    table = np.empty((3, count, 2), np.float32)
    table[..., 0], table[..., 1] = keys.frames, keys.values
    if keys.slopes is not None:
        thirds = np.empty(count + 1, np.float32)
        thirds[1:-1] = keys.frames[1:] - keys.frames[:-1]
        thirds[0], thirds[-1] = thirds[1], thirds[-2]
        thirds /= 3
        table[1, :, 0] -= thirds[:-1]
        table[1, :, 1] -= thirds[:-1] * keys.slopes
        table[2, :, 0] += thirds[1:]
        table[2, :, 1] += thirds[1:] * keys.slopes
    return table


def write_keys(points: Any, keys: Keys) -> None:
    """Into a curve that has none."""
    count, table = len(keys.frames), key_table(keys)
    points.add(count)
    if keys.slopes is not None:
        aligned = np.full(count, _ALIGNED, np.int32)
        points.foreach_set("handle_left_type", aligned)
        points.foreach_set("handle_right_type", aligned)
    elif count > 1:
        points.foreach_set("interpolation", np.full(count, _CONSTANT, np.int32))
    for name, values in zip(("co", "handle_left", "handle_right"), table, strict=True):
        points.foreach_set(name, values.ravel())
