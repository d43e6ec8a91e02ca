"""Read texture files, to learn their colours."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError
from ..srgb import to_linear

_SIDE = 512  # pixels: enough for colours, whatever the size of the file


@lru_cache(maxsize=96)
def pixels(path: Path) -> Array:
    """(512, 512, 4) uint8 sRGB with alpha, by v and then u."""
    from PIL import Image

    try:
        with Image.open(path) as image:
            small = image.convert("RGBA").resize((_SIDE, _SIDE), Image.Resampling.BOX)
    except (OSError, Image.DecompressionBombError) as error:
        raise AuthoringError(f"Texture '{path}' cannot be read. Install its pack again.") from error
    return np.asarray(small)[::-1]


def sample(path: Path, uvs: Array) -> Array:
    """(n, 4) linear colour and alpha."""
    u, v = (np.floor(uvs * _SIDE).astype(np.int64) % _SIDE).T
    values = pixels(path)[v, u] / 255
    return np.column_stack([to_linear(values[:, :3]), values[:, 3]])


def mean_colour(path: Path, uvs: Array) -> tuple[float, float, float]:
    """Linear, at these places. What is clear does not count."""
    values = sample(path, uvs)
    red, green, blue = np.average(values[:, :3], 0, values[:, 3] + 1e-6).round(4).tolist()
    return red, green, blue
