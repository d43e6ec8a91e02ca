"""One person's head, put together in head space from parts that everyone shares."""

from functools import cache

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ..look import Beard, Body, Finish, Glasses, Hair, Look
from ..palettes import Paint
from . import face
from .expressions import features, shapes
from .hair import hair
from .skull import direction, on_face, on_skin
from .surface import SkinnedMesh, both_sides, curve, joined, sheet, squared, swept, tube


@cache
def _beard(style: Beard, light: bool) -> SkinnedMesh:
    line = curve(
        [(0, -0.0535), (0.014, -0.051), (0.025, -0.055), (0.031, -0.069)], 3 if light else 7
    )
    taper = np.interp(
        np.linspace(0, 1, len(line)), (0, 0.3, 1), (0.75, 1, 0.55 if style == Beard.FULL else 0.2)
    )
    moustache = both_sides(
        swept(on_face(*line.T), 0.0052 * taper, 0.004 * taper, (0, -1, 0), Paint.BROWS)
    )
    if style == Beard.MOUSTACHE:
        return moustache
    half = np.array([7, 14, 19, 23, 30, 40, 52, 64, 74, 82])
    around = np.concatenate([-half[::-1], [0], half])[:: 2 if light else 1]
    off = np.abs(around)
    top = np.interp(off, (0, 14, 19, 23, 40, 64, 74, 82), (-43, -43, -41.5, -35, -34, -24, -6, -6))
    bottom = np.interp(off, (0, 40, 64, 82), (-72, -70, -62, -42))
    rise = np.array([0, 0.1, 0.3, 0.45, 0.6, 0.75, 0.88, 0.97, 1])[:, None]
    aims = direction(around, bottom + (top - bottom) * rise)
    lift = np.interp(
        rise, (0, 0.1, 0.5, 0.88, 0.97, 1), (-0.002, 0.004, 0.009, 0.0045, 0.002, -0.001)
    )
    lift = np.where(off < 82, lift * np.interp(off, (0, 74), (1.1, 0.6)), -0.002)
    return joined(
        [moustache, sheet(on_skin(np.zeros(3), aims) + aims * lift[..., None], Paint.BROWS)]
    )


@cache
def _glasses(style: Glasses, light: bool) -> SkinnedMesh:
    angle = np.linspace(0, 2 * np.pi, 8 if light else 20, endpoint=False)
    squareness, tall = (0.0, 0.0205) if style == Glasses.ROUND else (0.45, 0.0155)
    x, z = squared(np.array([np.cos(angle), np.sin(angle)]), squareness)
    grow, back = np.array([(0, 0), (0.0011, -0.0016), (0.0024, 0), (0.0011, 0.0016), (0, 0)]).T[
        ..., None
    ]
    x = 0.0335 + (0.023 + grow) * x
    rim = tube(
        vectors(x, -0.101 + 3.2 * x**2 + back, (tall + grow) * z - 0.002), Paint.DARK
    ).flipped()
    bridge = curve([(0, -0.1015, 0.005), (0.006, -0.1015, 0.005), (0.011, -0.1005, 0.002)], 3)
    arm = curve(
        [
            (0.057, -0.09, 0.004),
            (0.076, -0.092, 0.004),
            (0.078, -0.04, 0.008),
            (0.078, 0.012, 0.01),
        ],
        6,
    )
    wires = [swept(path, 0.0013, 0.0016, (0, 0, 1), Paint.DARK, sides=4) for path in (bridge, arm)]
    return both_sides(joined([rim, *wires]))


@cache
def _face(feminine: bool, beard: Beard) -> tuple[SkinnedMesh, Array, Array]:
    pieces = [face.skin(feminine), face.eyeballs(), face.brows(not feminine), face.inside_mouth()]
    if beard != Beard.NONE:
        pieces.append(face.piece(_beard(beard, False)))
    whole = face.assembled(pieces)
    return whole.surface, features(whole.surface.points), shapes(whole)


@cache
def _still_face(beard: Beard, light: bool, painted: bool) -> tuple[SkinnedMesh, Array]:
    parts = [face.plain_head(light)]
    if painted:
        parts.append(face.painted_features())
    if beard != Beard.NONE:
        parts.append(_beard(beard, light))
    whole = joined(parts)
    return whole, features(whole.points)


def face_of(look: Look) -> tuple[SkinnedMesh, Array | None]:
    """The face and its shapes. A light one has none, nor has a ghost, whose insides would show."""
    if look.light or look.finish == Finish.GHOST:
        surface, inborn = _still_face(look.beard, look.light, look.finish == Finish.COLOUR)
        moves = None
    else:
        surface, inborn, moves = _face(look.body == Body.FEMININE, look.beard)
    return surface.at(surface.points + np.einsum("f,fnk->nk", look.features, inborn)), moves


def worn_on_head(look: Look) -> list[SkinnedMesh]:
    # Through a ghost, every lock would show as a darker patch.
    parts = list(hair(look.hair, look.parting, look.light or look.finish == Finish.GHOST))
    if look.hair not in (Hair.BOB, Hair.LONG):
        parts.append(face.ears(look.light))
    if look.glasses != Glasses.NONE:
        parts.append(_glasses(look.glasses, look.light))
    return parts
