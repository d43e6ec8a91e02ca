"""Find the piece of scenery that a point lies on."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..world.scenery import Footing, Piece, transformed

_RISE = 0.6  # metres over or under a surface that a point on it may be


def pieces_under(pieces: Sequence[Piece], matrices: Sequence[Array | None], points: Array) -> Array:
    """(n,) for each point, the piece whose surface is nearest straight over or under it, or -1."""
    found, gaps = np.full(len(points), -1), np.full(len(points), _RISE)
    solid = [i for i, p in enumerate(pieces) if p.footing != Footing.PASSABLE]
    solid = [i for i in solid if matrices[i] is not None]
    if not solid:
        return found
    stack = np.array([matrices[i] for i in solid])
    boxes = np.array([pieces[i].shape.box for i in solid]) @ stack[:, :3, :3].transpose(0, 2, 1)
    boxes += stack[:, None, :3, 3]
    margin = np.array([0, 0, _RISE])
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    near = ((boxes.min(axis=1) <= high) & (boxes.max(axis=1) >= low)).all(axis=1)
    for k in np.flatnonzero(near).tolist():
        shape = pieces[solid[k]].shape
        corners = transformed(shape.vertices, stack[k])[shape.triangles]
        corners = corners[
            ((corners.min(axis=1) <= high) & (corners.max(axis=1) >= low)).all(axis=1)
        ]
        for index, point in enumerate(points):
            if (gap := _vertical_gap(corners - point)) < gaps[index]:
                found[index], gaps[index] = solid[k], gap
    return found


def _vertical_gap(corners: Array) -> float:
    """From the origin to the nearest of (t, 3, 3) triangles along Z."""
    second, third = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
    weights = second[..., 0] * third[..., 1] - second[..., 1] * third[..., 0]
    total = weights.sum(axis=1)
    over = (np.abs(total) > 1e-12) & (weights * np.sign(total)[:, None] >= -1e-12).all(axis=1)
    heights = (weights[over] * corners[over, :, 2]).sum(axis=1) / total[over]
    return float(np.abs(heights).min(initial=np.inf))
