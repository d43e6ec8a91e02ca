"""Dress a shaped body from the shoes up."""

from dataclasses import replace

import numpy as np

from ....arrays import Array
from ...look import Look, Shoes, Top
from ...model import Piece
from ...palettes import Paint
from ...shading import Shading, Stuff
from ..formats import BASE_POINTS
from ..library import SKIN_POINTS, Library
from ..shape import Shaped
from . import bottoms, fabrics, footwear, polygons, styles, tops, trimmings
from .bottoms import Waist
from .catalogue import Stock, stock
from .figure import Figure, on_arm
from .finishing import banded, hemmed
from .garments import Worn
from .girth import Girth
from .laying import Outside
from .panels import Slot
from .styles import BottomStyle, TopStyle


def _shoes(figure: Figure, legs: BottomStyle) -> tuple[Worn, Shading]:
    look, style = figure.look, styles.shoe_style(figure.look)
    stuff = Stuff.NYLON if look.shoes == Shoes.TRAINERS else Stuff.LEATHER
    cloth = fabrics.plain(stuff, look.colours[Paint.SHOES])
    if style.stock is None:
        return footwear.pumps(figure), cloth
    garment = stock(figure.library, style.stock)
    socks = legs.length >= 2 and legs.stock is not None and not style.shaft
    worn = footwear.shoes(figure, garment, figure.ankle + 0.07 if socks else 0)
    if style.shaft:
        under = legs.length >= 2 and legs.stock not in (None, Stock.SLIM_JEANS, Stock.LEGGINGS)
        top = bottoms.leg_level(figure, 2 - (0.2 if under else style.shaft))
        if legs.stock is None:
            top = min(top, bottoms.leg_level(figure, legs.length) - 0.04)
        worn = footwear.boots(figure, worn, top, [])
    return worn, fabrics.mapped(cloth, garment, 0.35 if style.shaft else 0.7)


def _trimmed(figure: Figure, worn: Worn, style: TopStyle) -> Worn:
    piece, covers, extras = worn.piece, worn.covers, style.extras
    added: list[Piece] = []
    if "tee" in extras:
        piece = piece.only((piece.slots != Slot.TIE) & (piece.slots != Slot.INNER))
        tee = trimmings.tee_under(figure, piece, 0.04 * styles.is_woman(figure.look))
        added.append(tee.piece)
        covers = covers & (tee.covers | (figure.share(figure.points) < 0.6) | (figure.arm > 0.1))
    knitted = style.stock in (Stock.MANS_TEE, *tops.KNITTED)
    outside = Outside(figure, piece)
    if "buttons" in extras and not figure.look.light:
        lowest = figure.share(piece.points[on_arm(piece.weights) < 0.1]).min()
        added.append(trimmings.buttons(outside, lowest + 0.1, 0.74, 0.135, 0.005))
    if "hood" in extras:
        added.append(trimmings.hood(outside))
    if "scarf" in extras:
        added.append(trimmings.scarf(outside))
    if "roll" in extras:
        added.append(trimmings.roll_neck(figure))
    if "collar" in extras:
        added.append(trimmings.shirt_collar(figure))
    ribs = trimmings.rib_field(figure, piece, style.ribbed) if knitted else None
    piece = hemmed(figure, piece, figure.share(piece.points) > 0.3 - 9 * on_arm(piece.weights))
    if "tie" in extras:
        piece = trimmings.with_tie(piece)
    if ribs is not None and not figure.look.light:
        piece = banded(
            piece,
            np.pad(ribs, (0, len(piece.points) - len(ribs)), constant_values=0.01)
            if style.ribbed
            else np.where(
                figure.share(piece.points) > 0.6,
                np.pad(ribs, (0, len(piece.points) - len(ribs)), constant_values=0.01),
                -1,
            )
            - on_arm(piece.weights).round(),
            Slot.TRIM,
        )
    return Worn(polygons.joined([piece, *added]), covers)


def dress(library: Library, look: Look, shaped: Shaped) -> tuple[list[Piece], Array]:
    """The pieces in the bind pose, and (base points,) bool: the skin that they hide."""
    figure = Figure(library, look, shaped)
    upper, lower = styles.top_style(look), styles.bottom_style(look)
    shoes, leather = _shoes(figure, lower)
    top_garment = stock(library, upper.stock)
    top_cloth = fabrics.top_cloth(look, upper.stuff)
    cloth = fabrics.plain(lower.stuff, look.colours[Paint.BOTTOM])
    if lower.stock is None:
        waist = Waist(float(figure.level(0.32 if upper.tucked else 0.2)), 0.04)
        bottom = bottoms.skirt(figure, lower, waist)
        if look.top == Top.DRESS and "bottom_colour" not in look.chosen:
            cloth = top_cloth
    else:
        garment = stock(library, lower.stock)
        bottom = bottoms.trousers(figure, garment, lower, shoes.piece)
        waist = bottoms.waist_of(figure, bottom.piece)
        cloth = fabrics.mapped(cloth, garment, lower.contrast)
    top = tops.shaped_top(figure, top_garment, upper, waist)
    piece = tops.hung_top(figure, top.piece, upper, [] if upper.tucked else [bottom.piece])
    legs = bottom.piece
    if lower.stock is not None:
        legs = polygons.cut(legs, -waist.above(legs.points))
        legs = hemmed(figure, legs, legs.points[:, 2] < figure.hip)
    if upper.tucked:
        girth = Girth.around([legs], figure.axis, waist.level - 0.08, waist.level + 0.1)
        piece = tops.tucked_in(figure, piece, girth, waist)
        slot = Slot.PLAIN if lower.stock is None else Slot.LEATHER
        legs = polygons.joined([legs, bottoms.belt(figure, girth, waist, 0.032, slot)])
    else:
        legs = tops.sunk_under(figure, legs, piece)
    top = _trimmed(figure, replace(top, piece=piece), upper)
    pieces = [
        fabrics.dyed(look, "Top", top.piece, fabrics.mapped(top_cloth, top_garment, 0), Paint.TOP),
        fabrics.dyed(look, "Bottom", legs, cloth, Paint.BOTTOM),
        fabrics.dyed(look, "Shoes", shoes.piece, leather, Paint.SHOES),
    ]
    covered = np.zeros(BASE_POINTS, bool)
    midriff = (np.abs(figure.share(figure.points) - 0.2) < 0.3) & (figure.arm < 0.3)
    covered[:SKIN_POINTS] = top.covers | bottom.covers | shoes.covers | midriff
    return [piece.at(piece.points * figure.scale) for piece in pieces], covered
