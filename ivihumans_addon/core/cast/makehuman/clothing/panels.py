"""New cloth: pieces from grids of points, and from the generated human's parts."""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from ....arrays import Array
from ....geometry import length
from ...generated.surface import SkinnedMesh, sheet
from ...model import Piece


class Slot(IntEnum):
    """What a face of a garment is made of."""

    CLOTH = 0  # the garment's own, with its maps
    PLAIN = 1  # the same without maps, for faces that have no place on them
    TRIM = 2  # ribbing, bands and straps
    INNER = 3  # a shirt that shows under a jacket
    TIE = 4
    BUTTON = 5
    LEATHER = 6
    METAL = 7
    LINING = 8
    SOCK = 9
    SOLE = 10
    SCREEN = 11
    GLASS = 12
    FRAME = 13  # of glasses and phones


def piece_of(mesh: SkinnedMesh) -> Piece:
    """Its paints must be `Slot`s. The grain is projected from the front or the side."""
    corners = mesh.points[mesh.quads]
    facing = np.abs(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]))
    axes = np.array([(1, 2), (0, 2), (0, 1)])[facing.argmax(1)]
    grain = np.take_along_axis(corners, axes[:, None], 2).reshape(-1, 2).astype(np.float32)
    sizes = np.full(len(mesh.quads), 4)
    return Piece(
        "",
        mesh.points,
        mesh.quads.ravel(),
        sizes,
        mesh.paints,
        (),
        (),
        mesh.weights,
        uvs=grain,
        grain=grain,
    )


def tube_of(rings: Array, slots: int | Array, weights: Array) -> Piece:
    """(rows going up, columns going to the left from the back, 3), with one seam at the back."""
    closed = np.concatenate([rings, rings[:, :1]], 1)
    across = np.cumsum(np.pad(length(np.diff(closed, axis=1)), ((0, 0), (1, 0))), 1)
    along = np.cumsum(np.pad(length(np.diff(closed, axis=0)), ((1, 0), (0, 0))), 0)
    flat = np.stack([across.mean(0) + 0 * along, along - along[-1]], -1)
    grain = np.stack([flat[:-1, :-1], flat[:-1, 1:], flat[1:, 1:], flat[1:, :-1]], 2)
    piece = piece_of(sheet(rings, slots, weights, closed=True))
    return replace(piece, grain=grain.reshape(-1, 2).astype(np.float32))
