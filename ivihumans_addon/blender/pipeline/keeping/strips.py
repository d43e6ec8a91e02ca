"""Keep sound strips that the artist has mixed, trimmed or moved, and give them the new sound."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...base.animation_data import curves_in, strips_of
from ...base.datablocks.aside import ASIDE, WAITING
from ...base.datablocks.states import as_made, differences, drivers_of, record, state_of, stem
from ...base.stamps import BAKED, ROLE

_FRAME = "ivihumans_frame"  # on a sound: where the bake put its strip
_MUTED = "ivihumans_muted"  # on a strip: the bake muted it, and not the artist
_SOUND_STRIP: Any = getattr(bpy.types, "SoundStrip", None)
_IS_RENAMED = _SOUND_STRIP and "content_start" in _SOUND_STRIP.bl_rna.properties  # as in 5.2
_START = "content_start" if _IS_RENAMED else "frame_start"
_TRIM = "content_trim_start" if _IS_RENAMED else "animation_offset_start"
# These follow from the frame rate. A trim shows in other properties too.
_DERIVED = {"frame_final_duration", "frame_final_end", "duration", "right_handle"}


def _baked_strips(holder: Any) -> Iterator[tuple[Any, Any]]:
    """Each with the editor or the meta strip that holds it."""
    for strip in list(strips_of(holder)) if holder else ():
        if strip.type == "META":
            yield from _baked_strips(strip)
        elif strip.type == "SOUND" and strip.sound and BAKED in strip.sound:
            yield strip, holder


def _animated_paths(scene: Any) -> list[str]:
    data = scene.animation_data
    users = [data, *(each for track in data.nla_tracks for each in track.strips)] if data else []
    curves = [curve for user in users if user.action for curve in curves_in(user.action)]
    return [curve.data_path for curve in (*curves, *drivers_of(scene, "").values())]


def withdraw_strips(scene: Any) -> None:
    """Remove the bake's strips. Those that the artist has worked on are muted instead."""
    animated, unused = tuple(_animated_paths(scene)), set()
    for strip, holder in list(_baked_strips(scene.sequence_editor)):
        sound, path = strip.sound, strip.path_from_id()
        is_plain = holder == scene.sequence_editor and sound.users == 1 and not sound.use_mono
        is_plain &= not differences(state_of(strip), as_made(sound)) - _DERIVED
        if is_plain and not any(each.startswith(path) for each in animated):
            unused.add(sound)
            strips_of(holder).remove(strip)
        else:
            sound.name, sound[ASIDE] = strip.name, WAITING  # so that a note names the strip
            if not strip.mute:
                strip.mute = strip[_MUTED] = True
    bpy.data.batch_remove(list(unused))


class Withdrawn:
    """The strips that were muted, each waiting for the new one in its role."""

    def __init__(self, scene: Any) -> None:
        self._editor = scene.sequence_editor
        self._pieces: dict[Any, list[Any]] = {}  # by sound, as a strip may have been cut
        for strip, _ in _baked_strips(self._editor):
            if ASIDE in strip.sound:
                self._pieces.setdefault(strip.sound, []).append(strip)

    def _is_for(self, sound: Any, new: Any) -> bool:
        if ROLE in sound:
            return sound[ROLE] == new.sound[ROLE]
        # From before roles were recorded, when it cannot be told who moved a strip.
        place = stem(new.name), getattr(new, _START)
        return any((stem(s.name), getattr(s, _START)) == place for s in self._pieces[sound])

    def hand_over(self, new: Any, role: str) -> None:
        """Record a new strip. If one waits for it, that one takes its sound and replaces it."""
        sound, frame = new.sound, getattr(new, _START)
        sound[BAKED], sound[ROLE], sound[_FRAME] = True, role, frame
        record(sound, state := state_of(new))
        if not (old := next((each for each in self._pieces if self._is_for(each, new)), None)):
            return
        pieces = self._pieces.pop(old)
        base = as_made(old) or state | {"channel": pieces[0].channel}
        record(sound, state | {path: base.get(path) for path in ("name", "channel")})
        strips_of(self._editor).remove(new)
        sound.use_mono = old.use_mono
        for strip in pieces:
            strip.sound = sound
            setattr(strip, _TRIM, getattr(strip, _TRIM))  # which has it measure the sound again
            if shift := frame - old.get(_FRAME, frame):
                setattr(strip, _START, getattr(strip, _START) + shift)
            if strip.pop(_MUTED, None):
                strip.mute = False
        if old.users:
            del old[ASIDE]
        else:
            bpy.data.sounds.remove(old)
