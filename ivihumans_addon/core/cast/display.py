"""A body as coloured triangles, for the viewport's overlays."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .look import Finish
from .model import Piece
from .shading import Shading, Stuff
from .textures import sample

_LEAST_COVER = 0.2
_PLAIN = {
    Finish.WHITE: (0.9, 0.9, 0.9, 1),
    Finish.GHOST: (0.9, 0.9, 0.9, 0.5),
    Finish.SILHOUETTE: (0.02, 0.02, 0.02, 1),
}


class Painted(NamedTuple):
    triangles: Array  # (t, 3) points
    colours: Array  # (t, 3, 4) float32 sRGB, with opacity


def painted(piece: Piece, finish: Finish) -> Painted:
    """Maps are read at the corners. Triangles that are mostly clear are left out."""
    corners, faces = piece.triangles()
    colours = np.zeros((*corners.shape, 4), np.float32)
    for slot, shading in enumerate(piece.shadings):
        own = piece.slots[faces] == slot
        if shading.stuff not in (Stuff.CORNEA, Stuff.GLASS):
            uvs = None if piece.uvs is None else piece.uvs[corners[own]]
            colours[own] = _colours(shading, uvs)
    shown = colours[..., 3].mean(axis=1) > _LEAST_COVER
    colours = colours[shown]
    colours[:] = _PLAIN[finish] if finish in _PLAIN else colours * (1, 1, 1, 0) + (0, 0, 0, 1)
    colours[..., :3] **= 1 / 2.2
    return Painted(piece.corners[corners[shown]], colours)


def _colours(shading: Shading, uvs: Array | None) -> Array:
    """(t, 3, 4) linear, or one colour for all."""
    if uvs is None or not shading.colour_map:
        return np.array([*shading.colour, 1])
    inside = 0.7 * uvs + 0.3 * uvs.mean(axis=1, keepdims=True)  # clear of the islands' borders
    values = sample(shading.colour_map, inside.reshape(-1, 2)).reshape(-1, 3, 4)
    if shading.map_mean:
        light = values[..., :3].sum(axis=2, keepdims=True) / max(sum(shading.map_mean), 1e-4)
        light = 1 if shading.erased else light**shading.contrast
        if shading.stuff != Stuff.EYE:
            values[..., :3] = np.minimum(np.multiply(shading.colour, light), 1)
    if not (shading.cut_out or shading.stuff in (Stuff.HAIR, Stuff.BROWS)):
        values[..., 3] = 1
    return values
