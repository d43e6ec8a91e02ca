"""Convert between Blender's sounds and plain samples."""

import os
import sys
import tempfile
import wave
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.motion.speech.line import Audio
from ....core.problems import AuthoringError
from ...base.lifetimes import OPEN_FILE
from ...base.relative_paths import file_at, recording_at

LONGEST_RECORDING = 180  # seconds

Recording = bpy.types.Sound | str | os.PathLike[str]  # a sound, its name, or a file


def reference_to(recording: Recording | None) -> str:
    """As text, which a take can hold. It is empty for none."""
    if isinstance(recording, bpy.types.Sound):
        return recording.name
    if not isinstance(recording, str | os.PathLike | None):
        raise AuthoringError(f"A recording is a sound or the path of one, not {recording!r}.")
    return os.fspath(recording or "")


def read_recording(reference: str) -> Audio:
    """The same object each time, until the file changes."""
    sound = bpy.data.sounds.get(reference)
    if sound and sound.packed_file:
        return _decoded(sound.packed_file.data, sound.name, None)
    stated = sound.filepath if sound else reference
    path = file_at(stated, sound) if sound else recording_at(stated)
    if not os.path.isfile(path):  # noqa: PTH113, since Path's raises for a name that is too long
        raise AuthoringError(f"There is no recording '{stated}'. Choose the file again.")
    return _decoded(path, path.name, (path.stat().st_mtime_ns, path.stat().st_size))


def load_sound(recording: Recording) -> bpy.types.Sound:
    """As a sound in the file. One that cannot be played is refused."""
    reference = reference_to(recording)
    read_recording(reference)
    return bpy.data.sounds.get(reference) or bpy.data.sounds.load(
        str(recording_at(reference)), check_existing=True
    )


def has_aud() -> bool:
    """Some builds, such as Debian's, lack the module that reads and plays sounds."""
    return "aud" in sys.modules or find_spec("aud") is not None


@OPEN_FILE.own
@lru_cache(maxsize=64)
def _decoded(contents: bytes | Path, name: str, version: object) -> Audio:
    with _as_file(contents) as path:
        audio = _read_any(path, name) if has_aud() else _read_wav(path, name)
    if not 0.05 <= audio.seconds <= LONGEST_RECORDING:
        fault = "is empty" if audio.seconds < 1 else f"is over {LONGEST_RECORDING} s long"
        raise AuthoringError(f"The recording '{name}' {fault}. Give each line its own.")
    return audio


def _read_any(path: Path, name: str) -> Audio:
    import aud

    unreadable: Any = aud.error
    try:
        sound: Any = aud.Sound.file(str(path))
        rate = round(sound.specs[0])
        if sound.specs[1] > 2:
            sound = sound.rechannel(2)
        samples = sound.limit(0, LONGEST_RECORDING + 1).data()
    except unreadable as error:
        raise AuthoringError(
            f"'{name}' is no sound that Blender can read. Use WAV, FLAC, Ogg or MP3."
        ) from error
    return Audio(np.nan_to_num(samples, posinf=1, neginf=-1), rate)


def _read_wav(path: Path, name: str) -> Audio:
    with suppress(wave.Error, EOFError, ValueError, OSError), wave.open(str(path)) as file:
        channels, width, rate, *_ = file.getparams()
        if width == 2 and rate:
            samples = np.frombuffer(file.readframes(rate * (LONGEST_RECORDING + 1)), "<i2")
            return Audio(samples.reshape(-1, channels) / np.float32(2**15), rate)
    raise AuthoringError(f"'{name}' is no sound that this Blender can read. Use a 16-bit WAV.")


@contextmanager
def _as_file(contents: bytes | Path) -> Iterator[Path]:
    if isinstance(contents, Path):
        yield contents
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder, "sound")).write_bytes(contents)
        yield path


def write_wav(path: Path, audio: Audio) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((audio.samples.shape[1], 2, audio.rate, 0, "NONE", ""))
        file.writeframes((np.clip(audio.samples, -1, 1) * (2**15 - 1)).astype("<i2").tobytes())


def play(audio: Audio) -> None:
    import aud

    device: Any = aud.Device()
    device.play(aud.Sound.buffer(np.ascontiguousarray(audio.samples, np.float32), audio.rate))
