"""A face as a live performer: from a camera or a video, a recording of speech, or an expression."""

import wave
from collections.abc import Callable, Iterator
from pathlib import Path
from time import monotonic

import numpy as np

from ...core.motion.speech.line import Audio, heard_line
from ...core.motion.speech.lips import lip_weights
from ...core.net.client import Client
from ...core.net.faces.codecs import Expression, encode_expression, encode_lips
from ...core.problems import AuthoringError
from ...core.world.clock import STEP
from ..footage import Footage
from .face_coders import Coder
from .pacing import Pacer

LONGEST_SPEECH = 600  # seconds

# Seconds from the start or None for at once, and what makes the message, if it is still wanted.
Frames = Iterator[tuple[float | None, Callable[[], bytes | None]]]


def drive_face(
    client: Client, agent: str | None, frames: Frames, say: Callable[[str], object]
) -> None:
    with Pacer(client, agent, "guided", ["face"], say) as pacer:
        for time, message in frames:
            if pacer.is_due(pacer.now() if time is None else time) and (data := message()):
                pacer.send(client.send_face, data)
        pacer.now()  # The last message would be dropped with the hold.


def expression_frames(name: str, seconds: float) -> Frames:
    data = encode_expression(Expression(name))
    return iter([(0.0, lambda: data), (seconds, lambda: None)])


def speech_frames(path: Path) -> Frames:
    line = heard_line("", _read_wav(path))
    times = np.arange(0, line.seconds + 2 * STEP, STEP)
    weights = lip_weights(line, times)
    rows = (dict(zip(weights, row, strict=True)) for row in zip(*weights.values(), strict=True))
    return (
        (time, lambda row=row: encode_lips(row))
        for time, row in zip(times.tolist(), rows, strict=True)
    )


def _read_wav(path: Path) -> Audio:
    try:
        with wave.open(str(path)) as file:
            channels, width, rate, count, *_ = file.getparams()
            if width == 2 and rate >= 8000 and 0 < count <= LONGEST_SPEECH * rate:
                samples = np.frombuffer(file.readframes(count), "<i2").reshape(-1, channels)
                if len(samples):
                    return Audio(samples / np.float32(2**15), rate)
    except (wave.Error, EOFError, ValueError):
        pass
    raise AuthoringError(
        f"'{path}' must be a 16-bit WAV file, of 8 kHz or more and at most {LONGEST_SPEECH} s."
    )


def footage_frames(footage: Footage, coder: Coder, loop: bool) -> Frames:
    count = found = due = 0

    def message() -> bytes | None:
        nonlocal found
        picture = footage.picture()
        time = monotonic() if footage.is_camera else count * footage.interval
        data = None if picture is None else coder(picture, time)
        found += data is not None
        return data

    while True:
        if footage.is_camera:
            yield None, message
        elif (step := int(count * footage.interval / STEP + 0.01)) >= due:
            yield step * STEP, message  # A host keeps one a step.
            due = step + 1
        count += 1
        if footage.advance():
            continue
        if footage.is_camera:
            raise AuthoringError(f"{footage.name} went away. Plug it in, and run this again.")
        if not found:
            raise AuthoringError(f"{footage.name} shows no face. It must face the camera.")
        if not (loop and footage.rewind()):
            return
