"""Looking up an Image Texture node, in a small copy of its picture."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ...base.lifetimes import OPEN_FILE

_SIDE = 256  # pixels that are kept
_MOST = 200  # pictures
_NO_ALPHA = (8, 24, 96)  # bits for a pixel
_MISSING = np.array([[1.0, 0.0, 1.0, 1.0]])  # as a render shows it

_small: dict[tuple[Any, ...], Array] = OPEN_FILE.own({})


def picture_at(node: Any, places: Callable[[], Array], only_alpha: bool) -> Array:
    """(n, 4) or (1, 4) linear colours. `places` gives (n, 2), and is called only if they matter."""
    image = node.image
    if image is None or not all(image.size):
        return _MISSING
    clips = node.extension == "CLIP"
    if only_alpha and not clips and (image.alpha_mode == "NONE" or image.depth in _NO_ALPHA):
        return _MISSING
    pixels = _pixels(image)
    if only_alpha and not clips and pixels[..., 3].min() == 1:
        return _MISSING
    at = np.nan_to_num(places()).clip(-1e6, 1e6)
    inside = ((at >= 0) & (at <= 1)).all(axis=1, keepdims=True)
    if node.extension == "REPEAT":
        at = at % 1
    elif node.extension == "MIRROR":
        at = 1 - np.abs(at % 2 - 1)
    size = np.array(pixels.shape[1::-1])
    columns, rows = (at * size).clip(0, size - 1).astype(np.int64).T
    return pixels[rows, columns] * (inside if clips else 1)


def _pixels(image: Any) -> Array:
    if image.is_dirty or image.source == "GENERATED":
        return _read(image)
    saved, packed = None, image.packed_file and image.packed_file.size
    with suppress(OSError):
        saved = Path(bpy.path.abspath(image.filepath, library=image.library)).stat().st_mtime_ns
    reading = image.alpha_mode, image.colorspace_settings.name
    key = image.session_uid, image.filepath, saved, packed, reading
    if key not in _small:
        if len(_small) >= _MOST:
            del _small[next(iter(_small))]
        _small[key] = _read(image)
    return _small[key]


def _read(image: Any) -> Array:
    (width, height), channels = image.size, image.channels
    whole = np.empty((height, width, channels), np.float32)
    image.pixels.foreach_get(whole.ravel())
    rows, columns = (np.linspace(0, n - 1, min(n, _SIDE), dtype=np.int64) for n in (height, width))
    kept = whole[rows[:, None], columns]
    pixels = np.ones((*kept.shape[:2], 4), np.float32)
    pixels[..., :3] = kept[..., :3] if channels >= 3 else kept[..., :1]
    if channels == 4 and image.alpha_mode != "NONE":
        pixels[..., 3] = kept[..., 3]
    if not image.is_float and image.colorspace_settings.name == "sRGB":
        pixels[..., :3] **= 2.2
    return pixels
