"""The camera over a whiteboard. Its newest picture is kept in one file, which Blender watches."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..core.problems import AuthoringError

_PATIENCE = 2.0  # seconds for which a camera may give nothing
_QUALITY = 92


def drive_board(
    source: int | Path,
    output: Path,
    size: tuple[int, int],
    rate: float,
    say: Callable[[str], object],
) -> None:
    """Write at most `rate` pictures a second from a camera's number, or from a video in real time.

    `size` is asked of a camera. It ends with the video, or raises when the camera goes away.
    """
    try:
        import cv2  # pyright: ignore[reportMissingImports]
    except ImportError as error:
        raise AuthoringError(
            "Reading a camera needs OpenCV. Install ivihumans with its extra: ivihumans[camera]."
        ) from error
    if output.suffix.lower() not in (".jpg", ".jpeg", ".png") or output.is_dir():
        raise AuthoringError(f"'{output}' cannot be the output: name a .jpg or a .png file.")
    is_camera = isinstance(source, int)
    name = f"Camera {source}" if is_camera else f"The video '{source}'"
    capture = cv2.VideoCapture(source if is_camera else str(source.absolute()))
    try:
        if is_camera:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        if not capture.grab():
            mend = "Plug it in, and close what else uses it" if is_camera else "Try an MP4 file"
            raise AuthoringError(f"{name} gives no picture. {mend}.")
        output.parent.mkdir(parents=True, exist_ok=True)
        say(f"{name} is going to {output}. Press Ctrl+C to stop.")
        interval = 0.0 if is_camera else 1 / (capture.get(cv2.CAP_PROP_FPS) or rate)
        expected = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        options = [cv2.IMWRITE_JPEG_QUALITY, _QUALITY] if output.suffix.lower() != ".png" else []

        def write(picture: Any) -> None:
            # Whole or not at all, as Blender may read it at any moment.
            partial = output.with_name(f".{output.name}.part")
            partial.write_bytes(cv2.imencode(output.suffix, picture, options)[1].tobytes())
            try:
                partial.replace(output)
            except PermissionError:  # Windows, while Blender has it open. The next one will do.
                partial.unlink()

        count = _relay(capture, write, interval, rate, _PATIENCE * is_camera)
    finally:
        capture.release()
    # A video's count of frames may be an estimate.
    if is_camera or count < 0.9 * expected - 2:
        raise AuthoringError(
            f"{name} went away after {count:,} pictures. Blender keeps the last good walls, and "
            "follows again when this command is run again."
        )
    say(f"{name} has ended, after {count:,} pictures.")


def _relay(
    capture: Any, write: Callable[[Any], None], interval: float, rate: float, patience: float
) -> int:
    """From the frame that is grabbed already. Returns how many there were."""
    start = due = time.monotonic()
    count, unwritten = 0, None
    while True:
        time.sleep(max(start + count * interval - time.monotonic(), 0))
        decoded, picture = capture.retrieve()
        count, now = count + 1, time.monotonic()
        unwritten = picture if decoded else unwritten
        if unwritten is not None and now >= due:
            write(unwritten)
            due, unwritten = max(due + 1 / rate, now), None
        while not capture.grab():
            if time.monotonic() - now >= patience:
                if unwritten is not None:
                    write(unwritten)
                return count
            time.sleep(0.1)
