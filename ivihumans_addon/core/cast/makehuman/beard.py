"""Beards and moustaches: shells of hair over the skin, on which they are also painted."""

import numpy as np

from ...motion.signals import ease
from ..look import Beard, Finish, Look
from ..model import Piece
from ..palettes import Paint
from ..shading import FLOW, THINNING
from . import colouring
from .expressions import Expressions
from .library import SKIN_POINTS, Library
from .pieces import piece_of
from .shape import Shaped
from .skin_zones import zones
from .skull import EAR

_SHELLS = ((0.45, 0.62), (1.0, 0.76))  # the share of the depth, and the thinning
_MOUTH = 0.66  # its height on the unshaped base mesh


def beard_pieces(
    library: Library, look: Look, shaped: Shaped, expressions: Expressions | None
) -> list[Piece]:
    if look.beard == Beard.NONE or look.light or look.finish == Finish.GHOST:
        return []
    _, y, z = library.skin.points.T
    growth = zones(library, look)[:SKIN_POINTS, 0] * (y < -0.06)
    full = ease(growth, 0.4, 0.8) * ease(z, EAR + 0.005, EAR - 0.03)
    mesh, rows = library.skin.only(~library.skin.faces_within(full == 0))
    full, z = full[rows], z[rows]
    # It is longest on the chin.
    depth = 0.002 + (0.001 + 0.009 * look.throw("beard") ** 2) * ease(
        z, _MOUTH + 0.02, _MOUTH - 0.04
    )
    outwards = (mesh.normals(shaped.points[rows]) - (0, 0, 0.5)) * (depth * (0.25 + 0.75 * full))[
        :, None
    ]
    shading, shapes = colouring.hair(look, None, None), expressions and expressions.at(rows)
    downwards = np.tile(np.array([-1, 0, 1.2, 1], np.float32), (len(rows), 1))
    return [
        piece_of(
            mesh.at(shaped.points[rows] + share * outwards),
            shaped.weights[rows],
            shading,
            Paint.HAIR,
            shapes,
            {FLOW: downwards, THINNING: (1 - full * (1 - thinning)).astype(np.float32)},
        )
        for share, thinning in _SHELLS
    ]
