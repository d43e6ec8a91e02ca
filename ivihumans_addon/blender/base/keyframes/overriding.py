"""Switch off whatever would override a bake's curves on a datablock, and switch it on again.

A driver wins over any key, a soloed NLA track silences the active action, and an armature in Rest
Position ignores its pose. What was switched off is noted on the bake's action.
"""

import json
from collections.abc import Collection
from typing import Any

import bpy

from ..stamps import baked_channels

_SWITCHED_OFF = "ivihumans_switched_off"
_PLAIN = {"action_blend_type": "REPLACE", "action_extrapolation": "HOLD", "action_influence": 1.0}


def _noted(action: Any) -> dict[str, Any]:
    return json.loads(action.get(_SWITCHED_OFF, "{}"))


def mute_drivers(owner: Any, channels: Collection[tuple[str, int]]) -> list[tuple[str, int]]:
    """Those on these data paths and indices. Returns the ones that were not muted yet."""
    drivers = {(c.data_path, c.array_index): c for c in owner.animation_data.drivers if not c.mute}
    muted = [channel for channel in drivers if channel in channels]
    for channel in muted:
        drivers[channel].mute = True
    return muted


def _unmute_drivers(owner: Any, channels: list[Any]) -> None:
    for path, index in channels if owner.animation_data else ():
        if curve := owner.animation_data.drivers.find(path, index=index):
            curve.mute = False


def _armature_of(owner: Any) -> Any:
    return owner.data if isinstance(owner, bpy.types.Object) and owner.type == "ARMATURE" else None


def switch_off(
    owner: Any, action: Any, channels: Collection[tuple[str, int]], tweaked: bool
) -> None:
    """For the bake's action, on the channels that it is about to key.

    A driver that was put on one since the last bake is the artist's fix, and stays. `tweaked` is
    whether the bake has left Tweak Mode.
    """
    data, noted = owner.animation_data, _noted(action)
    muted = [(path, index) for path, index in noted.pop("drivers", [])]
    _unmute_drivers(owner, [each for each in muted if each not in channels])
    muted = [each for each in muted if each in channels]
    if muted := muted + mute_drivers(owner, set(channels) - baked_channels(action)):
        noted["drivers"] = muted
    for track in data.nla_tracks:
        if track.is_solo and all(strip.action != action for strip in track.strips):
            noted["solo"], track.is_solo = track.name, False
    if (armature := _armature_of(owner)) and armature.pose_position == "REST":
        noted["rest"], armature.pose_position = True, "POSE"
    if tweaked and data.action == action:
        noted["tweak"] = True
    for name, plain in _PLAIN.items() if data.action == action else ():
        if getattr(data, name) != plain:
            noted.setdefault("mixing", {})[name] = getattr(data, name)
            setattr(data, name, plain)
    if noted or _SWITCHED_OFF in action:
        action[_SWITCHED_OFF] = json.dumps(noted)


def copy_switches(action: Any, copy: Any) -> None:
    """Give a copy of a baked datablock the drivers that the bake muted."""
    _unmute_drivers(copy, _noted(action).get("drivers", []))


def take_note(action: Any) -> dict[str, Any]:
    """Remove the note from an action that is leaving its datablock, for `switch_on`."""
    noted = _noted(action)
    action.pop(_SWITCHED_OFF, None)
    return noted


def switch_on(owner: Any, noted: dict[str, Any]) -> None:
    """Once the bake's action is gone, and the author's is back."""
    _unmute_drivers(owner, noted.get("drivers", []))
    if noted.get("rest") and (armature := _armature_of(owner)):
        armature.pose_position = "REST"
    if not (data := owner.animation_data):
        return
    if (track := data.nla_tracks.get(noted.get("solo", ""))) and not any(
        each.is_solo for each in data.nla_tracks
    ):
        track.is_solo = True
    for name, value in noted.get("mixing", {}).items() if not data.action else ():
        setattr(data, name, value)
    if noted.get("tweak"):
        data.use_tweak_mode = True
