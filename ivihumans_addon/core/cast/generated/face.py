"""The face in head space: skin with openings for the eyes and mouth, and what sits in them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ...motion.signals import ease
from ..palettes import Paint
from .skull import EYE, EYE_RADIUS, MOUTH_LEVEL, direction, melted, on_face, on_skin
from .surface import (
    SkinnedMesh,
    blend,
    both_sides,
    bound_to,
    curve,
    joined,
    rounded,
    sheet,
    swept,
    tube,
)

# The skin's grid: degrees round the left half, and heights of the rows across the face.
_AROUND = np.array(
    [0, 2, 4.2, 6.6, 9.4, 12.6, 16, 20, 24, 28, 32.5, 37.5, 43, 51, 61, 73, 87, 104, 123, 142, 161]
)
_CHEEKS = (-84, -78, -72, -66, -60, -54, -49, -45.5, -42.5, -39, -35, -30.5, -25)
_LEVELS = 1e-3 * np.array([*_CHEEKS, -18, -12, -6, 0, 6, 12, 19, 27, 36])
_UNDER = (-84, -60, -42, -31, -24, -18, -12, -6)  # degrees, fanning from the lowest level
_OVER = (9, 20, 33, 48, 65, 85)
_MIDDLE = len(_AROUND)  # the column down the nose
_ROW = len(_UNDER)
# First and last row, first and last column of the openings.
_EYE_OPENING = (_ROW + 13, _ROW + 19, _MIDDLE + 4, _MIDDLE + 12)
_MOUTH_OPENING = (_ROW, _ROW + 6, _MIDDLE - 8, _MIDDLE + 8)
MOUTH_WIDTH = 0.025  # from the middle to a corner
LID_RADIUS = EYE_RADIUS + 0.0017


@dataclass(frozen=True, eq=False)
class Piece:
    """A surface, and what the expressions need to know of each of its points; each (n,)."""

    surface: SkinnedMesh
    lid: Array  # how much of a blink it follows: to 1 on the upper lid, to -1 on the lower
    lip: Array  # to 1 on the upper lip, to -1 on the lower
    role: Array  # "skin", "eye", "skull", "jaw" or "tongue"


def piece(
    surface: SkinnedMesh, role: str = "skin", lid: float | Array = 0.0, lip: float | Array = 0.0
) -> Piece:
    count = len(surface.points)
    return Piece(surface, np.resize(lid, count), np.resize(lip, count), np.full(count, role, "U6"))


def assembled(pieces: list[Piece]) -> Piece:
    return Piece(
        joined([part.surface for part in pieces]),
        np.concatenate([part.lid for part in pieces]),
        np.concatenate([part.lip for part in pieces]),
        np.concatenate([part.role for part in pieces]),
    )


@cache
def _grid() -> Array:
    around = np.concatenate([[-180], -_AROUND[:0:-1], _AROUND])
    levels = np.concatenate([[_LEVELS[0]] * len(_UNDER), _LEVELS, [_LEVELS[-1]] * len(_OVER)])
    ups = np.concatenate([_UNDER, np.zeros(len(_LEVELS)), _OVER])
    # Towards the poles the columns even out, lest the fine ones of the face crease the scalp.
    even = np.linspace(-180, 180, len(around), endpoint=False)
    around = blend(around, even, 0.8 * ease(np.abs(ups), 10, 90))
    return on_skin(vectors(0, 0, levels[:, None]), direction(around, ups[:, None]))


def plain_head(light: bool) -> SkinnedMesh:
    """A head with a nose but no openings."""
    grid = _grid()
    if light:
        half = np.array([3, 7, 12, 15, 17, 19])
        columns = [0, *(_MIDDLE - half[::-1]), _MIDDLE, *(_MIDDLE + half)]
        grid = grid[[0, 3, 5, 8, 11, 15, 18, 22, 25, 28, 31, 33, 34, 35]][:, columns]
    return tube(grid, Paint.SKIN, caps=(True, True))


def _rim(opening: tuple[int, int, int, int]) -> tuple[Array, Array]:
    """The grid's points round an opening, counter-clockwise, and an angle for each."""
    low, high, left, right = opening
    places = [(row, right) for row in range(low, high)]
    places += [(high, column) for column in range(right, left, -1)]
    places += [(row, left) for row in range(high, low, -1)]
    places += [(low, column) for column in range(left, right)]
    rows, columns = np.roll(places, -((high - low) // 2), 0).T
    angles = np.linspace(0, 2 * np.pi, len(rows), endpoint=False)
    return rows * _grid().shape[1] + columns, angles


def lid_edges(x: Array) -> tuple[Array, Array]:
    """The heights of the open upper and lower lid's edge, at a distance from the nose."""
    across = np.clip((x - EYE[0]) / 0.0152, -1, 1)
    arch = 1 - across**2
    slant = -0.0008 + 0.001 * across
    upper = slant + 0.0083 * arch**0.68 * (1 - 0.12 * across)
    return upper, slant - 0.0058 * arch**0.8 * (1 + 0.15 * across)


def over_eyeball(x: Array, z: Array, radius: float | Array) -> Array:
    """The y of a sphere about the eye, seen from the front."""
    return EYE[1] - np.sqrt(np.maximum(radius**2 - (x - EYE[0]) ** 2 - (z - EYE[2]) ** 2, 0))


def _lids(lashes: bool) -> tuple[Array, Array, Array]:
    """Loops from the rim of the left opening in to the eyeball, their paints and their `lid`."""
    index, angle = _rim(_EYE_OPENING)
    rim = _grid().reshape(-1, 3)[index]
    x = EYE[0] + 0.0152 * np.cos(angle)
    upper = np.sin(angle) > -1e-6
    edge = vectors(x, 0, np.where(upper, *lid_edges(x)))
    arch = np.maximum(np.sin(angle), 0) ** 0.5
    line = 0.04 + arch * (0.15 + 0.07 * np.cos(angle) if lashes else 0.08)
    line += 0.1 * lashes * np.exp(-((angle - 0.25) ** 2) / 0.1)
    shares = np.array(np.broadcast_arrays(1, 0.72, 0.46, line, 0, 0))
    loops = blend(edge, rim, shares)
    x, z = loops[..., 0], loops[..., 2]
    skin = on_face(x, z)[..., 1]
    ball = over_eyeball(x, z, LID_RADIUS)
    hug = over_eyeball(edge[:, 0], edge[:, 2], LID_RADIUS) - skin[-1]
    loops[..., 1] = melted(skin + hug * ease(shares, 1, 0), ball + 0.0004, 0.002)
    loops[-1, :, 1] = over_eyeball(x[-1], z[-1], EYE_RADIUS - 0.001)
    loops[0] = rim
    paints = np.full((5, len(angle)), Paint.SKIN)
    paints[3:, angle < np.pi - 0.1] = Paint.DARK
    follows = np.array([0, 0.15, 0.5, 0.95, 1, 1])[:, None] * np.where(upper, 1, -1)
    return loops, paints, follows


def mouth_line(x: Array) -> Array:
    """The height at which the lips meet: at rest, the hint of a smile."""
    return MOUTH_LEVEL + 0.0036 * np.minimum(np.abs(x) / MOUTH_WIDTH, 1.3) ** 2.2


def _lips() -> tuple[Array, Array, Array]:
    """Loops from the rim of the opening in to the throat, their paints and their `lip`."""
    index, angle = _rim(_MOUTH_OPENING)
    rim = _grid().reshape(-1, 3)[index]
    side = np.sign(np.round(np.sin(angle), 6))
    across = 0.55 * np.cos(angle) + 0.45 * (2 * np.abs(angle / np.pi - 1) - 1)
    full = (1 - across**2) ** 0.8
    x = MOUTH_WIDTH * across
    bow = 1 - 0.2 * np.exp(-((across / 0.16) ** 2))
    height = full * np.where(side > 0, 0.0056 * bow, -0.0076)
    border = vectors(x * 1.03, 0, mouth_line(x) + height)
    meeting = vectors(x, 0, mouth_line(x) - 0.0001 * side)
    flat = np.array(
        [rim, blend(border, rim, 0.55), blend(border, rim, 0.16), border]
        + [blend(meeting, border, share) for share in (0.6, 0.18, 0)]
    )
    loops = on_face(flat[..., 0], flat[..., 2])
    pout = np.array([0, 0.0003, 0.0012, 0.0024, 0.0038, 0.003, 0.001])[:, None]
    loops[..., 1] += 0.0012 * np.array([0, 0, 0.4, 0.8, 0.9, 1, 1])[:, None] * across**4
    loops[..., 1] -= pout * full
    loops[0] = rim
    inside = [
        loops[-1] * (wide, 1, 1) + vectors(0, deep, tall * np.sin(angle))
        for wide, deep, tall in ((1, 0.0025, 0.0003), (1.15, 0.008, 0.012), (0.7, 0.045, 0.012))
    ]
    paints = np.array([Paint.SKIN] * 3 + [Paint.LIPS] * 3 + [Paint.MOUTH] * 3)[:, None]
    follows = np.array([0, 0.2, 0.5, 0.75, 0.9, 1, 1, 1, 0.6, 0.1])[:, None] * side
    return np.concatenate([loops, inside]), paints, follows


@cache
def skin(lashes: bool) -> Piece:
    grid = _grid()
    width = grid.shape[1]
    whole = tube(grid, Paint.SKIN, caps=(True, True))
    kept = np.ones(len(whole.quads), bool)
    cells = kept[: (len(grid) - 1) * width].reshape(-1, width)
    low, high, left, right = _EYE_OPENING
    cells[low:high, left:right] = cells[low:high, width - right : width - left] = False
    low, high, left, right = _MOUTH_OPENING
    cells[low:high, left:right] = False
    lids, lid_paints, lid = _lids(lashes)
    lips, lip_paints, lip = _lips()
    parts = assembled(
        [
            piece(whole.only(kept)),
            piece(both_sides(tube(lids, lid_paints)), lid=lid),
            piece(tube(lips, lip_paints, caps=(False, True)), lip=lip),
        ]
    )
    surface = parts.surface
    _, first, merged = np.unique(
        np.round(surface.points * np.pi, 7) + 0.0, axis=0, return_index=True, return_inverse=True
    )
    one = SkinnedMesh(
        surface.points[first], merged.ravel()[surface.quads], surface.paints, surface.weights[first]
    )
    return Piece(one, parts.lid[first], parts.lip[first], parts.role[first])


@cache
def eyeballs() -> Piece:
    off_axis = np.radians([115, 85, 60, 42, 27.5, 25, 13.5, 2])[:, None]
    around = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    rings = EYE + EYE_RADIUS * vectors(
        np.sin(off_axis) * np.cos(around), -np.cos(off_axis), np.sin(off_axis) * np.sin(around)
    )
    paints = np.array([Paint.WHITE] * 4 + [Paint.DARK, Paint.IRIS, Paint.DARK])[:, None]
    left = tube(rings, paints, bound_to("left_eye"), caps=(False, True))
    return piece(both_sides(left), "eye")


@cache
def brows(heavy: bool, light: bool = False) -> Piece:
    line = curve(
        [(0.013, 0.021), (0.026, 0.025), (0.045, 0.028 - 0.002 * heavy), (0.056, 0.017)],
        4 if light else 9,
    )
    share = np.linspace(0, 1, len(line))
    width = np.interp(share, (0, 0.12, 0.6, 1), (0.6, 1, 0.85, 0.2)) * (0.004 if heavy else 0.0028)
    path = on_face(*line.T)
    left = swept(
        path, width, 0.0035 if light else 0.0013, unit(path * (1, 1, 0)), Paint.BROWS, sides=4
    )
    return piece(both_sides(left))


@cache
def inside_mouth() -> Piece:
    angle = np.linspace(-1.25, 1.25, 9)
    arch = vectors(0.021 * np.sin(angle), -0.066 - 0.0215 * np.cos(angle), MOUTH_LEVEL)
    upper = arch + vectors(0, 0, np.array([-0.004, 0.008])[:, None])
    lower = arch + vectors(0, 0.002, np.array([-0.012, -0.002])[:, None])
    tongue = rounded((0, -0.064, MOUTH_LEVEL - 0.007), (0.014, 0.017, 0.004), Paint.TONGUE, sides=8)
    return assembled(
        [
            piece(sheet(upper, Paint.WHITE), "skull"),
            piece(sheet(lower, Paint.WHITE), "jaw"),
            piece(tongue, "tongue"),
        ]
    )


@cache
def ears(light: bool) -> SkinnedMesh:
    angle = np.linspace(0, 2 * np.pi, 6 if light else 12, endpoint=False)
    # Size and how far it stands off, from the root, over the rim and into the hollow.
    profile = [(0.6, -0.01), (0.92, -0.002), (1, 0.002), (0.9, 0.005), (0.7, 0.004), (0.55, 0.0)]
    size, off = np.array([*profile, (0.2, -0.001)][:: 2 if light else 1]).T[..., None]
    back = size * 0.0145 * np.cos(angle) * (1 + 0.22 * np.sin(angle))
    up = size * 0.0245 * np.sin(angle)
    rings = vectors(0.074 + off + 0.38 * back + 0.14 * up, 0.008 + back + 0.18 * up, up - 0.014)
    return both_sides(tube(rings, Paint.SKIN, caps=(False, True)))


@cache
def painted_features() -> SkinnedMesh:
    """Eyes, brows and a mouth that read from afar, for the light version."""
    eye = rounded((0.032, -0.0815, 0.0), (0.009, 0.005, 0.0055), Paint.DARK, sides=6)
    x = np.linspace(-0.02, 0.02, 3)
    mouth = swept(
        on_face(x, mouth_line(x)),
        np.array([1, 4, 1]) * 1e-3,
        0.003,
        (0, -1, 0),
        Paint.LIPS,
        sides=4,
    )
    return joined([both_sides(eye), brows(True, True).surface, mouth])
