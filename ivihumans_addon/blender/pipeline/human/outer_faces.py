"""Strip a body of what lies under other surfaces. Through a ghost that would show."""

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ....core.arrays import Array
from ....core.cast.model import BodyModel, Piece, merged
from ....core.cast.palettes import Paint
from ....core.cast.shading import Stuff
from ....core.geometry import unit

_REACH = 0.25  # metres
_SLANTS = np.array([(0, 0, 0), (0, -1, 0), (0, 1, 0), (1, 0, 0), (-1, 0, 0)]) * 1.2


def outer_faces(model: BodyModel) -> BodyModel:
    """Hair hides only hair, as skin shows between its cards."""
    covers = _tree([piece for piece in model.pieces if Paint.HAIR not in piece.paints])
    everything = _tree(list(model.pieces))
    pieces = (
        piece.only(_seen(piece, everything if Paint.HAIR in piece.paints else covers))
        for piece in model.pieces
    )
    return replace(model, pieces=tuple(piece for piece in pieces if len(piece.sizes)))


def _tree(pieces: list[Piece]) -> Any:
    whole = merged("Cover", pieces)
    solid = np.array([each.stuff not in (Stuff.CORNEA, Stuff.GLASS) for each in whole.shadings])
    whole = whole.only(solid[whole.slots])
    return BVHTree.FromPolygons(whole.points.tolist(), whole.corners[whole.triangles()[0]].tolist())


def _seen(piece: Piece, tree: Any) -> Array:
    """(f,) whether a ray gets away from any of a face's points."""
    triangles = piece.corners[piece.triangles()[0]]
    first, second, third = piece.points[triangles.T]
    normals = np.zeros_like(piece.points)
    np.add.at(normals, triangles, np.cross(second - first, third - first)[:, None])
    normals = unit(normals)
    starts, seen = piece.points + 0.001 * normals, np.zeros(len(normals), bool)
    for slant in _SLANTS:
        ways = unit(normals + slant)
        rows = np.flatnonzero(~seen & ((ways * normals).sum(1) > 0.1))
        rays = zip(starts[rows].tolist(), ways[rows].tolist(), strict=True)
        seen[rows] = [tree.ray_cast(start, way, _REACH)[0] is None for start, way in rays]
    return np.logical_or.reduceat(seen[piece.corners], np.cumsum(piece.sizes) - piece.sizes)
