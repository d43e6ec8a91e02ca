"""Rewrite a bake's curves, keeping the artist's edits of them.

The action holds the keys as the bake wrote them. What a curve differs from those by is the edit.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.motion.keys import Keys
from ..datablocks.aside import keep_copy
from ..datablocks.merging import copy_settings
from ..datablocks.mesh_layers import array_of, digest
from ..stamps import WRITTEN, baked_channels, put
from .curves import Curve, channels_of, interpolation_of, key_table, write_curves, write_keys

Channel = tuple[str, int]

KEYS = "ivihumans_keys"  # float32 bytes, for each written curve: its count, its rows, those rows
CARRIED = "ivihumans_carried"  # digests of the edited curves that a bake has written
_NEAR = 1e-4  # frames
_POINT = (("co", 2), ("handle_left", 2), ("handle_right", 2))
_POINT += (("amplitude", 1), ("back", 1), ("period", 1))
_POINT_KINDS = ("interpolation", "easing", "handle_left_type", "handle_right_type", "type")


def curves_by_channel(action: Any) -> dict[Channel, Any]:
    return {(each.data_path, each.array_index): each for each in channels_of(action).fcurves}


def _store(action: Any, keys: dict[Channel, Keys]) -> None:
    pieces: list[Any] = []
    for channel in sorted(keys):
        own = keys[channel]
        rows = [own.frames, own.values] + ([] if own.slopes is None else [own.slopes])
        pieces += [(len(own.frames), len(rows)), *rows]
    action[WRITTEN] = json.dumps(sorted(keys))
    put(action, KEYS, np.concatenate([[], *pieces], dtype=np.float32).tobytes())


def _stored(action: Any) -> dict[Channel, Keys]:
    """Empty for an action from before the keys were stored."""
    numbers, keys, at = np.frombuffer(action.get(KEYS, b""), np.float32), {}, 0
    for channel in sorted(baked_channels(action)) if len(numbers) else ():
        count, rows = map(int, numbers[at : at + 2])
        keys[channel] = Keys(*numbers[at + 2 : (at := at + 2 + count * rows)].reshape(rows, count))
    return keys


def _table(curve: Any) -> Array:
    return np.array([array_of(curve.keyframe_points, *each) for each in _POINT[:3]])


def _has_keys(curve: Any, keys: Keys) -> bool:
    points = curve.keyframe_points
    if len(points) != len(keys.frames):
        return False
    # Blender sets the handles of a curve that steps as it likes, and the outer ones do nothing.
    gaps = np.abs(_table(curve) - key_table(keys))
    gaps[1, 0] = gaps[2, -1] = 0
    gaps[1:] *= keys.slopes is not None
    kinds = array_of(points, "interpolation", 1, np.int32)[:-1]
    bounds = 1e-5 * np.maximum(np.abs(key_table(keys)).max(axis=(0, 1)), 1)
    return bool((gaps <= bounds).all() and (kinds == interpolation_of(keys)).all())


def _has_settings(curve: Any) -> bool:
    is_muted = curve.mute or (curve.group and curve.group.mute)
    return bool(is_muted or curve.modifiers or curve.extrapolation != "CONSTANT")


def has_edits(action: Any) -> bool:
    """Whether the curves that the bake wrote may have been changed, or some of them deleted."""
    curves, stored = curves_by_channel(action), _stored(action)
    if not curves.keys() & baked_channels(action):
        return False
    return not stored or not all(
        (curve := curves.get(channel)) and _has_keys(curve, keys) and not _has_settings(curve)
        for channel, keys in stored.items()
    )


def is_reworked(action: Any) -> bool:
    """Whether the artist has added curves to a bake's action, or edited its own."""
    return bool(curves_by_channel(action).keys() - baked_channels(action)) or has_edits(action)


def _are_same(one: Keys, other: Keys) -> bool:
    alike = len(one.frames) == len(other.frames) and (one.slopes is None) == (other.slopes is None)
    return alike and np.allclose(key_table(one), key_table(other), rtol=1e-6, atol=1e-6)


def rewrite(action: Any, curves: Sequence[Curve], owner: str) -> None:
    """Make these the bake's curves in the action.

    An edit stays as it is while the bake's curve does. When that changes, keys that were raised,
    lowered or added become an offset from the new curve, and a copy of the action is set aside.
    """
    present, stored = curves_by_channel(action), _stored(action)
    written = baked_channels(action)
    if not present.keys() & written:  # With all of them deleted, the artist wants a fresh start.
        written, stored = set(), {}
    wanted = {(curve.path, curve.index): curve.keys for curve in curves}
    carried = set(json.loads(action.get(CARRIED, "[]")))
    changes: dict[Channel, Keys | None] = {}
    offset, is_lossy = [], False
    for channel in present.keys() & (written | wanted.keys()):
        curve, was, new = present[channel], stored.get(channel), wanted.get(channel)
        if new and (_are_same(was, new) if was else _has_keys(curve, new)):
            continue
        changes[channel] = new
        is_lossy |= not new and _has_settings(curve)
        if was and _has_keys(curve, was):
            continue
        if was and new and (moved := _with_offset(curve, was, new)):
            changes[channel] = moved
            offset.append(curve)
        is_lossy |= curve not in offset or digest(_table(curve)) not in carried
    if is_lossy:
        keep_copy(action, owner)
    for channel, keys in changes.items():
        if keys:
            present[channel].keyframe_points.clear()
            write_keys(present[channel].keyframe_points, keys)
        else:
            channels_of(action).fcurves.remove(present[channel])
    action[CARRIED] = json.dumps([*carried, *(digest(_table(each)) for each in offset)][-1000:])
    deleted = written - present.keys()
    write_curves(action, [c for c in curves if c[:2] not in present and c[:2] not in deleted])
    _store(action, wanted)


def _sample(keys: Keys, frames: Array) -> Array:
    """Of a curve that has slopes, or one key."""
    if keys.slopes is None or len(keys.frames) == 1:
        return np.full(len(frames), keys.values[0], np.float64)
    at, values, slopes = (x.astype(np.float64) for x in (keys.frames, keys.values, keys.slopes))
    frames = frames.clip(at[0], at[-1])
    k = (np.searchsorted(at, frames, "right") - 1).clip(0, len(at) - 2)
    span = at[k + 1] - at[k]
    t = (frames - at[k]) / span
    bend = span * t * (1 - t) * (slopes[k] * (1 - t) - slopes[k + 1] * t)
    return values[k] + (values[k + 1] - values[k]) * t * t * (3 - 2 * t) + bend


def _with_offset(curve: Any, was: Keys, new: Keys) -> Keys | None:
    """The new keys plus the edit. None if it moved keys in time or deleted some: no offset does."""
    own = _table(curve)[0, :, 0].astype(np.float64)
    steps = any(keys.slopes is None and len(keys.frames) > 1 for keys in (was, new))
    if steps or curve.data_path.startswith("hide_") or not len(own):
        return None
    nearest = own[np.searchsorted(own, was.frames - _NEAR).clip(0, len(own) - 1)]
    if (np.abs(nearest - was.frames) > _NEAR).any():
        return None
    active = [each for each in curve.modifiers if not each.mute]

    def offset(frames: Array) -> Array:
        return np.array([curve.evaluate(each) for each in frames.tolist()]) - _sample(was, frames)

    for modifier in active:
        modifier.mute = True
    # Keys are needed at both ends of each piece that the edit has changed.
    inside = own[:-1, None] + np.diff(own)[:, None] * (0.1, 0.5, 0.9)
    least = 1e-5 * max(float(np.abs(was.values).max()), 1)
    changed = (np.abs(offset(inside.ravel())) > least).reshape(-1, 3).any(axis=1)
    frames = np.union1d(new.frames, np.append(own[:-1][changed], own[1:][changed]))
    step = 1 / 32
    values, before, after = (
        _sample(new, frames + each) + offset(frames + each) for each in (0, -step, step)
    )
    for modifier in active:
        modifier.mute = False
    slopes = (after - before) / (2 * step)
    slopes[[0, -1]] *= 2  # the curve is level beyond its ends
    return Keys(*(each.astype(np.float32) for each in (frames, values, slopes)))


def take_over(source: Any, action: Any) -> None:
    """Copy the bake's curves, edits and all, into an action that has none of the bake's."""
    channels, present = channels_of(action), curves_by_channel(action)
    written = baked_channels(source)
    for channel, curve in curves_by_channel(source).items():
        if channel not in written:
            continue
        if channel in present:
            keep_copy(action, action.name)
            channels.fcurves.remove(present[channel])
        copy = channels.fcurves.new(channel[0], index=channel[1])
        copy_settings(curve, copy)
        if group := curve.group:
            copy.group = channels.groups.get(group.name) or channels.groups.new(group.name)
            copy.group.mute = group.mute
        points = curve.keyframe_points
        copy.keyframe_points.add(len(points))
        for name in _POINT_KINDS:
            copy.keyframe_points.foreach_set(name, array_of(points, name, 1, np.int32).ravel())
        for name, width in _POINT:
            copy.keyframe_points.foreach_set(name, array_of(points, name, width).ravel())
    for mark in (WRITTEN, KEYS, CARRIED):
        action.pop(mark, None)
        if mark in source:
            action[mark] = source[mark]
