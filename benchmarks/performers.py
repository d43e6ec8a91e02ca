"""Posture and face messages: traffic, coding and decoding time, and error. And dead reckoning.

There are three inputs. A whole posture is the captured idle. Head and hands are taken from that
capture. Guidance is a state of walking, which a sender of postures first makes into one. An error
is the mean distance of the body's joints from the capture's, or from those of the guided walk.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import process_time
from typing import Any

import numpy as np
from captures import (
    RATE,
    empty_wall,
    frames,
    idle,
    pictures_in,
    position_error,
    received,
    sent,
    walking,
)
from ivihumans.ivihumans_addon.core.motion.live.inference import effectors_of, inferred
from ivihumans.ivihumans_addon.core.motion.pose import Poses
from ivihumans.ivihumans_addon.core.net.faces import codecs as faces
from ivihumans.ivihumans_addon.core.net.postures import codecs
from ivihumans.ivihumans_addon.core.net.postures.codecs import Codec, State
from ivihumans.ivihumans_addon.core.net.postures.reckoning import Sender
from ivihumans.ivihumans_addon.drivers.performers import face_coders
from ivihumans.ivihumans_addon.drivers.performers.face import speech_frames
from outside_data import DATA

from .figure import Figure

PAPER_RATE = 10  # frames a second
SECONDS = 12


def _timed(work: Callable[..., Any], items: Sequence[Any]) -> tuple[list[Any], float]:
    """The results, and the milliseconds of CPU for each."""
    start = process_time()
    results = [work(*item) for item in items]
    return results, 1e3 * (process_time() - start) / len(items)


def _coder(codec: Codec, given: str) -> Callable[[float, Any], bytes | None]:
    sender = Sender(codec, 0)
    if given == "whole posture":
        return sender.message
    if given == "head and hands":
        if codec == Codec.EFFECTORS:
            return lambda _, effectors: codecs.encode_effectors(effectors)
        return lambda time, effectors: sender.message(time, inferred(effectors))
    if codec == Codec.STATE:  # The guidance changes once a second.
        return lambda time, state: None if time % 1 else codecs.encode_state(state)
    return lambda time, state: sender.message(time, state.pose())


def _postures() -> Iterator[Figure]:
    times = [frame / PAPER_RATE for frame in range(SECONDS * PAPER_RATE)]
    captured, states, state = [idle(DATA).at(time) for time in times], [], State(speed=1.3)
    for time in times:
        state = state if time % 1 else state._replace(yaw=0.3 * np.sin(time))
        states.append(state)
        state = state.after(1 / PAPER_RATE)
    inputs = {
        "whole posture": (captured, captured),
        "head and hands": (list(map(effectors_of, captured)), captured),
        "guidance": (states, [state.pose() for state in states]),
    }
    State().pose()  # The motor makes each stride once, which is not a frame's work.
    for given, (items, true) in inputs.items():
        for codec in Codec:
            messages, coding = _timed(_coder(codec, given), list(zip(times, items, strict=True)))
            (shown,), decoding = _timed(partial(received, rate=PAPER_RATE), [(messages,)])
            name = f"Posture, {given} as {codec.name.lower()}"
            size = sum(map(len, filter(None, messages)))
            yield Figure(f"{name}: traffic at {PAPER_RATE} fps", size / SECONDS, "B/s")
            yield Figure(f"{name}: coding", coding, "ms a frame")
            yield Figure(f"{name}: decoding", decoding / len(times), "ms a frame")
            yield Figure(
                f"{name}: error", 1e3 * position_error(shown, Poses.joined(true)).mean(), "mm"
            )


def _reckoning() -> Iterator[Figure]:
    motions = {"idle.bvh": idle(DATA).poses, "a winding walk": walking()}
    motions["a winding run"] = walking(speed=3.0)
    for name, poses in motions.items():
        every = len(sent(Sender(tolerance=0), frames(poses)[0])[0]) * len(poses.shift)
        messages = sent(Sender(), poses)
        saved = 100 * (1 - sum(map(len, filter(None, messages))) / every)
        errors = 100 * position_error(received(messages), poses)
        name = f"Dead reckoning, {name}, two-byte angles at {RATE} fps"
        held = "run" not in name
        targets = [("at least 60%", saved >= 60), ("under 2 cm", bool(errors.mean() < 2))]
        yield Figure(f"{name}: bytes saved", saved, "%", *(targets[0] if held else ()))
        yield Figure(f"{name}: mean error", errors.mean(), "cm", *(targets[1] if held else ()))


def _shown(data: bytes) -> object:
    face = faces.decode_face(data)
    return face.pixels if isinstance(face, faces.Picture) else face.weights


def _face(name: str, messages: list[bytes | None], coding: float, rate: float) -> Iterator[Figure]:
    found = [(data,) for data in messages if data]
    size = np.mean([len(data) for (data,) in found])
    yield Figure(f"Face, {name}: traffic at {rate:g} a second", float(size * rate), "B/s")
    yield Figure(f"Face, {name}: coding", coding, "ms a message")
    yield Figure(f"Face, {name}: decoding", _timed(_shown, found)[1], "ms a message")


def _faces() -> Iterator[Figure]:
    pictures = pictures_in(DATA / "faces" / "head-pose-face-detection-female.gif")
    stamped = [(picture, frame / 12) for frame, picture in enumerate(pictures)]
    coders = {
        "video, cropped from the background": face_coders.picture_coder(empty_wall(pictures[0]))
    }
    if face_coders.can_track():
        coders["tracked parameters"] = face_coders.parameter_coder()
    for name, coder in coders.items():
        coder(*stamped[0])
        yield from _face(name, *_timed(coder, stamped), PAPER_RATE)
    (lips,), coding = _timed(
        lambda path: [message() for _, message in speech_frames(path)],
        [(DATA / "speech" / "arctic_a0009.wav",)],
    )
    yield from _face("lips from speech", lips, coding / len(lips), PAPER_RATE)
    smileys = [(faces.Expression(name),) for name in faces.EXPRESSION_NAMES] * 50
    yield from _face("expressions", *_timed(faces.encode_expression, smileys), 1)


def run() -> Iterator[Figure]:
    if DATA.is_dir():
        yield from _postures()
        yield from _reckoning()
        yield from _faces()


if __name__ == "__main__":  # Tracking needs Python 3.11, where the other benchmarks cannot run.
    for figure in _faces():
        print(f"{figure.name}: {figure.value:.3g} {figure.unit}")
