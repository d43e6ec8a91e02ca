"""The takes in the .blend: each is bytes on a hidden text block, which the scene lists."""

import hashlib
from itertools import count
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.take import DAMAGED, Take
from ....core.take.validate import sound_take
from ...base.lifetimes import OPEN_FILE
from ...base.properties import settings_of
from ...base.versions import claim, require_known

_MISSING = "The take's text block has been deleted. Simulate again, or discard the take."
# On a take's text block.
_EDITED = "edited"
SOURCES = "sources"  # digests of what it was made from

# The take that was last read, or what is wrong with it, as panels ask at every redraw.
_decoded: dict[tuple[int, str], Take | str] = OPEN_FILE.own({})


def store_take(scene: bpy.types.Scene, take: Take) -> None:
    """Make it the active take, in place of the active or the latest spare one."""
    claim(scene)
    settings = settings_of(scene)
    spare = [n for n, entry in enumerate(settings.takes) if not (entry.keep or is_edited(entry))]
    data = take.to_bytes()
    if not spare:
        spare = [_add_entry(settings)]
    index = settings.active_take if settings.active_take in spare else spare[-1]
    _fill(scene, index, take, _new_holder(data))


def revise_take(scene: bpy.types.Scene, take: Take, by_hand: bool = True) -> None:
    """Put an edited take in place of the active one, or beside it if that is starred."""
    settings, original = settings_of(scene), active_entry(scene)
    holder = _new_holder(take.to_bytes())
    for name, note in original.holder.items():
        if name not in holder:
            holder[name] = note
    if by_hand:
        holder[_EDITED] = True
    index = _add_entry(settings) if original.keep else settings.active_take
    _fill(scene, index, take, holder)


def is_edited(entry: Any) -> bool:
    """By hand, so no run replaces it."""
    return bool(entry.holder) and _EDITED in entry.holder


def duplicate_take(scene: bpy.types.Scene) -> None:
    """Keep the active take, and go on with a copy. They share their bytes until one changes."""
    settings, original = settings_of(scene), active_entry(scene)
    original.keep = True
    values = original.holder, original.digest
    index = _add_entry(settings)
    copy = settings.takes[index]
    copy.holder, copy.digest = values
    settings.active_take = index


def clear_take(scene: bpy.types.Scene) -> None:
    """Discard the active take. Its neighbour in the list becomes active."""
    settings = settings_of(scene)
    if settings.takes:
        holder = active_entry(scene).holder
        index = settings.active_take
        # Its neighbour takes over first, while this one's gestures can still be told.
        settings.active_take = index - 1 if index else min(1, len(settings.takes) - 1)
        settings.takes.remove(index)
        settings.active_take = max(index - 1, 0)
        _drop_if_unused(holder)


def active_entry(scene: bpy.types.Scene) -> Any:
    claim(scene)
    settings = settings_of(scene)
    if not 0 <= settings.active_take < len(settings.takes):
        raise AuthoringError("There is no take. Simulate first.")
    return settings.takes[settings.active_take]


def stored_take(scene: bpy.types.Scene) -> Take | None:
    """The scene's active take, decoded once. Raises `AuthoringError` if it is damaged or newer."""
    settings = settings_of(scene)
    if not 0 <= settings.active_take < len(settings.takes):
        return None
    require_known(scene)
    entry = settings.takes[settings.active_take]
    if entry.holder is None:
        raise AuthoringError(_MISSING)
    if (key := _key(entry)) not in _decoded:
        _decoded.clear()
        try:
            _decoded[key] = _decode(entry)
        except AuthoringError as error:
            _decoded[key] = str(error)
    if isinstance(found := _decoded[key], str):
        raise AuthoringError(found)
    return found


def _key(entry: Any) -> tuple[int, str]:
    return entry.holder.session_uid, entry.digest


def _decode(entry: Any) -> Take:

    data = entry.holder.get("data")
    if not isinstance(data, bytes) or hashlib.sha1(data).hexdigest() != entry.digest:
        raise AuthoringError(DAMAGED)
    return sound_take(data)


def readable_take(scene: bpy.types.Scene) -> Take | None:
    """For drawing: None too for one that cannot be read, which the Simulate panel reports."""
    try:
        return stored_take(scene)
    except AuthoringError:
        return None


def required_take(scene: bpy.types.Scene) -> Take:
    if (take := stored_take(scene)) is None:
        raise AuthoringError("There is no take. Simulate first.")
    return take


def _add_entry(settings: Any) -> int:
    names = (f"Take {number}" for number in count(len(settings.takes) + 1))
    name = next(name for name in names if name not in settings.takes)
    settings.takes.add().name = name
    return len(settings.takes) - 1


def _new_holder(data: bytes) -> Any:
    holder = bpy.data.texts.new(".IViHumans Take")
    holder.use_fake_user = False
    holder["data"] = data
    return holder


def _fill(scene: bpy.types.Scene, index: int, take: Take, holder: Any) -> None:
    """`holder` is a new block, as a copy of the take or of the scene may share the old one."""
    settings = settings_of(scene)
    entry = settings.takes[index]
    old = entry.holder
    entry.holder, entry.digest = holder, hashlib.sha1(holder["data"]).hexdigest()
    settings.active_take = index
    _drop_if_unused(old)
    _decoded.clear()
    _decoded[_key(entry)] = take


def _drop_if_unused(holder: Any) -> None:
    used = (entry.holder for scene in bpy.data.scenes for entry in settings_of(scene).takes)
    if holder and holder not in used:
        bpy.data.texts.remove(holder)
