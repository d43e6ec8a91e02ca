"""The stand-in figure: a few shaded triangles, one unit tall and facing +X."""

from functools import cache

import numpy as np

from ...core.arrays import Array

_DETAILED_UP_TO = 400  # figures
# Rings of height, half depth and half width.
_LEG = [(0, 0.035, 0.025), (0.05, 0.022, 0.02), (0.28, 0.032, 0.03), (0.5, 0.05, 0.047)]
_ARM = [(0.42, 0.0, 0.0), (0.45, 0.02, 0.014), (0.78, 0.028, 0.026), (0.82, 0.0, 0.0)]
_TORSO = [
    (0.47, 0.05, 0.09),
    (0.62, 0.055, 0.08),
    (0.79, 0.06, 0.11),
    (0.83, 0.025, 0.03),
    (0.88, 0.024, 0.024),
]
_HEAD = [
    (0.865, 0.0, 0.0),
    (0.89, 0.046, 0.038),
    (0.95, 0.058, 0.047),
    (0.985, 0.04, 0.033),
    (1.0, 0.0, 0.0),
]
_NOSE = [(0.91, 0.0, 0.0), (0.92, 0.03, 0.014), (0.955, 0.0, 0.0)]
_PAWN = [(0.0, 0.04, 0.06), (0.8, 0.07, 0.12), (1.0, 0.0, 0.0)]


def _lathe(
    rings: list[tuple[float, float, float]], sides: int, x: float = 0, y: float = 0
) -> Array:
    height, depth, width = np.array(rings).T[:, :, None]
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    grid = np.stack(
        [x + depth * np.cos(angles), y + width * np.sin(angles), height + 0 * angles], -1
    )
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
    return quads[:, :, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


@cache
def _model(detailed: bool) -> tuple[Array, Array, Array, Array]:
    """For each corner: its place, its shade, 1 on the head, and how it swings with the stride."""
    parts = [(_lathe(_PAWN, 4), 0, 0.0, 0.0)]
    if detailed:
        parts = [(_lathe(_TORSO, 8), 0, 0.0, 0.0), (_lathe(_HEAD, 8), 1, 0.0, 0.0)]
        parts.append((_lathe(_NOSE, 4, x=0.055), 1, 0.0, 0.0))
        for side in (-1, 1):
            parts.append((_lathe(_LEG, 5, y=0.048 * side), 0, 0.36 * side, 0.5))
            parts.append((_lathe(_ARM, 5, y=0.125 * side), 0, -0.25 * side, 0.8))
    corners = np.concatenate([part[0] for part in parts])
    on_head = np.concatenate([np.full(len(part[0]), part[1]) for part in parts])
    swing = np.concatenate([amount * (pivot - each[:, 2]) for each, _, amount, pivot in parts])
    normals = np.cross(corners[1::3] - corners[::3], corners[2::3] - corners[::3])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    return corners, np.repeat(0.68 + normals @ (0.2, 0.1, 0.25), 3), on_head, swing


def mannequins(
    position: Array, heading: Array, height: Array, yaw: Array, stride: Array, colour: Array
) -> tuple[Array, Array]:
    """Corners in metres, and RGBA. Each argument has a row for each figure; `stride` is -1 to 1."""
    corners, shade, on_head, swing = _model(len(position) <= _DETAILED_UP_TO)
    turn = heading[:, None] + yaw[:, None] * on_head
    x, y = corners[:, 0] + stride[:, None] * swing, corners[:, 1]
    cosine, sine = np.cos(turn), np.sin(turn)
    local = np.stack([x * cosine - y * sine, x * sine + y * cosine, corners[:, 2] + 0 * x], axis=-1)
    colours = colour[:, None] * np.column_stack([shade, shade, shade, np.ones_like(shade)])
    return (position[:, None] + local * height[:, None, None]).reshape(-1, 3), colours.reshape(
        -1, 4
    )
