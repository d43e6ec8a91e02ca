"""A small square picture of a face: cosine transforms of 8 by 8 blocks, rounded and deflated.

It is much like a JPEG, but a server can check all of it, and hands no outside bytes to a loader.
"""

import zlib

import numpy as np

from ...arrays import Array
from ..unpacking import Malformed

SIDE = 128  # pixels
_BLOCKS = SIDE // 8
_SIZE = 3 * SIDE**2
_EIGHT = np.arange(8)
_COSINES = np.cos(np.outer(_EIGHT, _EIGHT + 0.5) * np.pi / 8) / np.sqrt([[8], *[[4]] * 7])
_STEPS = (8 + 2 * np.add.outer(_EIGHT, _EIGHT))[:, :, None, None]
_TO_LUMA = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]])


def compress(picture: Array) -> bytes:
    """From (SIDE, SIDE, 3) bytes of sRGB, top row first."""
    if picture.shape != (SIDE, SIDE, 3) or picture.dtype != np.uint8:
        raise Malformed(f"a picture is {SIDE} by {SIDE} by 3 bytes.")
    blocks = ((picture - 128.0) @ _TO_LUMA.T).reshape(_BLOCKS, 8, _BLOCKS, 8, 3)
    waves = _COSINES @ blocks.transpose(4, 0, 2, 1, 3) @ _COSINES.T
    steps = np.round(waves.transpose(0, 3, 4, 1, 2) / _STEPS)
    return zlib.compress(np.clip(steps, -128, 127).astype(np.int8).tobytes())


def inflate(data: bytes) -> Array:
    """(3, 8, 8, blocks, blocks) the rounded transforms. No more is ever inflated than fits."""
    inflater = zlib.decompressobj()
    try:
        steps = inflater.decompress(data, _SIZE + 1)
    except zlib.error:
        raise Malformed("its picture is no zlib stream.") from None
    if len(steps) != _SIZE or not inflater.eof or inflater.unused_data:
        raise Malformed(f"its picture must inflate to just {_SIZE:,} bytes.")
    return np.frombuffer(steps, np.int8).reshape(3, 8, 8, _BLOCKS, _BLOCKS)


def pixels_of(steps: Array) -> Array:
    blocks = _COSINES.T @ (steps * _STEPS).transpose(0, 3, 4, 1, 2) @ _COSINES
    planes = blocks.transpose(1, 3, 2, 4, 0).reshape(SIDE, SIDE, 3)
    return np.clip(planes @ np.linalg.inv(_TO_LUMA).T + 128.5, 0, 255).astype(np.uint8)
