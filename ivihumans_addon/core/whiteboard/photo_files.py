"""Read a photo's orientation from its file, and check that the file is whole."""

import struct
from collections.abc import Iterator

import numpy as np

from ..arrays import Array

_TAG = 0x0112
_JPEG, _SCAN, _END = b"\xff\xd8", 0xFFDA, b"\xff\xd9"


def is_cut_short(file: bytes) -> bool:
    """Whether it is a JPEG that lacks its end, as while it is written. Blender would fill it in."""
    if not file.startswith(_JPEG):
        return False
    try:
        *_, (_, scan, _) = _segments(file)
    except struct.error:
        return True
    return file.find(_END, scan) < 0


def _segments(jpeg: bytes) -> Iterator[tuple[int, int, int]]:
    """Each one's marker, start and end, up to the first scan."""
    at, marker = 2, 0
    while marker != _SCAN:
        while jpeg[at : at + 2] == b"\xff\xff":
            at += 1
        marker, length = struct.unpack_from(">HH", jpeg, at)
        yield marker, at + 4, at + 2 + length
        at += 2 + length


def orientation_of(file: bytes) -> int:
    """From 1 to 8, for a JPEG, PNG, WebP or TIFF. 1 is upright, or unstated."""
    try:
        tiff = _exif_of(file)
        order = "<" if tiff[:2] == b"II" else ">"
        (directory,) = struct.unpack_from(f"{order}I", tiff, 4)
        (count,) = struct.unpack_from(f"{order}H", tiff, directory)
        for entry in range(count):
            tag, _, _, value = struct.unpack_from(f"{order}HHIH", tiff, directory + 2 + 12 * entry)
            if tag == _TAG and 1 <= value <= 8:
                return value
    except struct.error:  # There is no tag, or it is cut short.
        pass
    return 1


def _exif_of(file: bytes) -> bytes:
    if file[:4] in (b"II*\0", b"MM\0*"):
        return file
    if file.startswith(_JPEG):
        for marker, start, end in _segments(file):
            if marker == 0xFFE1 and file.startswith(b"Exif\0\0", start):
                return file[start + 6 : end]
    elif file[:4] == b"\x89PNG":
        at = 8
        while (chunk := struct.unpack_from(">I4s", file, at))[1] != b"eXIf":
            at += 12 + chunk[0]
        return file[at + 8 : at + 8 + chunk[0]]
    elif file[8:12] == b"WEBP":
        at = 12
        while (chunk := struct.unpack_from("<4sI", file, at))[0] != b"EXIF":
            at += 8 + chunk[1] + chunk[1] % 2
        return file[at + 8 : at + 8 + chunk[1]].removeprefix(b"Exif\0\0")
    return b""


def upright(picture: Array, orientation: int) -> Array:
    turned = picture.swapaxes(0, 1) if orientation > 4 else picture
    down, across = ((1, 1), (1, -1), (-1, -1), (-1, 1))[(orientation - 1) % 4]
    return np.ascontiguousarray(turned[::down, ::across])
