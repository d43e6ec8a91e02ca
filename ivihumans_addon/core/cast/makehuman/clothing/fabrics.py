"""Dye garments in a look's colours: a `Shading` for each `Slot`."""

from dataclasses import replace

import numpy as np

from ... import palettes
from ...look import Carries, Detail, Look, Occasion, Season, Top
from ...model import Piece
from ...palettes import Colour, Paint
from ...shading import Pattern, Shading, Stuff
from ...skinning import pruned
from .catalogue import LOGOS
from .garments import Garment
from .panels import Slot
from .styles import Hat, between, is_woman, pick

_ROUGHNESS = {Stuff.LEATHER: 0.42, Stuff.NYLON: 0.55, Stuff.METAL: 0.3, Stuff.PLASTIC: 0.35}
_CHALK: Colour = (0.72, 0.7, 0.65)
_INK: Colour = (0.015, 0.02, 0.04)
_BLACK: Colour = (0.012, 0.012, 0.013)
# The least and the greatest repeat in metres, and the share of the second colour.
_REPEATS = {
    Pattern.HOOPS: (0.016, 0.06, 0.35),
    Pattern.STRIPES: (0.008, 0.02, 0.3),
    Pattern.CHECK: (0.014, 0.06, 0.4),
    Pattern.DOTS: (0.014, 0.03, 0.3),
    Pattern.PRINT: (0.03, 0.07, 0.4),
    Pattern.DIAGONAL: (0.015, 0.03, 0.3),
}


def plain(stuff: Stuff, colour: Colour) -> Shading:
    return Shading(stuff, colour, _ROUGHNESS.get(stuff, 0.85), textured=True)


TIGHTS = Shading(Stuff.NYLON, (0.016, 0.014, 0.015), 0.6, textured=True)


def socks(look: Look) -> Shading:
    return plain(Stuff.JERSEY, _CHALK if look.occasion == Occasion.SPORT else _BLACK)


def hat_cloth(look: Look, hat: Hat) -> Shading:
    if hat == Hat.HARD_HAT:
        return plain(Stuff.PLASTIC, pick(look, "helmet", {_CHALK: 2, (0.75, 0.52, 0.03): 1}))
    if hat == Hat.FELT:
        return plain(Stuff.WOOL, palettes.tinted(look.colours[Paint.TOP], (0.4, 0.4, 0.4)))
    return plain(Stuff.KNIT if hat == Hat.BEANIE else Stuff.CLOTH, look.colours[Paint.ACCENT])


def bag_cloth(look: Look) -> tuple[Shading, Paint]:
    if look.carries == Carries.BACKPACK:
        return plain(Stuff.NYLON, look.colours[Paint.ACCENT]), Paint.ACCENT
    return plain(Stuff.LEATHER, look.colours[Paint.LEATHER]), Paint.LEATHER


def patterned(look: Look, trait: str, cloth: Shading, odds: dict[Pattern, float]) -> Shading:
    """`odds` are against 1 for plain cloth."""
    pattern = pick(look, f"{trait} pattern", {Pattern.PLAIN: 1.0, **odds})
    if pattern == Pattern.PLAIN:
        return cloth
    least, most, share = _REPEATS[pattern]
    strength = between(look, f"{trait} strength", 0.3, 0.9)
    if sum(cloth.colour) < 0.75:
        second = palettes.mixed(cloth.colour, _CHALK, strength**2 * 0.7)
    else:
        second = palettes.mixed(cloth.colour, _INK, strength)
    size = round(between(look, f"{trait} repeat", least, most), 3)
    return replace(
        cloth, pattern=pattern, pattern_size=size, pattern_share=share, second_colour=second
    )


def top_cloth(look: Look, stuff: Stuff) -> Shading:
    """A colour that the author chose is worn plain."""
    woman, casual = is_woman(look), look.occasion == Occasion.CASUAL
    odds: dict[Top, dict[Pattern, float]] = {
        Top.T_SHIRT: {Pattern.HOOPS: 0.3 * casual},
        Top.SWEATER: {Pattern.HOOPS: 0.25 * casual},
        Top.SHIRT: {
            Pattern.STRIPES: 0.3,
            Pattern.CHECK: 0.1 if woman else 0.2 if look.occasion == Occasion.OFFICE else 0.9,
            Pattern.DOTS: 0.15 * woman,
            Pattern.PRINT: 0.2 * woman,
        },
        Top.DRESS: {Pattern.DOTS: 0.25, Pattern.PRINT: 0.4 + 0.7 * casual, Pattern.HOOPS: 0.1},
    }
    cloth = plain(stuff, look.colours[Paint.TOP])
    return patterned(
        look, "top", cloth, {} if "top_colour" in look.chosen else odds.get(look.top, {})
    )


def mapped(cloth: Shading, garment: Garment, contrast: float) -> Shading:
    """With the garment's folds, and so much of the light and dark of its colour map."""
    textures = garment.asset.material.textures
    cloth = replace(cloth, normal_map=textures.get("normalmap"))
    if not contrast:
        return cloth
    return replace(
        cloth,
        colour_map=textures.get("diffuse"),
        map_mean=garment.mean_colour,
        contrast=round(contrast, 2),
        erased=LOGOS.get(garment.asset.name),
    )


def dyed(look: Look, piece: Piece, cloth: Shading, paint: Paint) -> Piece:
    """Finished: of this cloth, with the look's colours for whatever else it has."""
    colours = look.colours
    bare = replace(cloth, colour_map=None, normal_map=None, map_mean=None, erased=None)
    if look.detail == Detail.FAR:  # Such a garment has lost its UVs, and with them its grain.
        across, deep, up = piece.points[piece.corners].T
        cloth, piece = bare, replace(piece, grain=np.column_stack([across + deep, up]))
    darker = palettes.tinted(cloth.colour, (0.8, 0.8, 0.8))
    accent = plain(Stuff.CLOTH, colours[Paint.ACCENT])
    inner, easy = (
        plain(Stuff.CLOTH, colours[Paint.INNER]),
        look.top == Top.JACKET and look.occasion != Occasion.OFFICE,
    )
    casual = {Pattern.CHECK: 0.4 * easy, Pattern.HOOPS: 0.3 * easy * is_woman(look)}
    cold = look.season == Season.WINTER  # when it is a scarf more often than a tie
    shirt = look.top == Top.SHIRT or look.top == Top.DRESS

    slots = {
        Slot.CLOTH: (cloth, paint),
        Slot.PLAIN: (bare, paint),
        Slot.TRIM: (plain(cloth.stuff, darker), Paint.TRIM),
        Slot.INNER: (patterned(look, "inner", inner, casual), Paint.INNER),
        Slot.TIE: (
            patterned(look, "tie", accent, {Pattern.CHECK if cold else Pattern.DIAGONAL: 0.6}),
            Paint.ACCENT,
        ),
        Slot.BUTTON: (plain(Stuff.PLASTIC, _CHALK if shirt else _BLACK), Paint.DARK),
        Slot.LEATHER: (plain(Stuff.LEATHER, colours[Paint.LEATHER]), Paint.LEATHER),
        Slot.METAL: (plain(Stuff.METAL, (0.55, 0.53, 0.5)), Paint.DARK),
        Slot.LINING: (plain(cloth.stuff, palettes.tinted(cloth.colour, (0.15, 0.15, 0.15))), paint),
        Slot.SOCK: (socks(look), Paint.DARK),
        Slot.SOLE: (
            plain(Stuff.LEATHER, palettes.tinted(colours[Paint.SOLES], (0.7, 0.7, 0.7))),
            Paint.SOLES,
        ),
        Slot.SCREEN: (Shading(Stuff.SCREEN, palettes.SCREEN, 0.1), Paint.SCREEN),
        Slot.GLASS: (Shading(Stuff.GLASS, (1.0, 1.0, 1.0), 0.0), Paint.WHITE),
        Slot.FRAME: (plain(Stuff.PLASTIC, _BLACK), Paint.DARK),
    }
    shadings, paints = zip(*(slots[slot] for slot in Slot), strict=True)
    weights, crowded = piece.weights.copy(), np.count_nonzero(piece.weights, 1) > 4
    weights[crowded] = pruned(weights[crowded])
    return replace(
        piece, name=paint.name.title(), shadings=shadings, paints=paints, weights=weights
    )
