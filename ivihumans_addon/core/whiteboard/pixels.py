"""Making a picture from Blender's pixels."""

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel


def picture_of(rgba: Array) -> Array:
    """From (rows, columns, 4) float32 sRGB with straight alpha, whose bottom row is first.

    What is transparent becomes white, or black behind light lines.
    """
    some = rgba[::5, ::5]
    alpha, behind = some[..., 3], 1.0
    if 0 < alpha.mean() < 0.5:
        behind = float(np.average(some[..., :3].min(axis=-1), weights=alpha) < 0.6)
    picture = np.empty((*rgba.shape[:2], 3), np.uint8)
    _flatten(rgba.reshape(len(rgba), -1), behind, picture.reshape(len(rgba), -1))
    return picture


@lean_kernel
def _flatten(rgba: Array, behind: float, picture: Array) -> None:
    single = np.float32
    for row in range(len(rgba)):
        source, target = rgba[len(rgba) - 1 - row], picture[row]
        for pixel in range(len(source) // 4):
            alpha = source[4 * pixel + 3]
            for channel in range(3):
                value = single(behind) + (source[4 * pixel + channel] - single(behind)) * alpha
                level = np.int32(value * single(255) + single(0.5))
                target[3 * pixel + channel] = min(max(level, 0), 255)
