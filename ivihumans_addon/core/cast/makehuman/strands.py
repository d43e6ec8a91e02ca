"""Find which way the strands run in a hair style's map: the attribute `FLOW`."""

from pathlib import Path

import numpy as np

from ...arrays import Array
from ..textures import pixels
from .mesh import Mesh, summed

_WINDOW = 10  # pixels to each side, over which the direction is averaged


def flow(mesh: Mesh, colour_map: Path | None) -> Array:
    """(n, 4) float32. Strands lie across the gradient, as the structure tensor gives it."""
    if colour_map is None or mesh.uvs is None:
        return np.zeros((len(mesh.points), 4), np.float32)
    image = pixels(colour_map).astype(np.float32)
    by_v, by_u = np.gradient(np.log(image[..., :3].sum(2) + 12))
    solid = image[..., 3] / 255 / (np.hypot(by_u, by_v) + 0.02)
    tensor = np.stack([by_u * by_u - by_v * by_v, 2 * by_u * by_v], 2) * solid[..., None]
    for axis in (0, 1):
        sums = np.cumsum(tensor, axis)
        tensor = np.roll(sums, -_WINDOW, axis) - np.roll(sums, _WINDOW, axis)
    side = len(tensor)
    u, v = np.clip(mesh.uvs % 1 * side, _WINDOW, side - _WINDOW - 1).astype(np.int64).T
    corners, following = mesh.corners, mesh.following
    lengths = [
        np.linalg.norm(each[following] - each, axis=1) for each in (mesh.points[corners], mesh.uvs)
    ]
    totals = summed(corners, np.column_stack([tensor[v, u], *lengths]), len(mesh.points))
    turns = totals[:, :2] / (np.linalg.norm(totals[:, :2], axis=1, keepdims=True) + 1e-9)
    scale = totals[:, 2] / (totals[:, 3] + 1e-9)
    return np.column_stack([turns, scale, np.ones(len(scale))]).astype(np.float32)
