"""The generated human as a provider of bodies."""

from dataclasses import replace

import numpy as np

from ..look import Look
from ..model import BodyModel, Piece
from ..palettes import Paint
from ..shading import Shading, Stuff
from .assembly import build_figure
from .surface import SkinnedMesh

STUFFS = dict.fromkeys(Paint, (Stuff.CLOTH, 0.9)) | {  # with their roughness
    Paint.SKIN: (Stuff.SKIN, 0.55),
    Paint.LIPS: (Stuff.LIPS, 0.45),
    Paint.MOUTH: (Stuff.MOUTH, 0.8),
    Paint.TONGUE: (Stuff.MOUTH, 0.8),
    Paint.WHITE: (Stuff.EYE, 0.2),
    Paint.IRIS: (Stuff.EYE, 0.2),
    Paint.DARK: (Stuff.EYE, 0.2),
    Paint.HAIR: (Stuff.HAIR, 0.58),
    Paint.BROWS: (Stuff.HAIR, 0.58),
    Paint.SHOES: (Stuff.LEATHER, 0.5),
    Paint.LEATHER: (Stuff.LEATHER, 0.5),
}


def as_piece(name: str, surface: SkinnedMesh, look: Look) -> Piece:
    used, slots = np.unique(surface.paints, return_inverse=True)
    paints = tuple(map(Paint, used))
    shadings = tuple(Shading(STUFFS[p][0], look.colours[p], STUFFS[p][1]) for p in paints)
    corners, sizes = surface.quads.ravel(), np.full(len(slots), 4, np.int32)
    return Piece(name, surface.points, corners, sizes, slots, shadings, paints, surface.weights)


def generated_model(look: Look) -> BodyModel:
    figure = build_figure(look)
    face = replace(as_piece("Face", figure.face, look), shapes=figure.shapes)
    return BodyModel(figure.skeleton, (as_piece("Body", figure.body, look), face))
