"""Make a bake's packed sound strips, and mix them again when the camera has changed.

A sound keeps its score, so that takes neither the take nor the voices.
"""

import math
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import bpy

from ....core.motion.speech.line import Audio
from ....core.sound.mixing import Ears, mix
from ....core.sound.score import Score
from ...base.animation_data import strips_of
from ...base.units import timeline
from ...base.versions import is_newer
from ..keeping.strips import Withdrawn
from ..speech.sounds import write_wav
from .listener import ears_for

_TOP_CHANNEL = 128  # Blender's
_SCORE, _HEARD = "ivihumans_score", "ivihumans_heard"  # on a sound; the second is of its `Ears`


class Sound(NamedTuple):
    label: str
    frame: int
    audio: Audio
    role: str  # by which the next bake knows it
    stamps: dict[str, Any] | None = None  # its custom properties


def mixed(scene: Any, scored: Sequence[tuple[str, str, Score]]) -> Iterator[Sound]:
    """From each one's label, role and score."""
    heard = ears_for(scene, [score for *_, score in scored])
    for (label, role, score), ears in zip(scored, heard, strict=True):
        stamps = {_SCORE: score.to_bytes(), _HEARD: _digest(ears)}
        yield Sound(label, score.frame, mix(score, ears), role, stamps)


def add_sounds(scene: Any, stem: str, sounds: Iterable[Sound]) -> int | None:
    """A packed strip of the bake's for each sound. They come in order of time.

    Returns the frame at which the channels ran out, if they did.
    """
    own = strips_of(scene.sequence_editor) if scene.sequence_editor else ()
    lowest = 1 + max((strip.channel for strip in own), default=0)
    free_from = dict.fromkeys(range(lowest, _TOP_CHANNEL + 1), -math.inf)
    withdrawn, seen = None, Counter[str]()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for number, (label, frame, audio, role, stamps) in enumerate(sounds, 1):
            channel = next((c for c, since in free_from.items() if since <= frame), None)
            if channel is None:
                return frame
            free_from[channel] = frame + audio.seconds * timeline(scene).fps + 2
            write_wav(path := Path(folder, f"{stem} {number:03}.wav"), audio)
            strips = strips_of(scene.sequence_editor_create())
            withdrawn = withdrawn or Withdrawn(scene)
            strip = strips.new_sound(label, str(path), channel, frame)
            strip.sound.pack()
            strip.sound.filepath = f"//sounds/{path.name}"  # where Unpack would write it
            strip.sound.id_properties_ensure().update(stamps or {})
            seen[role] += 1
            withdrawn.hand_over(strip, f"{role} {seen[role]}")
    return None


def mix_again(scene: Any) -> None:
    """Those that were mixed for another camera. One that the artist has unpacked is theirs."""
    editor = scene.sequence_editor
    if not editor or scene.library or is_newer(scene):
        return
    strips = editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all
    scores = {}
    for sound in {strip.sound for strip in strips if strip.type == "SOUND" and strip.sound}:
        if sound.packed_file and not sound.library:
            with suppress(KeyError, TypeError, ValueError, EOFError, BadZipFile):
                scores[sound] = Score.from_bytes(sound[_SCORE])
    for sound, ears in zip(scores, ears_for(scene, list(scores.values())), strict=True):
        if sound.get(_HEARD) != _digest(ears):
            _repack(sound, mix(scores[sound], ears))
            sound[_HEARD] = _digest(ears)


def _repack(sound: Any, audio: Audio) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_wav(path := Path(folder, "mix.wav"), audio)
        stated = sound.filepath
        sound.unpack(method="REMOVE")
        sound.filepath = str(path)
        sound.pack()
        sound.filepath = stated


def _digest(ears: Ears | None) -> int:
    return zlib.crc32(ears.poses.tobytes() + f"{ears.reach:.3f}".encode()) >> 1 if ears else 0


def _before_saving(*_: Any) -> None:
    """A movie is rendered from a saved copy, too."""
    for scene in list(bpy.data.scenes):
        mix_again(scene)


def _before_playing(*_: Any) -> None:
    mix_again(bpy.context.scene)


HANDLERS = {"save_pre": _before_saving, "animation_playback_pre": _before_playing}
