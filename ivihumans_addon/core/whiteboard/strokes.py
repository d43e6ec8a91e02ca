"""Drawing lines on a picture."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Array


class Polyline(NamedTuple):
    points: Array  # (n, 2) pixels
    radius: float
    colour: Array  # (3,) from 0 to 255


def draw(picture: Array, lines: Iterable[Polyline]) -> None:
    """With round ends and soft edges."""
    size = np.array(picture.shape[1::-1])
    for points, radius, colour in lines:
        for start, end in zip(points, points[1:] if len(points) > 1 else points, strict=False):
            left, top = np.clip(np.minimum(start, end) - radius - 1, 0, size).astype(int)
            right, bottom = np.clip(np.maximum(start, end) + radius + 2, 0, size).astype(int)
            x = np.arange(left, right) + 0.5 - start[0]
            y = np.arange(top, bottom)[:, None] + 0.5 - start[1]
            dx, dy = end - start
            along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-9), 0, 1)
            cover = np.clip(radius + 0.5 - np.hypot(x - along * dx, y - along * dy), 0, 1)
            area = picture[top:bottom, left:right]
            area[:] = area + (colour - area) * cover[..., None] + 0.5
