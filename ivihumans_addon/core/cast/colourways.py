"""Colourways: realistic instances share a body, and each wears its clothes in other colours."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..random_streams import shares_of
from .look import Look
from .makehuman.clothing.fabrics import top_cloth
from .model import Piece
from .palettes import Paint
from .shading import TINTS, Shading, Stuff
from .variety import draw_look

COLOURWAYS = 12
_KEPT = ("kind", "body", "age", "occasion", "season", "top", "bottom", "shoes")
_DYED = (Paint.TOP, Paint.BOTTOM)


def colourways_of(ids: Array) -> Array:
    return (shares_of(ids, 5) * COLOURWAYS).astype(np.int64)


def in_colourway(look: Look, chosen: Mapping[str, Any], number: int) -> Look:
    """With colours that the same clothes are drawn in on someone else. Chosen ones stay."""
    alike = {trait: getattr(look, trait) for trait in _KEPT}
    alike["skin_colour"] = look.colours[Paint.SKIN]
    other = draw_look(look.seed + number, look.height, {**chosen, **alike})
    colours = ((other if paint in _DYED else look).colours[paint] for paint in Paint)
    return replace(look, colours=tuple(colours))


def tints_in(look: Look) -> Array:
    """(3, 3) the colours of `TINTS`."""
    pattern = top_cloth(look, Stuff.CLOTH).second_colour or (0.0, 0.0, 0.0)
    return np.array([*(look.colours[paint] for paint in _DYED), pattern])


def dyeable(piece: Piece, look: Look) -> Piece:
    """Whatever is a shade of the top's colour or the bottom's then follows an instance's."""

    def marked(shading: Shading, paint: Paint) -> Shading:
        if paint in (Paint.SKIN, Paint.HAIR, Paint.SHOES):
            return shading
        for number in (1, 0) if paint == Paint.BOTTOM else (0, 1):
            colour = np.array(look.colours[_DYED[number]])
            shade = float(sum(shading.colour) / max(colour.sum(), 1e-9))
            if shade and np.allclose(shading.colour, colour * shade, 1e-6, 0):
                return replace(shading, tint=(TINTS[number], round(shade, 4)))
        return shading

    return replace(piece, shadings=tuple(map(marked, piece.shadings, piece.paints)))
