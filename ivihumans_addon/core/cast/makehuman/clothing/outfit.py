"""Dress a shaped body from the shoes up."""

from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Array
from ....geometry import unit
from ....motion.signals import ease
from ...look import Carries, Detail, Glasses, Look, Shoes, Top
from ...model import Piece
from ...palettes import Paint
from ...shading import Shading, Stuff
from ..formats import BASE_POINTS
from ..library import SKIN_POINTS, Library
from ..shape import Shaped
from . import bags, bottoms, fabrics, footwear, headwear, polygons, styles, tops, trimmings
from .bottoms import Waist
from .catalogue import Stock, stock
from .figure import Figure, on_arm
from .finishing import hemmed
from .found import Role, found
from .garments import GONE, Garment, Worn
from .laying import Outside
from .panels import Slot
from .styles import BottomStyle, Hat, TopStyle

# Metres. The fewer its faces, the more a garment cuts the corners of the body.
_SUNK = {Detail.FULL: 0.011, Detail.LIGHT: 0.016, Detail.FAR: 0.024}


def _dyed(look: Look, worn: Worn, cloth: Shading, paint: Paint) -> Worn:
    return replace(worn, piece=fabrics.dyed(look, worn.piece, cloth, paint))


def _shoes(figure: Figure, legs: BottomStyle) -> Worn:
    look, style = figure.look, styles.shoe_style(figure.look)
    stuff = Stuff.NYLON if look.shoes == Shoes.TRAINERS else Stuff.LEATHER
    cloth = fabrics.plain(stuff, look.colours[Paint.SHOES])
    if garment := found(figure.library, look, Role[look.shoes.name]):
        return _dyed(
            look, footwear.shoes(figure, garment), fabrics.mapped(cloth, garment, 0.5), Paint.SHOES
        )
    if style.stock is None:
        return _dyed(look, footwear.pumps(figure), cloth, Paint.SHOES)
    garment, long = stock(figure.library, style.stock), legs.length >= 2
    worn = footwear.shoes(figure, garment)
    if style.shaft:
        shaft = 0.2 if legs.stock and not (long and legs.slim) else style.shaft
        worn = footwear.boots(figure, worn, bottoms.leg_level(figure, 2 - shaft))
    cloth = fabrics.mapped(cloth, garment, 0.35 if style.shaft else 0.7)
    return _dyed(look, worn, cloth, Paint.SHOES)


def _whole(figure: Figure, shoes: Worn) -> Worn | None:
    """Overalls, or a suit or a dress from a further pack."""
    library, look = figure.library, figure.look
    if styles.wears_overalls(look):
        garment = stock(library, Stock.OVERALLS)
        cloth = fabrics.plain(Stuff.DENIM, look.colours[Paint.BOTTOM])
        worn = bottoms.trousers(figure, garment, BottomStyle(Stock.OVERALLS, cloth.stuff), shoes)
        piece, bib = worn.piece, np.zeros((len(worn.piece.points), 1))
        bib[piece.corners[np.repeat(piece.slots != Slot.INNER, piece.sizes)]] = 0.006
        piece = piece.at(piece.points + bib * unit(piece.points - figure.level(0.6) * np.eye(3)[2]))
        closed = (bib[:, 0] == 0) | (piece.points[:, 2] < 0.3)
        worn = replace(worn, piece=hemmed(figure, piece, closed))
        colours = list(look.colours)
        colours[Paint.INNER] = colours[Paint.TOP]
        look = replace(look, colours=tuple(colours))
        return _dyed(look, worn, fabrics.mapped(cloth, garment, 0.6), Paint.BOTTOM)
    # A suit's shirt and tie are on its one map, so it keeps its maker's colours.
    fixed = {"bottom", "bottom_colour", *["top_colour"] * (look.top == Top.SUIT)}
    if look.top not in (Top.SUIT, Top.DRESS) or look.chosen & fixed:
        return None
    garment = found(library, look, Role[look.top.name])
    if garment is None:
        return None
    cloth = fabrics.mapped(fabrics.plain(Stuff.CLOTH, look.colours[Paint.TOP]), garment, 0.7)
    if look.top == Top.SUIT and garment.mean_colour:
        cloth = replace(cloth, colour=garment.mean_colour, map_mean=None)
    worn = bottoms.as_made(figure, garment, shoes)
    piece = tops.bridged(figure, worn.piece)
    z = piece.points[:, 2]
    closed = (z > figure.level(0.5)) | (on_arm(piece.weights) > 0.5) | (z < figure.ankle + 0.1)
    piece = hemmed(figure, piece, closed & ((look.top == Top.SUIT) | (z > figure.hip)))
    return _dyed(look, replace(worn, piece=piece), cloth, Paint.TOP)


def _bottom(
    figure: Figure, style: BottomStyle, high: bool, shoes: Worn
) -> tuple[Worn, Waist, Shading]:
    library, look = figure.library, figure.look
    cloth = fabrics.plain(style.stuff, look.colours[Paint.BOTTOM])
    matching = look.top in (Top.DRESS, Top.SUIT)
    if garment := None if matching else found(library, look, Role[look.bottom.name]):
        worn, cloth = bottoms.as_made(figure, garment, shoes), fabrics.mapped(cloth, garment, 0.6)
    elif style.stock:
        garment = stock(library, style.stock)
        worn = bottoms.trousers(figure, garment, style, shoes)
        cloth = fabrics.mapped(cloth, garment, style.contrast)
    else:
        waist = Waist(float(figure.level(0.33 if high else 0.2)), 0.04)
        if look.top == Top.DRESS and "bottom_colour" not in look.chosen:
            cloth = fabrics.top_cloth(look, Stuff.CLOTH)
        return bottoms.skirt(figure, style, waist), waist, cloth
    waist = bottoms.waist_of(figure, worn.piece)
    piece = polygons.cut(worn.piece, -waist.above(worn.piece.points))
    closed = (piece.points[:, 2] < figure.hip) & (style.stock is not None)
    return replace(worn, piece=hemmed(figure, piece, closed)), waist, cloth


def _top_garment(figure: Figure) -> tuple[Garment, TopStyle]:
    library, look, style = figure.library, figure.look, styles.top_style(figure.look)
    if look.top in (Top.T_SHIRT, Top.SHIRT, Top.SWEATER, Top.HOODIE) and (
        garment := found(library, look, Role[look.top.name])
    ):
        return garment, TopStyle(None, style.stuff, 0.005, style.slope, hem=-0.2)
    assert style.stock
    return stock(library, style.stock), style


def _separates(figure: Figure, lower: BottomStyle, shoes: Worn) -> list[Worn]:
    look, (garment, upper) = figure.look, _top_garment(figure)
    bottom, waist, cloth = _bottom(figure, lower, upper.tucked, shoes)
    top, legs = tops.shaped_top(figure, garment, upper, waist), bottom.piece
    piece = tops.hung_top(figure, top.piece, upper, [] if upper.tucked else [legs])
    if upper.tucked:
        band = waist.girth(figure, legs)
        piece = tops.tucked_in(figure, piece, band, waist)
        belted = lower.stock or (look.top == Top.DRESS and look.throw("belt") < 0.4)
        belt = bottoms.belt(figure, band, waist, Slot.LEATHER if belted else Slot.PLAIN)
        legs = polygons.joined([legs, belt])
    else:
        legs = tops.sunk_under(figure, legs, piece)
    top = trimmings.trimmed(figure, replace(top, piece=piece), upper)
    # No top shows its colour map: that is where logos are.
    top = _dyed(
        look, top, fabrics.mapped(fabrics.top_cloth(look, upper.stuff), garment, 0), Paint.TOP
    )
    midriff = (np.abs(figure.share(figure.points) - 0.13) < 0.37) & (figure.arm < 0.3)
    return [top, _dyed(look, Worn(legs, bottom.covers + midriff), cloth, Paint.BOTTOM)]


def _on_the_head(figure: Figure, hat: Hat) -> list[Piece]:
    library, look, pieces = figure.library, figure.look, []
    if look.glasses != Glasses.NONE and look.detail != Detail.FAR:
        frames = fabrics.plain(Stuff.PLASTIC, look.colours[Paint.LEATHER])
        pair = None if "glasses" in look.chosen else found(library, look, Role.GLASSES)
        piece = pair.on(figure).piece if pair else headwear.glasses(figure)
        pieces.append(fabrics.dyed(look, piece, frames, Paint.DARK))
    if hat == Hat.FELT:
        garment = found(library, look, Role.HAT) or stock(library, Stock.FEDORA)
        cloth = fabrics.mapped(fabrics.hat_cloth(look, hat), garment, 0.5)
        pieces.append(fabrics.dyed(look, garment.on(figure).piece, cloth, Paint.ACCENT))
    elif hat != Hat.NONE:
        made = headwear.made_hat(figure, hat)
        pieces.append(fabrics.dyed(look, made, fabrics.hat_cloth(look, hat), Paint.ACCENT))
    return pieces


@dataclass(frozen=True, eq=False)
class Outfit:
    pieces: list[Piece]  # in the bind pose, the top first
    covered: Array  # (base points,) bool: the skin that can go
    body: Shaped  # drawn in where it is under the clothes, so that it cannot come through them
    _figure: Figure
    _hose: tuple[float, Shading]  # the height up to which the legs are in socks or tights

    def hosed(self, skin: Piece) -> Piece:
        height, cloth = self._hose
        legs = (skin.points[:, 2] < height * self._figure.scale) & (on_arm(skin.weights) < 0.3)
        return replace(
            skin,
            slots=np.where(polygons.mesh_of(skin).faces_within(legs), len(skin.paints), skin.slots),
            shadings=(*skin.shadings, cloth),
            paints=(*skin.paints, Paint.DARK),
            grain=skin.points[skin.corners][:, [0, 2]].astype(np.float32),
        )

    def hatted(self, hair: Piece) -> Piece:
        hat = styles.hat_of(self._figure.look)
        return hair if hat == Hat.NONE else headwear.flattened(self._figure, hair, hat)


def dress(library: Library, look: Look, shaped: Shaped) -> Outfit:
    figure, lower = Figure(library, look, shaped), styles.bottom_style(look)
    shoes, hat = _shoes(figure, lower), styles.hat_of(look)
    whole = _whole(figure, shoes)
    clothes = [whole] if whole else _separates(figure, lower, shoes)
    pieces = [worn.piece for worn in (*clothes, shoes)] + _on_the_head(figure, hat)
    if look.carries != Carries.NONE:
        bag = bags.carried(Outside(figure, polygons.joined([worn.piece for worn in clothes])))
        pieces.append(replace(fabrics.dyed(look, bag, *fabrics.bag_cloth(look)), name="Bag"))

    covers = [*(worn.covers for worn in (*clothes, shoes)), headwear.under_hat(figure, hat)]
    # A hand that bends comes out of its cuff.
    wrists = (figure.arm > 0.5) & (figure.down_arm(figure.points) > 0.92)
    under = np.minimum(np.max(covers, 0), np.where(wrists, 0.8 * GONE, 1))
    under = np.pad(under, (0, BASE_POINTS - SKIN_POINTS))
    depth = _SUNK[look.detail] * figure.scale * ease(under, 0.004, GONE + 0.01)
    socks = lower.length >= 2 and not lower.slim and styles.shoe_style(look).stock is not None
    return Outfit(
        [piece.at(piece.points * figure.scale) for piece in pieces],
        under > GONE,
        replace(shaped, points=shaped.points - shaped.normals * depth[:, None]),
        figure,
        (figure.hip, fabrics.TIGHTS)
        if lower.tights
        else (figure.knee * socks, fabrics.socks(look)),
    )
