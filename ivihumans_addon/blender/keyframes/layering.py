"""Putting a bake's curves on a datablock beside the author's own animation, and taking them off.

The bake has one action on each datablock, active or wherever the author has since put it in the
NLA. The action lists the curves that the bake wrote, and the values that they covered.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import bpy

from ..bake.stamps import BAKED, WRITTEN, baked_channels
from .actions import SLOTTED, set_value_at, value_at
from .curves import Curve, assign_action, channels_of, new_action, write_curves

_COVERED = "ivihumans_covered"
_DISPLACED = "ivihumans_displaced"  # the NLA track that holds what was the active action
_TRACK = "IViHumans Bake"


def _users(owner: Any) -> Iterator[tuple[Any, Any]]:
    """Whatever holds an action, with its track, or with none for the active one."""
    if data := owner.animation_data:
        yield from ((strip, track) for track in data.nla_tracks for strip in track.strips)
        yield data, None


def _own(owner: Any) -> tuple[Any, Any]:
    ours = (pair for pair in _users(owner) if pair[0].action and BAKED in pair[0].action)
    return next(ours, (None, None))


def baked_action(owner: Any) -> Any:
    user, _ = _own(owner)
    return user and user.action


def written_curves(owner: Any) -> list[Any]:
    """The F-curves that the bake wrote, and not those that the author has added beside them."""
    if not (action := baked_action(owner)):
        return []
    written = baked_channels(action)
    return [c for c in channels_of(action).fcurves if (c.data_path, c.array_index) in written]


def value_before(owner: Any, path: str) -> Any:
    """A property's value as the author left it, before any bake covered it."""
    action = baked_action(owner)
    covered = json.loads(action.get(_COVERED, "{}")) if action else {}
    return covered[path] if path in covered else value_at(owner, path)


def copy_values_before(owner: Any, copy: Any) -> None:
    """Give a copy of a baked datablock the values that the bake covered."""
    if action := baked_action(owner):
        for path, value in json.loads(action.get(_COVERED, "{}")).items():
            set_value_at(copy, path, value)


def _push_down(data: Any, name: str) -> Any:
    """Move the active action to a new track on top, where it plays as it did."""
    action = data.action
    track = data.nla_tracks.new()
    track.name = name
    start = action.frame_range[0]
    strip = track.strips.new(action.name, int(start), action)
    strip.frame_start_ui = start
    if SLOTTED:
        strip.action_slot = data.action_slot
    strip.blend_type, strip.extrapolation = data.action_blend_type, data.action_extrapolation
    strip.use_sync_length = True
    if data.action_influence < 1:
        strip.use_animated_influence, strip.influence = True, data.action_influence
    data.action = None
    data.action_blend_type, data.action_extrapolation, data.action_influence = "REPLACE", "HOLD", 1
    return track


def _erase(owner: Any, user: Any) -> None:
    """Remove what the last bake wrote, and uncover the values."""
    if user.action.users - user.action.use_fake_user > 1:  # the author has a linked duplicate
        assign_action(user, user.action.copy())
    action = user.action
    written = baked_channels(action)
    channels = channels_of(action)
    for curve in [c for c in channels.fcurves if (c.data_path, c.array_index) in written]:
        channels.fcurves.remove(curve)
    for path, value in json.loads(action.get(_COVERED, "{}")).items():
        set_value_at(owner, path, value)


def cover(owner: Any, curves: Sequence[Curve]) -> None:
    """Make these the bake's curves on a datablock. With none, take the bake off it."""
    if not curves:
        uncover(owner)
        return
    if getattr(owner, "override_library", None):
        owner.override_library.is_system_override = False  # or Blender drops the change on loading
    data = owner.animation_data or owner.animation_data_create()
    data.use_tweak_mode = False
    user, track = _own(owner)
    if user:
        _erase(owner, user)
    else:
        user, action = data, new_action(f"{owner.name} Bake", owner)
        action[BAKED] = True
        if data.action:
            action[_DISPLACED] = _push_down(data, data.action.name).name
        assign_action(data, action)
    action = user.action
    channels = channels_of(action)
    wanted = {(curve.path, curve.index) for curve in curves}
    for curve in [c for c in channels.fcurves if (c.data_path, c.array_index) in wanted]:
        channels.fcurves.remove(curve)
    action[WRITTEN] = json.dumps(sorted(wanted))
    paths = {curve.path for curve in curves}
    if BAKED in owner:  # every bake keys the same bones of its own rigs
        paths = {path for path in paths if not path.startswith("pose.")}
    action[_COVERED] = json.dumps({path: value_at(owner, path) for path in paths})
    write_curves(action, curves)
    if track:
        # The strip keeps any offset that the author gave it.
        first, last = action.frame_range
        shift = user.frame_start + (first - user.action_frame_start) * user.scale
        user.action_frame_end, user.action_frame_start, user.action_frame_end = last, first, last
        user.frame_start_ui = shift
    owner.update_tag()


def uncover(owner: Any) -> None:
    """Leave the datablock as the author had it."""
    user, track = _own(owner)
    if not user:
        return
    data = owner.animation_data
    data.use_tweak_mode = False
    _erase(owner, user)
    action = user.action
    displaced = data.nla_tracks.get(action.get(_DISPLACED, ""))
    if channels_of(action).fcurves:  # the author keyed something else in it, so it is theirs now
        for mark in {BAKED, WRITTEN, _COVERED, _DISPLACED} & set(action.keys()):
            del action[mark]
        return
    if track:
        track.strips.remove(user)
        if not track.strips:
            data.nla_tracks.remove(track)
    bpy.data.actions.remove(action)
    if displaced and len(displaced.strips) == 1 and not data.action:
        strip = displaced.strips[0]
        assign_action(data, strip.action, strip.action_slot if SLOTTED else None)
        data.action_blend_type, data.action_extrapolation = strip.blend_type, strip.extrapolation
        data.action_influence = strip.influence if strip.use_animated_influence else 1
        data.nla_tracks.remove(displaced)
    if not (data.action or data.nla_tracks or data.drivers):
        owner.animation_data_clear()


def open_fix_layer(rig: Any) -> None:
    """Push the active action down, so that new keys are combined with the bake and outlast it."""
    data = rig.animation_data
    data.use_tweak_mode = False
    if data.action:
        _push_down(data, _TRACK if BAKED in data.action else data.action.name)
    assign_action(data, new_action(f"{rig.name} Fix", rig))
    data.action_blend_type = "COMBINE"
