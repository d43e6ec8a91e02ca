"""Pictures from a camera, a video or a file, through OpenCV, which is an extra."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.problems import AuthoringError

_PATIENCE = 2.0  # seconds for which a camera may give nothing
_SETTLING = 15  # frames that a camera takes to find its exposure
_USUAL_RATE = 25.0


def opencv() -> Any:
    if not find_spec("cv2"):
        raise AuthoringError(
            "Reading a camera or a video needs OpenCV. "
            "Install ivihumans with its extra: ivihumans[camera]."
        )
    return import_module("cv2")


def read_picture(path: Path) -> Array:
    cv2, data = opencv(), np.fromfile(path, np.uint8)
    if not len(data) or (picture := cv2.imdecode(data, cv2.IMREAD_COLOR)) is None:
        raise AuthoringError(f"'{path}' is no picture. Use a JPEG or a PNG file.")
    return picture[..., ::-1]


class Footage:
    """A camera by its number, or a video file. It starts at its first frame."""

    def __init__(self, source: int | Path, size: tuple[int, int] | None = None) -> None:
        """`size` is asked of a camera."""
        cv2 = self._cv2 = opencv()
        self.is_camera = isinstance(source, int)
        self.name = f"Camera {source}" if self.is_camera else f"The video '{source}'"
        self._source = source if isinstance(source, int) else str(source.absolute())
        self._capture = cv2.VideoCapture(self._source)
        if self.is_camera and size:
            self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        if not self._capture.grab():
            mend = "Plug it in, and close what else uses it" if self.is_camera else "Try an MP4"
            raise AuthoringError(f"{self.name} gives no picture. {mend}.")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.interval: float = 1 / (rate if rate > 0 else _USUAL_RATE)  # seconds
        self.length: float = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)  # may be an estimate

    def picture(self) -> Array | None:
        """The current frame, as RGB."""
        decoded, picture = self._capture.retrieve()
        return self._cv2.cvtColor(picture, self._cv2.COLOR_BGR2RGB) if decoded else None

    def settled_picture(self) -> Array:
        for _ in range(_SETTLING):
            self._capture.grab()
        if (picture := self.picture()) is None:
            raise AuthoringError(f"{self.name} gives no picture. Plug it in again.")
        return picture

    def advance(self) -> bool:
        """False at a video's end, or when a camera has gone away."""
        deadline = monotonic() + _PATIENCE
        while not self._capture.grab():
            if not self.is_camera or monotonic() > deadline:
                return False
            sleep(0.1)
        return True

    def rewind(self) -> bool:
        return self._capture.open(self._source) and self.advance()

    def close(self) -> None:
        self._capture.release()
