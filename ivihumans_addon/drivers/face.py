"""A face as a live performer: from a camera or a video, a recording of speech, or an expression."""

import wave
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.body.speech.line import Audio, heard_line
from ..core.body.speech.lips import lip_weights
from ..core.net.client import Client
from ..core.net.faces.codecs import (
    Expression,
    encode_expression,
    encode_lips,
    encode_parameters,
    encode_picture,
)
from ..core.net.faces.cropping import Background, Square
from ..core.net.faces.pictures import SIDE
from ..core.net.faces.tracking import Tracker, square_of
from ..core.problems import AuthoringError
from ..core.world.clock import STEP
from .pacing import Pacer

LONGEST_SPEECH = 600  # seconds
_FOLLOWING = 0.2  # of the way to the head's size, that the crop's goes in a frame
_PATIENCE = 2.0  # seconds for which a camera may give nothing
_SETTLING = 15  # frames that a camera takes to find its exposure
_USUAL_RATE = 25.0

# Seconds from the start or None for at once, and what makes the message, if it is still wanted.
Frames = Iterator[tuple[float | None, Callable[[], bytes | None]]]
Coder = Callable[[Array, float], bytes | None]  # from an RGB picture and its time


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


def _opencv() -> Any:
    if not find_spec("cv2"):
        raise AuthoringError(
            "Reading a camera or a video needs OpenCV. "
            "Install ivihumans with its extra: ivihumans[camera]."
        )
    return import_module("cv2")


def can_track() -> bool:
    return find_spec("mediapipe") is not None


def landmarker() -> Callable[[Array], Array | None]:
    """What finds (478, 3) landmarks in an RGB picture."""
    solutions: Any = can_track() and getattr(import_module("mediapipe"), "solutions", None)
    if not solutions:
        raise AuthoringError(
            "Tracking a face needs MediaPipe 0.10.21, on Python 3.11. Install ivihumans with its "
            "extra, ivihumans[face], or use --kind video with --background."
        )
    mesh = solutions.face_mesh.FaceMesh(refine_landmarks=True)

    def find(picture: Array) -> Array | None:
        faces, (rows, columns, _) = mesh.process(picture).multi_face_landmarks, picture.shape
        points = [(each.x, each.y, each.z) for each in faces[0].landmark] if faces else None
        return np.array(points) * (columns, rows, columns) if points else None

    return find


def parameter_coder() -> Coder:
    find, tracker = landmarker(), Tracker()

    def code(picture: Array, time: float) -> bytes | None:
        landmarks = find(picture)
        return None if landmarks is None else encode_parameters(tracker.parameters(landmarks, time))

    return code


def read_picture(path: Path) -> Array:
    cv2, data = _opencv(), np.fromfile(path, np.uint8)
    if not len(data) or (picture := cv2.imdecode(data, cv2.IMREAD_COLOR)) is None:
        raise AuthoringError(f"'{path}' is no picture. Use a JPEG or a PNG file.")
    return picture[..., ::-1]


def picture_coder(empty: Array | None) -> Coder:
    """Against a picture of the `empty` background, or else by landmarks."""
    background = None if empty is None else Background(empty)
    find, side = landmarker() if empty is None else None, 0.0

    def code(picture: Array, _time: float) -> bytes | None:
        nonlocal side
        if empty is not None and picture.shape != empty.shape:
            sizes = (f"{each.shape[1]}x{each.shape[0]}" for each in (empty, picture))
            raise AuthoringError("The background is {}, but the video is {}.".format(*sizes))
        square = background and background.head_in(picture)
        if find and (landmarks := find(picture)) is not None:
            square = square_of(landmarks)
        if not square:
            return None
        # The size is slow to follow, since a jaw that drops or a turn only seems to change it.
        side += (square.side - side) * (_FOLLOWING if side else 1)
        return encode_picture(cropped(picture, square._replace(side=side)))

    return code


def cropped(picture: Array, square: Square) -> Array:
    cv2 = _opencv()
    size = max(round(square.side), 2)
    turn = cv2.getRotationMatrix2D((square.x, square.y), np.degrees(square.roll), 1)
    turn[:, 2] += size / 2 - np.array(square[:2])
    upright = cv2.warpAffine(picture, turn, (size, size), borderMode=cv2.BORDER_REPLICATE)
    method = cv2.INTER_AREA if size > SIDE else cv2.INTER_CUBIC
    return cv2.resize(upright, (SIDE, SIDE), interpolation=method)


class Footage:
    """A camera by its number, or a video file."""

    def __init__(self, source: int | Path) -> None:
        self._cv2, self.is_camera = _opencv(), isinstance(source, int)
        self._name = f"Camera {source}" if self.is_camera else f"The video '{source}'"
        self._source = source if isinstance(source, int) else str(source.absolute())
        self._capture = self._cv2.VideoCapture(self._source)
        if not self._capture.grab():
            mend = "Plug it in, and close what else uses it" if self.is_camera else "Try an MP4"
            raise AuthoringError(f"{self._name} gives no picture. {mend}.")

    def picture(self) -> Array | None:
        decoded, picture = self._capture.retrieve()
        return self._cv2.cvtColor(picture, self._cv2.COLOR_BGR2RGB) if decoded else None

    def settled_picture(self) -> Array:
        for _ in range(_SETTLING):
            self._capture.grab()
        if (picture := self.picture()) is None:
            raise AuthoringError(f"{self._name} gives no picture. Plug it in again.")
        return picture

    def frames(self, coder: Coder, loop: bool = False) -> Frames:
        rate = self._capture.get(self._cv2.CAP_PROP_FPS)
        interval, count, found, due = 1 / (rate if rate > 0 else _USUAL_RATE), 0, 0, 0

        def message() -> bytes | None:
            nonlocal found
            picture, time = self.picture(), monotonic() if self.is_camera else count * interval
            data = None if picture is None else coder(picture, time)
            found += data is not None
            return data

        while True:
            if self.is_camera:
                yield None, message
            elif (step := int(count * interval / STEP + 0.01)) >= due:  # A host keeps one a step.
                yield step * STEP, message
                due = step + 1
            count += 1
            if not self._grab():
                if not found:
                    raise AuthoringError(f"{self._name} shows no face. It must face the camera.")
                if not (loop and self._capture.open(self._source) and self._grab()):
                    return

    def _grab(self) -> bool:
        deadline = monotonic() + _PATIENCE
        while not (grabbed := self._capture.grab()) and self.is_camera:
            if monotonic() > deadline:
                raise AuthoringError(f"{self._name} went away. Plug it in, and run this again.")
        return grabbed
