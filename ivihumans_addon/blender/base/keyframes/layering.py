"""Putting a bake's curves on a datablock beside the author's own animation, and taking them off.

The bake has one action on each datablock, active or wherever the author has since put it in the
NLA. The action lists the curves that the bake wrote, and the values that they covered.
"""

import json
from collections.abc import Sequence
from typing import Any

import bpy

from ..animation_data import (
    SLOTTED,
    action_users,
    bake_user,
    baked_action,
    curves_played_by,
    set_value_at,
    value_at,
)
from ..datablocks.aside import WAITING, keep
from ..stamps import BAKED, WRITTEN, baked_channels
from .curves import Curve, assign_action, channels_of, new_action
from .edits import CARRIED, KEYS, has_edits, rewrite, take_over
from .overriding import copy_switches, switch_off, switch_on, take_note

SHELVED = "ivihumans_shelved"  # on a datablock with no bake: the last one's edited curves

_COVERED = "ivihumans_covered"
_DISPLACED = "ivihumans_displaced"  # the NLA track that holds what was the active action
_RANGE = "ivihumans_range"  # of an action that has been emptied
_TRACK = "IViHumans Bake"


def written_curves(owner: Any) -> list[Any]:
    """The F-curves that the bake wrote, and not those that the author has added beside them."""
    if not (action := baked_action(owner)):
        return []
    written = baked_channels(action)
    return [c for c in channels_of(action).fcurves if (c.data_path, c.array_index) in written]


def _covered(action: Any) -> dict[str, Any]:
    return json.loads(action.get(_COVERED, "{}")) if action else {}


def value_before(owner: Any, path: str) -> Any:
    """A property's value as the author left it, before any bake covered it."""
    covered = _covered(baked_action(owner))
    return covered[path] if path in covered else value_at(owner, path)


def copy_values_before(owner: Any, copy: Any) -> None:
    """Give a copy of a baked datablock the values that the bake covered."""
    if action := baked_action(owner):
        for path, value in json.loads(action.get(_COVERED, "{}")).items():
            set_value_at(copy, path, value)
        copy_switches(action, copy)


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


def _holders(owner: Any, action: Any) -> list[Any]:
    """More than one, if the author has split or repeated the bake's strip."""
    return [user for user, _ in action_users(owner) if user.action == action]


def bare(owner: Any) -> Any:
    """Uncover the values under the bake's curves. Returns its action, which no other now shares."""
    if not (action := hasattr(owner, "animation_data") and baked_action(owner)):
        return None
    owner.animation_data.use_tweak_mode = False
    holders = _holders(owner, action)
    if action.users - action.use_fake_user > len(holders):  # the author has a linked duplicate
        action = action.copy()
        for user in holders:
            assign_action(user, action)
    for path, value in json.loads(action.pop(_COVERED, "{}")).items():
        set_value_at(owner, path, value)
    return action


def _open(owner: Any) -> Any:
    """A new action for the bake, over the author's own animation but under a fix layer."""
    data, action = owner.animation_data, new_action(f"{owner.name} Bake", owner)
    data.use_tweak_mode, action[BAKED] = False, True
    if BAKED in owner and data.action and data.action_blend_type != "REPLACE":
        track = data.nla_tracks.new()
        track.name = _TRACK
        assign_action(track.strips.new(action.name, 0, action), action)
        return action
    if data.action:
        action[_DISPLACED] = _push_down(data, data.action.name).name
    assign_action(data, action)
    return action


def cover(owner: Any, curves: Sequence[Curve], insist: bool = False) -> None:
    """Make these the bake's curves on a datablock. With none, take the bake off it.

    With `insist`, whatever would override them is switched off until the bake is taken off.
    """
    if BAKED in owner:  # The author may have deleted a shape key or a modifier.
        curves = [
            each for each in curves if each.path.startswith("pose.") or _has(owner, each.path)
        ]
    if not curves:
        uncover(owner)
        return
    if getattr(owner, "override_library", None):
        owner.override_library.is_system_override = False  # or Blender drops the change on loading
    data = owner.animation_data or owner.animation_data_create()
    tweaked = data.use_tweak_mode
    action = bare(owner) or _open(owner)
    if insist:
        switch_off(owner, action, {(curve.path, curve.index) for curve in curves}, tweaked)
    if shelved := owner.get(SHELVED):
        del owner[SHELVED]
        take_over(shelved, action)
        if shelved.users == shelved.use_fake_user:
            bpy.data.actions.remove(shelved)
    before = json.loads(action.pop(_RANGE, "null")) or tuple(action.frame_range)
    paths = {curve.path for curve in curves}
    if BAKED in owner:  # every bake keys the same bones of its own rigs
        paths = {path for path in paths if not path.startswith("pose.")}
    action[_COVERED] = json.dumps({path: value_at(owner, path) for path in paths})
    rewrite(action, curves, owner.name)
    for strip in (user for user in _holders(owner, action) if user != data):
        _fit(strip, before)
    owner.update_tag()


def _has(owner: Any, path: str) -> bool:
    try:
        owner.path_resolve(path)
    except ValueError:
        return False
    return True


def _fit(strip: Any, before: Sequence[float]) -> None:
    """To its action's new length. It keeps any offset and trimming that the author gave it."""
    first, last = strip.action.frame_range
    if strip.action_frame_start > before[0] + 0.5:
        first = strip.action_frame_start
    if strip.action_frame_end < before[1] - 0.5:
        last = strip.action_frame_end
    shift = strip.frame_start + (first - strip.action_frame_start) * strip.scale
    strip.action_frame_end, strip.action_frame_start, strip.action_frame_end = last, first, last
    strip.frame_start_ui = shift


def _shelve_edits(owner: Any, action: Any) -> None:
    """The next bake of this datablock takes them up again."""
    copy = owner[SHELVED] = action.copy()
    copy.name = f"{owner.name} Set Aside"
    del copy[BAKED]
    keep(copy, WAITING)


def uncover(owner: Any) -> None:
    """Leave the datablock as the author had it."""
    covered = _covered(baked_action(owner))
    if action := bare(owner):
        noted = take_note(action)
        _remove(owner, action)
        if baked_action(owner):  # Only this can tell a value from what a fix layer adds to it.
            fixed = {
                c.data_path
                for user, _ in action_users(owner)
                if user.action
                for c in curves_played_by(user)
            }
            action[_COVERED] = json.dumps({path: covered[path] for path in fixed & covered.keys()})
        switch_on(owner, noted)


def _remove(owner: Any, action: Any) -> None:
    data, (user, track) = owner.animation_data, bake_user(owner)
    if has_edits(action):
        _shelve_edits(owner, action)
    length, channels = list(action.frame_range), channels_of(action)
    for curve in written_curves(owner):
        channels.fcurves.remove(curve)
    for mark in (WRITTEN, KEYS, CARRIED):
        action.pop(mark, None)
    if track:  # The empty strip holds the bake's place among the author's layers.
        action[_RANGE] = action.get(_RANGE) or json.dumps(length)
        return
    displaced = data.nla_tracks.get(action.pop(_DISPLACED, ""))
    if channels.fcurves:  # the author keyed something else in it, so it is theirs now
        del action[BAKED]
        return
    user.action = None
    bpy.data.actions.remove(action)
    if displaced and len(displaced.strips) == 1:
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
