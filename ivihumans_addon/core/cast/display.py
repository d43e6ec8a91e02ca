"""A body as coloured triangles, for the viewport's overlays."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .look import Finish
from .model import Piece

_PLAIN = {
    Finish.WHITE: (0.9, 0.9, 0.9, 1),
    Finish.GHOST: (0.9, 0.9, 0.9, 0.5),
    Finish.SILHOUETTE: (0.02, 0.02, 0.02, 1),
}


class Painted(NamedTuple):
    triangles: Array  # (t, 3) points
    colours: Array  # (t, 3, 4) float32 sRGB, with opacity


def painted(piece: Piece, finish: Finish) -> Painted:
    corners, faces = piece.triangles()
    slots = np.array([_PLAIN.get(finish, (*each.colour, 1)) for each in piece.shadings], np.float32)
    colours = slots[piece.slots[faces], None].repeat(3, axis=1)
    colours[..., :3] **= 1 / 2.2
    return Painted(piece.corners[corners], colours)
