"""The skin that shows, at each level of detail."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...geometry import length
from ...motion.signals import ease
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

_TRIANGLES = {Detail.LIGHT: 4400, Detail.FAR: 1200}  # before what is covered is taken away
_FEATURES = ((0.031, -0.14, 0.728), (0.012, -0.15, 0.66))  # an eye and the lips, on the base mesh
_MOUTH = (0.0, -0.12, 0.66)  # the middle of its hollow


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
    # The sockets and the mouth, which lie apart in the map, would draw the face into them.
    skin = library.skin
    u, v = np.asarray(skin.uvs)[skin.starts].T
    hidden = skin.faces_within(head > 0.9) & ((u < 0.2) | (v < 0.145))
    inwards = np.array(_MOUTH) - skin.points
    facing = np.einsum("ij,ij->i", skin.normals(skin.points), inwards) > 0.004
    hidden |= ~skin.faces_within(~(facing & (length(inwards) < 0.04)))  # behind the lips
    outside, rows = skin.only(~hidden)
    left = np.column_stack([np.abs(skin.points[:, 0]), skin.points[:, 1:]])
    features = sum(ease(length(left - place), 0.028, 0.012) for place in _FEATURES)
    importance = 1 + 8 * head + 120 * features
    mesh, kept = simplified(outside, _TRIANGLES[detail], weights[rows], importance[rows])
    return mesh, rows[kept]
