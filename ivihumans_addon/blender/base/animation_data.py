"""Reading an action's curves and the values that they animate, on every version of Blender."""

from collections.abc import Iterator
from typing import Any

import bpy

from .stamps import BAKED

SLOTTED = bpy.app.version >= (4, 4)


def curves_by_slot(action: Any) -> dict[Any, list[Any]]:
    """Before Blender 4.4 the one slot is None."""
    if not SLOTTED:
        return {None: list(action.fcurves)}
    curves: dict[Any, list[Any]] = {}
    for strip in (strip for layer in action.layers for strip in layer.strips):
        for bag in strip.channelbags:
            curves.setdefault(bag.slot, []).extend(bag.fcurves)
    return curves


def curves_in(action: Any) -> list[Any]:
    """The F-curves of all its slots."""
    return [curve for curves in curves_by_slot(action).values() for curve in curves]


def curves_played_by(user: Any) -> list[Any]:
    """Those of the action and slot that animation data or a strip has."""
    return curves_by_slot(user.action).get(user.action_slot if SLOTTED else None, [])


def plays_bake(user: Any) -> bool:
    """Blender puts the author's keys on a related datablock in another slot of the same action."""
    if not (user.action and BAKED in user.action):
        return False
    return not SLOTTED or user.action_slot in (None, *user.action.slots[:1])


def value_at(owner: Any, path: str) -> Any:
    """Of the property that a curve's data path leads to; an array as a list."""
    value = owner.path_resolve(path)
    return value if isinstance(value, int | float | str | set) else list(value)


def set_value_at(owner: Any, path: str, value: Any) -> None:
    custom = path.endswith('"]')
    holder, _, name = path.rpartition('["' if custom else ".")
    try:
        holder = owner.path_resolve(holder) if holder else owner
    except ValueError:  # the bone has since been renamed or deleted
        return
    if custom:
        holder[name[:-2]] = value
    else:
        setattr(holder, name, value)


def action_users(owner: Any) -> Iterator[tuple[Any, Any]]:
    """Whatever holds an action, with its track, or with none for the active one."""
    if data := owner.animation_data:
        yield from ((strip, track) for track in data.nla_tracks for strip in track.strips)
        yield data, None


def bake_user(owner: Any) -> tuple[Any, Any]:
    """The one of `action_users` that plays the bake, or two Nones."""
    ours = [pair for pair in action_users(owner) if plays_bake(pair[0])]
    # Not a copy that the author has stashed.
    return min(ours, key=lambda pair: bool(pair[1] and pair[1].mute), default=(None, None))


def baked_action(owner: Any) -> Any:
    user, _ = bake_user(owner)
    return user and user.action


def strips_of(editor: Any) -> Any:
    return editor.strips if bpy.app.version >= (4, 4) else editor.sequences
