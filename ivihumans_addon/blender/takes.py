"""The take in the .blend: bytes on a hidden text block, which the scene points to."""

import hashlib

import bpy

from ..core.take import Take
from .properties import settings_of
from .versions import claim

_decoded: dict[str, Take] = {}


def store_take(scene: bpy.types.Scene, take: Take) -> None:
    claim(scene)
    settings = settings_of(scene)
    data = take.to_bytes()
    # A new block each time, as a copy of the scene may share the old one.
    holder = bpy.data.texts.new(".IViHumans Take")
    holder.use_fake_user = False
    holder["data"] = data
    clear_take(scene)
    settings.take = holder
    settings.take_id = hashlib.sha1(data).hexdigest()
    _decoded.clear()
    _decoded[settings.take_id] = take


def clear_take(scene: bpy.types.Scene) -> None:
    settings = settings_of(scene)
    holder, settings.take, settings.take_id = settings.take, None, ""
    if holder and not any(settings_of(other).take == holder for other in bpy.data.scenes):
        bpy.data.texts.remove(holder)


def stored_take(scene: bpy.types.Scene) -> Take | None:
    """The scene's take, decoded once. Raises `AuthoringError` if it is damaged or newer."""
    settings = settings_of(scene)
    if settings.take is None:
        return None
    if settings.take_id not in _decoded:
        take = Take.from_bytes(settings.take.get("data", b""))
        _decoded.clear()
        _decoded[settings.take_id] = take
    return _decoded[settings.take_id]
