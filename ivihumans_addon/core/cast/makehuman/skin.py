"""The skin that shows, at each level of detail."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...motion.skeleton import INDEX
from ..look import Detail, Look
from ..model import Piece
from ..palettes import Paint
from ..shading import ZONES
from . import colouring
from .expressions import Expressions
from .library import SKIN_POINTS, Library
from .mesh import Mesh
from .pieces import piece_of
from .shape import Shaped
from .simplify import simplified
from .skin_zones import zones

_TRIANGLES = {Detail.LIGHT: 4400, Detail.FAR: 1100}  # before what is covered is taken away


def skin_pieces(
    library: Library, look: Look, shaped: Shaped, covered: Array, expressions: Expressions | None
) -> list[Piece]:
    """`covered` is (base points,) bool. The part that the face shapes move is a piece apart."""
    whole, rows = library.kept(("skin", look.detail), lambda: _skin(library, look.detail))
    shown = ~whole.faces_within(covered[rows])
    moving = np.zeros(len(shown), bool)
    if expressions:
        # With all of the head, as light that scatters in skin would find hair in the same mesh.
        head = shaped.weights[rows, INDEX["head"]] > 0.5
        moving = ~whole.faces_within(~(expressions.moves(rows) | head))
    shading, painted = colouring.skin(library, look), zones(library, look)

    def part(faces: Array) -> tuple[Piece, Array]:
        mesh, used = whole.only(faces)
        used = rows[used]
        mesh, attributes = mesh.at(shaped.points[used]), {ZONES: painted[used]}
        return piece_of(mesh, shaped.weights[used], shading, Paint.SKIN, None, attributes), used

    pieces = [part(shown & ~moving)[0]]
    if expressions:
        face, used = part(shown & moving)
        pieces.append(replace(face, shapes=expressions.at(used)))
    return pieces


def _skin(library: Library, detail: Detail) -> tuple[Mesh, Array]:
    """The mesh, and the base points that it has."""
    if detail == Detail.FULL:
        return library.skin, np.arange(SKIN_POINTS)
    weights = library.weights[:SKIN_POINTS]
    head = weights[:, [INDEX[name] for name in ("neck", "upper_neck", "head")]].sum(1)
    return simplified(library.skin, _TRIANGLES[detail], weights, 1 + 8 * head)
