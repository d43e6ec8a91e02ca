"""The camera over a whiteboard. Its newest picture is kept in one file, which Blender watches."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from ...core.arrays import Array
from ...core.files import make_writable, replacing
from ...core.problems import AuthoringError
from ..footage import Footage, opencv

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
    if output.suffix.lower() not in (".jpg", ".jpeg", ".png") or output.is_dir():
        raise AuthoringError(f"'{output}' cannot be the output: name a .jpg or a .png file.")
    with closing(Footage(source, size)) as footage:
        make_writable(output.parent)
        say(f"{footage.name} is going to {output}. Press Ctrl+C to stop.")
        count = _relay(footage, partial(_write, output), rate)
    if footage.is_camera or count < 0.9 * footage.length - 2:
        raise AuthoringError(
            f"{footage.name} went away after {count:,} pictures. Blender keeps the last good "
            "walls, and follows again when this command is run again."
        )
    say(f"{footage.name} has ended, after {count:,} pictures.")


def _write(output: Path, picture: Array) -> None:
    """Whole or not at all, as Blender may read it at any moment."""
    cv2 = opencv()
    options = [cv2.IMWRITE_JPEG_QUALITY, _QUALITY] if output.suffix.lower() != ".png" else []
    _, data = cv2.imencode(output.suffix, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), options)
    try:
        with replacing(output) as unfinished:
            unfinished.write_bytes(data.tobytes())
    except AuthoringError as error:
        # Windows refuses while Blender has it open. The next one will do.
        if not isinstance(error.__cause__, PermissionError):
            raise


def _relay(footage: Footage, write: Callable[[Array], None], rate: float) -> int:
    """Returns how many frames there were."""
    interval = 0.0 if footage.is_camera else footage.interval
    start = due = time.monotonic()
    count, unwritten = 0, None
    while True:
        time.sleep(max(start + count * interval - time.monotonic(), 0))
        picture, count, now = footage.picture(), count + 1, time.monotonic()
        unwritten = unwritten if picture is None else picture
        if unwritten is not None and now >= due:
            write(unwritten)
            due, unwritten = max(due + 1 / rate, now), None
        if not footage.advance():
            if unwritten is not None:
                write(unwritten)
            return count
