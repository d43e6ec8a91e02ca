"""Telling grass, which is walked through, from a low obstacle."""

from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Array
from ..geometry import triangle_normals
from ..world.scenery import Shape
from .mesh_edges import rim_length

_TALLEST = 0.7  # metres
_WIDEST_BLADE = 0.06
_blade_widths: WeakKeyDictionary[Shape, float] = WeakKeyDictionary()


def is_grass(shape: Shape, matrix: Array) -> bool:
    """Knee-high at most, and made of narrow, upright blades that enclose nothing."""
    if np.ptp(shape.box @ matrix[2, :3]) > _TALLEST or rim_length(shape) == 0:
        return False
    if shape not in _blade_widths:
        # A strip's width is twice its area over its perimeter.
        doubled_area = np.linalg.norm(
            triangle_normals(shape.vertices[shape.triangles]), axis=1
        ).sum()
        _blade_widths[shape] = float(doubled_area) / rim_length(shape)
    if _blade_widths[shape] * np.linalg.norm(matrix[:3, :3], axis=0).min() > _WIDEST_BLADE:
        return False
    normals = triangle_normals(shape.vertices[shape.triangles[:256]] @ matrix[:3, :3].T)
    return bool(np.abs(normals[:, 2]).sum() < 0.7 * np.linalg.norm(normals, axis=1).sum())
