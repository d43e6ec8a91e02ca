"""The shadings of a realistic person's skin, eyes, hair and teeth."""

from pathlib import Path

import numpy as np

from ...arrays import Array
from ..look import Body, Look, maturity
from ..palettes import Colour, Paint, mixed, tinted
from ..shading import IRIS_RADIUS, IRISES, Shading, Stuff
from ..textures import mean_colour
from .library import Library, Material

CORNEA = Shading(Stuff.CORNEA, (1.0, 1.0, 1.0), 0.04)

_GREY: Colour = (0.38, 0.365, 0.34)
_LIPSTICKS: tuple[Colour, ...] = ((0.36, 0.05, 0.055), (0.42, 0.11, 0.11), (0.24, 0.045, 0.055))
_AGES = {"young": 20, "middleage": 50, "old": 76}  # years at which each skin map looks right
_ANCESTRIES = ("african", "asian", "caucasian")


def _faded(colour: Colour, share: float) -> Colour:
    return mixed(colour, (colour[1], colour[1], colour[1]), share)


def _hair_colours(look: Look) -> tuple[Colour, float]:
    """The colour that it had, and the share of it that has gone grey."""
    if "hair_colour" in look.chosen:
        return look.colours[Paint.HAIR], 0.0
    # Melanin absorbs blue most, and its red kind spares red still more.
    fairness = look.ancestry[2] * float(np.interp(look.tone, (0.15, 0.55), (1, 0.2)))
    dyed = look.body == Body.FEMININE and look.age > 17 and look.throw("dyes hair") < 0.25
    fairness = max(fairness, 0.55 * dyed * (1 - look.ancestry[0]), 0.12)
    melanin = 1 - fairness * look.throw("hair shade") ** 0.9
    ginger = fairness > 0.5 and melanin < 0.7 and look.throw("ginger") < 0.14
    ladder = np.log(
        [(0.44, 0.31, 0.16), (0.16, 0.088, 0.04), (0.045, 0.023, 0.012), (0.012, 0.009, 0.0075)]
    )
    red, green, blue = (float(np.exp(np.interp(melanin, (0, 0.35, 0.68, 1), c))) for c in ladder.T)
    colour = tinted((red, green, blue), (1.25, 0.72, 0.5)) if ginger else (red, green, blue)
    begins = 36 + 22 * look.throw("greying") + 16 * dyed
    grey = float(np.interp(look.age, (begins, begins + 26), (0, 1)))
    return _faded(colour, 0.75 * grey), grey


def _skin_map(library: Library, look: Look) -> Path | None:
    """Of those that are tagged or named for a sex, an age and an ancestry, the nearest."""

    def misfit(material: Material) -> float:
        words = {*material.tags, *material.name.lower().split("_")}
        age = next((years for word, years in _AGES.items() if word in words), 200)
        likeness = sum(
            s for s, word in zip(look.ancestry, _ANCESTRIES, strict=True) if word in words
        )
        sex = "female" if look.body == Body.FEMININE or look.age < 15 else "male"
        unfit = 9 * bool(words & {"suit", "special", "tattoo", "toon"}) + 2 * (sex not in words)
        return unfit + abs(age - look.age) / 40 - likeness + 0.1 * look.throw(material.name)

    mapped = [each for each in library.materials("skins") if "diffuse" in each.textures]
    return min(mapped, key=misfit).textures["diffuse"] if mapped else None


def _face_uvs(library: Library) -> Array:
    skin = library.skin
    x, y, z = skin.points[skin.corners].T
    cheeks = (np.abs(x) > 0.03) & (y < -0.1) & (z > 0.67) & (z < 0.715)
    brow = (y < -0.13) & (z > 0.755) & (z < 0.79)
    return np.asarray(skin.uvs)[cheeks | brow]


def skin(library: Library, look: Look) -> Shading:
    colour, path = look.colours[Paint.SKIN], _skin_map(library, look)
    hair, grey = _hair_colours(look)
    lips = tinted(colour, mixed((0.8, 0.5, 0.55), (0.85, 0.62, 0.75), look.tone))
    if look.body == Body.FEMININE and look.throw("make-up") * maturity(look.age) > 0.55:
        stick = _LIPSTICKS[int(look.throw("lipstick") * len(_LIPSTICKS))]
        lips = mixed(lips, stick, 0.7 - 0.45 * look.tone)
    return Shading(
        Stuff.SKIN,
        colour,
        0.44 + 0.08 * look.throw("shine"),
        path,
        map_mean=path and mean_colour(path, library.kept("face", lambda: _face_uvs(library))),
        contrast=1.15 - 0.5 * look.ancestry[0],
        second_colour=mixed(tinted(hair, (0.6, 0.58, 0.58)), _GREY, 0.55 * grey**2),
        lip_colour=lips,
        age=float(np.interp(look.age, (8, 30, 85), (0, 0.2, 1))),
        textured=True,
    )


def eyes(library: Library, look: Look) -> Shading:
    """One map serves all, dyed: that whose iris has the clearest fibres."""
    maps = {
        m.name: m.textures["diffuse"] for m in library.materials("eyes") if "diffuse" in m.textures
    }
    path = maps.get("brownlight") or next(iter(maps.values()), None)
    colour = look.colours[Paint.IRIS]
    if "eye_colour" not in look.chosen:
        colour = tinted(_faded(colour, 0.3), (0.72, 0.72, 0.72))
    turns = np.linspace(0, 2 * np.pi, 90)
    ring = IRISES[0] + 0.62 * IRIS_RADIUS * np.column_stack([np.cos(turns), np.sin(turns)])
    mean = path and mean_colour(path, ring)
    return Shading(Stuff.EYE, colour, 0.25, path, map_mean=mean, contrast=0.8, textured=True)


def hair(look: Look, colour_map: Path | None, uvs: Array | None) -> Shading:
    """Its piece should have the attribute `FLOW`, from `strands.flow`."""
    colour, grey = _hair_colours(look)
    mean = mean_colour(colour_map, uvs) if colour_map and uvs is not None else None
    return Shading(
        Stuff.HAIR,
        colour,
        0.38,
        colour_map,
        map_mean=mean,
        # The maps have highlights painted in, which pale hair would exaggerate.
        contrast=0.75 - 0.8 * max(colour[1], _GREY[1] * grey),
        second_colour=_GREY,
        age=grey,
        textured=True,
    )


def brows(look: Look, colour_map: Path | None) -> Shading:
    colour, grey = _hair_colours(look)
    colour = mixed(tinted(colour, (0.4, 0.38, 0.38)), _GREY, 0.4 * grey**2)
    return Shading(Stuff.BROWS, colour, 0.6, colour_map, contrast=0.62 + 0.35 * look.throw("brows"))


def lashes(look: Look, colour_map: Path | None) -> Shading:
    made_up = (look.body == Body.FEMININE) * maturity(look.age) * look.throw("make-up") > 0.3
    return Shading(
        Stuff.BROWS, (0.012, 0.009, 0.007), 0.6, colour_map, contrast=0.5 + 0.35 * made_up
    )


def teeth(colour_map: Path | None) -> Shading:
    """The tongue too."""
    return Shading(Stuff.TEETH, (0.62, 0.57, 0.48), 0.25, colour_map)
