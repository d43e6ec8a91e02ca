"""Telling grass, which is walked through, from a low obstacle."""

from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Array
from ..world.scenery import Shape

_TALLEST = 0.7  # metres
_WIDEST_BLADE = 0.06
_blade_widths: WeakKeyDictionary[Shape, float] = WeakKeyDictionary()


def is_grass(shape: Shape, matrix: Array) -> bool:
    """Knee-high at most, and made of narrow, upright blades that enclose nothing."""
    if np.ptp(shape.box @ matrix[2, :3]) > _TALLEST:
        return False
    if shape not in _blade_widths:
        _blade_widths[shape] = _blade_width(shape)
    if _blade_widths[shape] * np.linalg.norm(matrix[:3, :3], axis=0).min() > _WIDEST_BLADE:
        return False
    normals = _normals(shape.vertices[shape.triangles[:256]] @ matrix[:3, :3].T)
    return bool(np.abs(normals[:, 2]).sum() < 0.7 * np.linalg.norm(normals, axis=1).sum())


def _normals(corners: Array) -> Array:
    """Their length is twice the triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _blade_width(shape: Shape) -> float:
    """Twice the area over the length of the open edges: the width of a strip. Huge for a solid."""
    # Importers split vertices along sharp edges, which would make every solid look open.
    vertices, welded = np.unique(shape.vertices, axis=0, return_inverse=True)
    triangles = welded.ravel()[shape.triangles].astype(np.int64)
    ends = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2))
    edges, uses = np.unique(ends[:, 0] * len(vertices) + ends[:, 1], return_counts=True)
    first, second = np.divmod(edges[uses == 1], len(vertices))
    rim = np.linalg.norm(vertices[first] - vertices[second], axis=1).sum()
    area = np.linalg.norm(_normals(vertices[triangles]), axis=1).sum()
    return float(area / rim) if rim > 0 else 1e30
