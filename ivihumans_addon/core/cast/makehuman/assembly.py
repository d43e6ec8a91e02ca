"""Build a whole realistic person from a look."""

from dataclasses import replace

import numpy as np

from ...motion.skeleton import Skeleton
from ..creases import creased
from ..look import Finish, Look
from ..model import BodyModel, Piece
from .beard import beard_pieces
from .clothing.outfit import dress
from .expressions import Expressions
from .face import face_pieces
from .hair import hair_pieces
from .library import Library
from .shape import shaped
from .skin import skin_pieces


def build_person(library: Library, look: Look) -> BodyModel:
    body = shaped(library, look)
    outfit = dress(library, look, body)
    still = look.light or look.finish == Finish.GHOST or not library.target("jawOpen")
    expressions = None if still else Expressions(library, body)
    pieces = [
        *map(outfit.hosed, skin_pieces(library, look, outfit.body, outfit.covered, expressions)),
        *face_pieces(library, look, body, expressions),
        *map(outfit.hatted, hair_pieces(library, look, body, outfit.pieces[:1])),
        *(creased(piece, body.skeleton) for piece in outfit.pieces),
        *beard_pieces(library, look, body, expressions),
    ]
    return _standing(body.skeleton, [piece for piece in pieces if len(piece.sizes)], look.height)


def _standing(skeleton: Skeleton, pieces: list[Piece], height: float) -> BodyModel:
    """Lifted until the shoes' soles are on the floor, and scaled to the height in them."""
    lift = np.array([0, 0, -min(piece.points[:, 2].min() for piece in pieces)])
    scale = height / (skeleton.height + lift[2])
    joints, tips = ((each + lift) * scale for each in (skeleton.joints, skeleton.tips))
    return BodyModel(
        Skeleton(height, joints, tips, skeleton.contacts * scale),
        tuple(replace(piece, points=(piece.points + lift) * scale) for piece in pieces),
    )
