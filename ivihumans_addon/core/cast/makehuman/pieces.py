"""Make the pieces of a body model from meshes and assets."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Array
from ..model import Piece
from ..palettes import Paint
from ..shading import Shading
from .library import Asset
from .mesh import Mesh
from .simplify import simplified


def piece_of(
    mesh: Mesh,
    weights: Array,
    shading: Shading,
    paint: Paint,
    shapes: Array | None = None,
    attributes: Mapping[str, Array] | None = None,
) -> Piece:
    slots = np.zeros(len(mesh.sizes), np.int32)
    return Piece(
        paint.name.title(),
        mesh.points,
        mesh.corners,
        mesh.sizes,
        slots,
        (shading,),
        (paint,),
        weights,
        mesh.uvs,
        shapes,
        attributes or {},
    )


def within(asset: Asset, triangles: int) -> tuple[Mesh, Array]:
    """An asset's mesh with no more than about so many triangles, and which of its points it has."""
    mesh = asset.mesh
    if (mesh.sizes - 2).sum() <= triangles:
        return mesh, np.arange(len(mesh.points))
    key = "simplified", asset.path, triangles
    return asset.library.kept(key, lambda: simplified(mesh, triangles, asset.weights))
