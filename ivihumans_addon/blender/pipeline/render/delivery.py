"""Put a finished movie and its subtitles in place, over nothing but what we wrote before.

Our MP4s end in a box that players skip. It holds a digest of the SRT that was written beside it.
"""

import hashlib
import struct
from pathlib import Path

from ....core.files import kept_name, numbered

_SIGNATURE = b"freeIViHumans"
_MARK = struct.Struct(f">I{len(_SIGNATURE)}s20s")


def is_foreign(movie: Path) -> bool:
    """Whether something else has written a file there."""
    return movie.exists() and _subtitles_digest(movie) is None


def deliver(movie: Path, subtitles: Path, output: Path) -> list[str]:
    """Move them to `output` and beside it. There may be no subtitles. Returns notes."""
    notes, digest = [], _digest(subtitles)
    ours = {digest, _subtitles_digest(output)}
    with movie.open("ab") as file:
        file.write(_MARK.pack(_MARK.size, _SIGNATURE, digest))
    if is_foreign(output):
        output.rename(kept := kept_name(output))
        notes.append(f"Something else wrote '{output.name}'. It is kept as '{kept.name}'.")
    movie.replace(output)
    usual = output.with_suffix(".srt")
    place = next(path for path in numbered(usual) if not path.exists() or _digest(path) in ours)
    if subtitles.exists():
        subtitles.replace(place)
        if place != usual:
            notes.append(f"'{usual.name}' is yours, so the subtitles are in '{place.name}'.")
    else:
        place.unlink(missing_ok=True)
    return notes


def _digest(path: Path) -> bytes:
    return hashlib.sha1(path.read_bytes()).digest() if path.is_file() else bytes(20)


def _subtitles_digest(movie: Path) -> bytes | None:
    try:
        with movie.open("rb") as file:
            file.seek(-_MARK.size, 2)
            _, signature, digest = _MARK.unpack(file.read())
    except OSError:
        return None
    return digest if signature == _SIGNATURE else None
