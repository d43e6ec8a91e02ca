"""Hair styles in head space: a cap on the scalp, and sculpted locks over it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ...motion.signals import ease
from ..look import Hair
from ..palettes import Paint
from .skull import direction, over_scalp
from .surface import SkinnedMesh, blend, bound_to, curve, joined, rounded, sheet, swept, tube

# Degrees round from the front, and the hairline's degrees above the eyes there.
_SQUARE = (
    (0, 22, 40, 50, 60, 70, 78, 84, 92, 104, 116, 135, 180),
    (37, 38, 38, 28, 14, -10, -12, 10, 13, 8, -18, -34, -42),
)
_ROUND = (
    (0, 20, 40, 55, 68, 78, 84, 92, 104, 116, 135, 180),
    (39, 38, 32, 20, 4, -4, 9, 12, 7, -18, -34, -40),
)
_HALF = np.array([0, 10, 20, 30, 40, 50, 60, 69, 77, 84, 93, 104, 116, 130, 146, 163])
_AROUND = np.concatenate([[-180], -_HALF[:0:-1], _HALF])

_Way = Sequence[tuple[float, float]]  # Bezier controls, as degrees round and up


def _around(light: bool) -> Array:
    return _AROUND[::2] if light else _AROUND


def _cap(hairline: tuple, sides: float, top: float, light: bool) -> SkinnedMesh:
    """Hair this thick at the sides and on top, with a rounded edge along the hairline."""
    around = _around(light)
    edge = np.interp(np.abs(around), *hairline)
    rise = np.array(
        [0, 0.02, 0.2, 0.45, 0.72, 1]
        if light
        else [0, 0.01, 0.06, 0.15, 0.27, 0.4, 0.55, 0.7, 0.85, 1]
    )[:, None]
    up = edge + (86 - edge) * rise
    thickness = sides + (top - sides) * ease(up, 10, 60)
    lift = thickness * np.interp(rise, (0, 0.01, 0.06, 0.15, 0.3), (0, 0.3, 0.62, 0.88, 1))
    lift = lift + np.where(rise > 0, 0.002 if light else 0.0005, -0.003)
    return tube(over_scalp(direction(around, up), lift), Paint.HAIR, caps=(False, True))


def _locks(
    ways: Sequence[_Way], lift: Sequence[float], width: float, depth: float = 0.006
) -> SkinnedMesh:
    """Tapering locks that lie on the scalp. `lift` runs from root to tip."""
    count = 11
    share = np.linspace(0, 1, count)
    aims = unit(np.array([curve(direction(*np.transpose(way)), count) for way in ways]))
    paths = over_scalp(aims, curve(np.array(lift)[:, None], count)[:, 0])
    taper = np.interp(share, (0, 0.15, 0.4, 0.7, 0.88, 1), (0.35, 0.8, 1, 0.85, 0.5, 0.06))
    return joined(
        [
            swept(path, width * taper, depth * taper, aim, Paint.HAIR)
            for path, aim in zip(paths, aims, strict=True)
        ]
    )


def _fan(first: _Way, last: _Way, count: int) -> list[_Way]:
    return [way.tolist() for way in np.linspace(first, last, count)]


def _short(light: bool) -> list[SkinnedMesh]:
    parts = [_cap(_SQUARE, 0.007, 0.014, light)]
    if not light:
        swept_over = [
            [(42, 48), (10, 50), (-22, 38), (-46, 26)],
            [(36, 44), (18, 42), (0, 34), (-18, 28)],
            [(48, 54), (5, 66), (-40, 48), (-60, 24)],
            [(64, 60), (0, 84), (-62, 58), (-76, 24)],
            [(92, 63), (-90, 88), (-90, 58), (-96, 26)],
            [(122, 61), (-170, 78), (-120, 52), (-120, 18)],
            [(148, 56), (-175, 58), (-150, 38), (-146, 4)],
        ]
        parts.append(_locks(swept_over, (0.008, 0.026, 0.016, 0.005), 0.02, 0.007))
        down = _fan(
            [(46, 47), (60, 42), (72, 30), (84, 19)],
            [(165, 52), (172, 36), (178, 18), (180, -6)],
            5,
        )
        parts.append(_locks(down, (0.008, 0.015, 0.008, 0.005), 0.02, 0.005))
    return parts


def _quiff(light: bool) -> list[SkinnedMesh]:
    parts = [_cap(_SQUARE, 0.005, 0.018 if light else 0.012, light)]
    if not light:
        front = [
            [(start + 4, 38), (start - 2, 46), (start * 1.4 - 24, 62), (end, up)]
            for start, end, up in (
                (-30, -112, 56),
                (-16, -128, 64),
                (0, -160, 76),
                (16, 140, 74),
                (32, 112, 56),
            )
        ]
        parts.append(_locks(front, (-0.002, 0.038, 0.014, 0.01), 0.024, 0.009))
        back = _fan(
            [(75, 60), (115, 55), (135, 38), (145, 15)],
            [(285, 60), (245, 55), (225, 38), (215, 15)],
            5,
        )
        parts.append(_locks(back, (0.008, 0.018, 0.01, 0.003), 0.022))
    return parts


def _curly(light: bool) -> list[SkinnedMesh]:
    if light:
        return [_cap(_ROUND, 0.02, 0.03, light)]
    around = np.linspace(-180, 180, 72, endpoint=False)
    edge = np.interp(np.abs(around), *_ROUND)
    up = edge + (88 - edge) * np.linspace(0, 1, 26)[:, None] ** 1.35
    aims = direction(around, up)
    # A golden-angle spiral spreads the curls evenly; each is a dome about its centre.
    index = np.arange(170)
    curls = direction(index * 137.508, np.degrees(np.arcsin(1 - (index + 0.5) / 85)))
    apart = np.arccos(np.minimum((aims @ curls.T).max(-1), 1))
    full = np.sqrt(ease(up - edge, 0, 24)) * (0.45 + 0.55 * ease(up, -30, 45))
    lift = full * (0.038 - 0.3 * apart**2) - 0.001
    return [tube(over_scalp(aims, lift), Paint.HAIR, caps=(False, True))]


def _parted() -> list[SkinnedMesh]:
    """Two wings that sweep from a parting across the brow and back over the ears."""
    wide = _fan(
        [(20, 44), (-12, 38), (-52, 24), (-78, -4)], [(30, 70), (-50, 76), (-88, 45), (-102, 8)], 4
    )
    narrow = _fan(
        [(20, 44), (42, 38), (62, 22), (78, -4)], [(30, 70), (72, 62), (92, 40), (102, 8)], 3
    )
    return [_locks(wide + narrow, (0.005, 0.022, 0.012, 0.01), 0.019, 0.007)]


def _falling(length: float, light: bool) -> SkinnedMesh:
    """A curtain round the sides and back that ends `length` below the eyes."""
    around = np.linspace(62, 298, 9 if light else 37)
    ups = np.array([70, 40, 10] if light else [80, 64, 48, 32, 16, 2])[:, None]
    edge = ease(180 - np.abs(around - 180), 62, 84)
    ripple = 0 if light else 0.0028 * (np.arange(len(around)) % 3 > 0)
    lift = (0.005 + 0.011 * edge + ripple) * ease(ups, 100, 30)
    upper = over_scalp(direction(around, ups), lift)
    fall = np.array([0.5, 1.0] if light else [0.2, 0.42, 0.64, 0.82, 0.94, 1.0])[:, None]
    lower = np.repeat(upper[-1:], len(fall), 0)
    long = length > 0.15
    back = ease(180 - np.abs(around - 180), 60, 130)
    drop = length * ((0.62 + 0.38 * back) if long else 1 - 0.1 * back) + ripple
    lower[..., 2] -= fall * drop
    narrowing = np.interp(fall, (0, 0.3, 0.65, 0.85, 1), (1, 1.03, 1.0, 0.94, 0.84))
    lower[..., 0] *= narrowing
    lower[..., 1] *= narrowing
    if long:  # it is swept behind the shoulders
        lower[..., 1] = blend(
            lower[..., 1:2], 0.085 + 0.42 * lower[..., 1:2], ease(-lower[..., 2], 0.02, 0.22)
        )[..., 0]
    outer = np.concatenate([upper, lower])[::-1]
    inner = outer[:, ::-1][:, 1:-1:3].copy()
    middle = vectors(0, outer[..., 1].mean(1, keepdims=True) - 0.025, inner[..., 2] + 0.002)
    rings = np.concatenate([outer, blend(inner, middle, 0.42)], 1)
    rings = rings[:, : rings.shape[1] // 2 * 2]
    resting = ease(rings[..., 2], -0.06, -0.2)
    weights = blend(bound_to("head"), bound_to("upper_chest"), 0.85 * resting)
    tips = rings[:1].copy()
    tips[0, : len(around)] = blend(outer[0], middle[0].mean(0), 0.3)
    return tube(np.concatenate([tips, rings]), Paint.HAIR, np.concatenate([weights[:1], weights]))


def _tied(knot: float, light: bool) -> list[SkinnedMesh]:
    """Hair drawn back to a knot, this many degrees above the back of the head."""
    parts = [_cap(_ROUND, 0.006, 0.011, light)]
    if not light:
        ways = [
            [(side * start, low), (side * (start + 25), mid), (side * 140, high), (180, knot)]
            for side in (1, -1)
            for start, low, mid, high in (
                (6, 40, 66, 75),
                (10, 39, 44, 50),
                (36, 34, 24, 30),
                (62, 14, 20, 14),
                (118, -14, -8, 0),
            )
        ]
        parts.append(_locks(ways, (0.0, 0.013, 0.008, 0.007), 0.022, 0.0045))
    return parts


def _ponytail(light: bool) -> list[SkinnedMesh]:
    path = curve(
        [(0, 0.092, 0.042), (0, 0.165, 0.08), (0, 0.15, -0.04), (0, 0.135, -0.14)],
        6 if light else 12,
    )
    share = np.linspace(0, 1, len(path))
    girth = np.interp(share, (0, 0.12, 0.4, 0.7, 1), (0.012, 0.012, 0.022, 0.018, 0.002))
    strands = [(0, 0, 0)] if light else [(0.5, 0.2, 0.1), (-0.5, 0.2, 0.1), (0, -0.35, -0.2)]
    tail = [
        swept(
            path + girth[:, None] * shift,
            girth,
            girth,
            (1, 0, 0),
            Paint.HAIR,
            sides=6 if light else 8,
        )
        for shift in strands
    ]
    band = swept(
        curve([(0, 0.106, 0.048), (0, 0.116, 0.052)], 2),
        0.02,
        0.02,
        (1, 0, 0),
        Paint.ACCENT,
        sides=8,
    )
    return [*_tied(25, light), *tail, band]


def _bun(light: bool) -> list[SkinnedMesh]:
    centre = over_scalp(direction(180, 46), 0.028)
    bun = rounded(centre, (0.04, 0.036, 0.034), Paint.HAIR, sides=6 if light else 14)
    return [*_tied(44, light), bun]


def _receding(light: bool) -> list[SkinnedMesh]:
    half = np.array([68, 77, 84, 93, 104, 116, 130, 146, 163])
    around = np.concatenate([half, [180], 360 - half[::-1]])[:: 2 if light else 1]
    back = 180 - np.abs(around - 180)
    low, high = np.interp(back, *_SQUARE), np.interp(back, (68, 80, 110, 180), (14, 30, 36, 26))
    rise = np.array([0, 0.05, 0.3, 0.6, 0.92, 1])[:, None]
    lift = np.array([-0.002, 0.004, 0.008, 0.008, 0.004, -0.002])[:, None]
    lift = np.where(back > 68, lift + 0.002 * light, -0.002)
    rows = over_scalp(direction(around, low + (high - low) * rise), lift)
    return [sheet(rows, Paint.HAIR)]


@cache
def hair(style: Hair, parting: int, light: bool) -> tuple[SkinnedMesh, ...]:
    if parting < 0:
        return tuple(
            replace(part, points=part.points * (-1, 1, 1)).flipped()
            for part in hair(style, 1, light)
        )
    if style in (Hair.BOB, Hair.LONG):
        length = 0.105 if style == Hair.BOB else 0.25
        wings = [] if light else _parted()
        return (joined([_cap(_ROUND, 0.008, 0.011, light), _falling(length, light), *wings]),)
    if style == Hair.BALD:
        return ()
    if style == Hair.CROPPED:
        return (_cap(_SQUARE, 0.003, 0.007, light),)
    make = {
        Hair.SHORT: _short,
        Hair.QUIFF: _quiff,
        Hair.CURLY: _curly,
        Hair.PONYTAIL: _ponytail,
        Hair.BUN: _bun,
        Hair.RECEDING: _receding,
    }[style]
    return (joined(make(light)),)
