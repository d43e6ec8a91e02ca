"""The stand-in figure: a few shaded triangles, one unit tall and facing +X."""

from typing import NamedTuple

import numpy as np

from ....core.arrays import Array
from ....core.motion.cues import FEET_AHEAD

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
_FAR_LEG = [(0, 0.0, 0.0), (0.28, 0.05, 0.05), (0.5, 0.06, 0.06)]
_FAR_TORSO = [(0.47, 0.07, 0.11), (0.8, 0.08, 0.15), (0.86, 0.0, 0.0)]
_FAR_HEAD = [(0.84, 0.0, 0.0), (0.94, 0.075, 0.065), (1.0, 0.0, 0.0)]
_KNEE, _HIP, _SHOULDER = 0.28, 0.5, 0.8
SEAT = (-FEET_AHEAD, 0.25)  # ahead of the feet and above them


class MannequinMesh(NamedTuple):
    """A row of three numbers for each corner."""

    standing: Array
    seated: Array
    traits: Array  # its shade, 1 on the head, and how far it swings with the stride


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


def _sitting(corners: Array, part: str) -> Array:
    """The thighs level, the hands on them, and all above the hips let down."""
    x, y, z = corners.T
    if part == "leg":
        bend = np.interp(z, (0.1, _KNEE, _HIP), (0, np.pi / 4, np.pi / 2))
        ahead = np.interp(z, (_KNEE, _HIP), (_HIP - _KNEE, 0))
        return np.column_stack(
            [ahead + x * np.cos(bend), y, np.minimum(z, _KNEE) + x * np.sin(bend)]
        )
    below = (_SHOULDER - z) * (part == "arm")
    return np.column_stack([x + 0.45 * below, y, z - (_HIP - _KNEE) + 0.3 * below])


def model(detailed: bool) -> MannequinMesh:
    parts = [(_lathe(_FAR_TORSO, 4), "torso", 0), (_lathe(_FAR_HEAD, 4), "head", 0)]
    parts += [(_lathe(_FAR_LEG, 3, y=0.05 * side), "leg", side) for side in (-1, 1)]
    if detailed:
        parts = [(_lathe(_TORSO, 8), "torso", 0), (_lathe(_HEAD, 8), "head", 0)]
        parts.append((_lathe(_NOSE, 4, x=0.055), "head", 0))
        for side in (-1, 1):
            parts.append((_lathe(_LEG, 5, y=0.048 * side), "leg", side))
            parts.append((_lathe(_ARM, 5, y=0.125 * side), "arm", side))
    standing = np.concatenate([corners for corners, _, _ in parts])
    seated = np.concatenate([_sitting(corners, part) for corners, part, _ in parts])
    seated[:, 0] -= FEET_AHEAD
    on_head = np.concatenate([np.full(len(corners), part == "head") for corners, part, _ in parts])
    swing = np.concatenate(
        [
            side * (0.36 * (_HIP - c[:, 2]) if part == "leg" else 0.25 * (c[:, 2] - _SHOULDER))
            for c, part, side in parts
        ]
    )
    normals = np.cross(standing[1::3] - standing[::3], standing[2::3] - standing[::3])
    areas = np.linalg.norm(normals, axis=1)
    shade = np.repeat(0.68 + normals @ (0.2, 0.1, 0.25) / (areas + 1e-12), 3)
    kept = np.repeat(areas > 1e-9, 3)
    return MannequinMesh(
        standing[kept], seated[kept], np.column_stack([shade, on_head, swing])[kept]
    )
