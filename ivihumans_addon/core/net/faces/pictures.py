"""Encode and decode the small square picture of a face: (SIDE, SIDE, 3) bytes of sRGB."""

import io
import zlib

import numpy as np
from PIL import Image, JpegImagePlugin

from ...arrays import Array
from ..unpacking import Malformed

SIDE = 128  # pixels
_SHAPE = (SIDE, SIDE, 3)
_TO_YCBCR = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]])


def to_jpeg(picture: Array) -> bytes:
    if picture.shape != _SHAPE or picture.dtype != np.uint8:
        raise Malformed(f"a picture is {SIDE} by {SIDE} by 3 bytes.")
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=80, optimize=True)
    return file.getvalue()


def from_jpeg(data: bytes) -> Array:
    """The size is read from the header, before anything is decoded."""
    try:
        image = JpegImagePlugin.JpegImageFile(io.BytesIO(data))
        if image.size == (SIDE, SIDE):
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError):
        raise Malformed("its picture is no whole JPEG.") from None
    raise Malformed(f"its picture must be {SIDE} by {SIDE} pixels.")


def from_cosines(data: bytes) -> Array:
    """Takes of format 1 hold pictures in this form: deflated cosine transforms of 8 by 8 blocks."""
    inflater, size = zlib.decompressobj(), 3 * SIDE**2
    try:
        inflated = inflater.decompress(data, size + 1)
    except zlib.error:
        raise Malformed("its picture is no zlib stream.") from None
    if len(inflated) != size or not inflater.eof or inflater.unused_data:
        raise Malformed(f"its picture must inflate to just {size:,} bytes.")
    waves = np.arange(8)
    cosines = np.cos(np.outer(waves, waves + 0.5) * np.pi / 8) / np.sqrt([[8], *[[4]] * 7])
    rounded = np.frombuffer(inflated, np.int8).reshape(3, 8, 8, SIDE // 8, SIDE // 8)
    transforms = rounded.transpose(0, 3, 4, 1, 2) * (8 + 2 * np.add.outer(waves, waves))
    planes = (cosines.T @ transforms @ cosines).transpose(1, 3, 2, 4, 0)
    return np.clip(planes.reshape(_SHAPE) @ np.linalg.inv(_TO_YCBCR).T + 128.5, 0, 255).astype(
        np.uint8
    )
