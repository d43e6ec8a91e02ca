"""Garment parts that are added to the clothed body: skirts, collars, lapels, a hood."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ...motion.signals import ease
from ...motion.skeleton import MIRROR
from ..look import Bottom, Top
from ..palettes import Paint
from .fitting import Fitting
from .surface import (
    SkinnedMesh,
    blend,
    both_sides,
    bound_to,
    finished,
    joined,
    rounded,
    sheet,
    swept,
    welded,
)
from .tailoring import WAIST
from .trunk import Trunk

_COAT_LENGTH, _SKIRT_LENGTH = 0.72, 0.9  # of the thigh


def _skirt(
    trunk: Trunk, waist: float, length: float, flare: float, coat: bool = False
) -> SkinnedMesh:
    """From a share of the trunk down to `length` of the thigh."""
    around = np.linspace(0, np.pi, 9)
    around = np.insert(around, (1, 1, 8), (0.025, 0.07, 3.02) if coat else (0.08, 0.2, 3.02))
    slack = 0.015 if coat else 0.003
    shares = np.array(
        [-0.05, *(s for s in (0.08, 0.2) if s < waist - 0.03), waist, waist + 0.03, waist + 0.04]
    )
    eases = np.interp(
        shares, (-0.05, waist + 0.03, waist + 0.04), (slack + 0.007, slack - 0.002, -0.02)
    )
    upper = trunk.outline(shares[:, None], eases[:, None], around)
    fall = np.array([0.8, 0.97, 1, 0.96, 0.68, 0.36])[:, None]
    hip, knee = upper[0, 0, 2], trunk.knee_level
    lower = np.repeat(upper[:1], len(fall), 0)
    lower[..., 2] = hip + fall * (trunk.level(0) + length * (knee - trunk.level(0)) - hip)
    folds = 0.6 * flare * np.cos(8 * around)
    lower[..., 0] *= 1 + 0.03 * fall**0.5 + (flare + 0.4 * folds) * fall
    lower[..., 1] *= 1 + 0.06 * fall**0.5 + (0.3 * flare - folds) * fall
    # The hem turns in and closes round the legs, so that a seated person stays covered.
    lower[:2, :, :2] *= np.array([(0.6, 0.02), (0.95, 0.92)])[:, None]
    rows = np.concatenate([lower, upper])
    if coat:
        rows[2:, 0, 1] += 0.035  # the opening down the front
    weights = trunk.weights(rows)
    weights = blend(weights, bound_to("left_upper_leg"), ease(rows[..., 2], hip, hip - 0.16))
    between = np.where(coat & (around < 1), 0.02, 0.05)
    weights = blend(weights, weights[..., MIRROR], 0.5 * ease(rows[..., 0], between, 0))
    cage = both_sides(sheet(rows, Paint.TOP if coat else Paint.BOTTOM, weights))
    return finished(welded(cage), trunk.look.light)


def uncovered(trunk: Trunk, clothed: SkinnedMesh) -> SkinnedMesh:
    """The body without what a skirt or a coat hides, which would show through a ghost."""
    look = trunk.look
    if look.top == Top.COAT:
        waist, length = WAIST - 0.03, _COAT_LENGTH
    elif look.bottom == Bottom.SKIRT:
        waist, length = trunk.cut.trunk[0].end, _SKIRT_LENGTH
    else:
        return clothed
    x, _, z = clothed.points[clothed.quads].T
    hem = trunk.level(0) + length * (trunk.knee_level - trunk.level(0))
    beside = np.abs(x).max(0) > 0.33  # the hands
    return clothed.only(beside | (z.min(0) < hem + 0.03) | (z.max(0) > trunk.level(waist)))


def _collar(
    fitting: Fitting,
    paint: Paint,
    opening: float,
    tip: tuple[float, float],
    width: float,
    lift: float,
) -> SkinnedMesh:
    """The left half of a turned-down collar.

    It starts `opening` radians from the front, and its point lies at `tip`: an x and a share.
    """
    trunk = fitting.trunk
    share = np.linspace(0, 1, 5 if trunk.look.light else 13)
    around = opening + (np.pi - opening) * share
    base = trunk.neckline(around)
    out = vectors(np.sin(around), -np.cos(around), 0)
    fold = base + vectors(0, 0, 0.006 + 0.012 * ease(share, 0, 0.3)) + out * (lift - 0.006)
    aim = base + out * width - (0, 0, 0.008)
    point = fitting.on_front(*tip, 0)[0]
    aim += (point - aim[0]) * (np.maximum(1 - share / 0.4, 0) ** 1.5)[:, None]
    centre = vectors(0, 0.02, trunk.level(0.86))
    edge, weights = fitting.cast(centre, aim - centre, lift)
    under = edge - unit(aim - centre) * (lift + 0.001)
    slope = blend(edge, fold, 0.5) + 0.003 * out
    rows = [under, edge, slope, fold + 0.003 * out, fold - 0.003 * out, base - 0.006 * out]
    return sheet(np.array(rows), paint, blend(weights, bound_to("upper_chest"), 0.5))


def _buttons(
    fitting: Fitting, x: float, shares: Array, radius: float, paint: Paint
) -> list[SkinnedMesh]:
    if fitting.trunk.look.light:
        return []
    points, weights = fitting.on_front(x, shares, 0.004)
    button = rounded((0, 0, 0), (radius, 0.003, radius), paint, sides=6)
    return [
        replace(
            button, points=button.points + point, weights=np.tile(weight, (len(button.points), 1))
        )
        for point, weight in zip(points, weights, strict=True)
    ]


def _shirt(fitting: Fitting) -> list[SkinnedMesh]:
    tucked = fitting.trunk.cut.trunk[1].end + 0.02
    placket = fitting.panel([(tucked, 0, 0.012), (0.95, 0, 0.012)], 0.002, Paint.TOP)
    collar = _collar(fitting, Paint.TOP, 0.12, (0.04, 0.885), 0.016, 0.007)
    buttons = _buttons(fitting, 0, np.linspace(tucked + 0.08, 0.88, 5), 0.005, Paint.TRIM)
    return [both_sides(joined([placket, collar])), *buttons]


def _lapels(fitting: Fitting, closes: float, gap: float) -> list[SkinnedMesh]:
    """An opening from the neck that narrows to `gap` at the share `closes`."""
    neck = fitting.trunk.neck_radius - 0.004

    def edge(share: float) -> float:
        return float(np.interp(share, (closes, 0.97), (gap, neck)))

    widths = ((closes, 0.004), (0.84, 0.046), (0.86, 0.03), (0.965, 0.022))
    return [
        fitting.panel([(closes, 0, gap + 0.004), (0.955, 0, neck + 0.002)], 0.002, Paint.INNER),
        fitting.panel([(s, edge(s), edge(s) + width) for s, width in widths], 0.007, Paint.TRIM),
        _collar(fitting, Paint.TRIM, 0.85, (neck + 0.034, 0.875), 0.026, 0.011),
    ]


def _pocket(fitting: Fitting, share: float) -> SkinnedMesh:
    side = fitting.trunk.outline(np.array(share), 0, np.array(np.pi / 2))[0]
    rows = [(at, 0.48 * side, 0.85 * side) for at in (share, share + 0.04)]
    return fitting.panel(rows, 0.004, Paint.TRIM)


def _jacket(fitting: Fitting) -> list[SkinnedMesh]:
    gap = 0.038
    below = [
        fitting.panel([(0.08, 0, gap + 0.004), (0.5, 0, gap + 0.004)], 0.002, Paint.INNER),
        fitting.panel([(0.08, gap, gap + 0.014), (0.62, gap, gap + 0.014)], 0.006, Paint.TRIM),
    ]
    return [both_sides(joined([*_lapels(fitting, 0.5, gap), *below, _pocket(fitting, 0.24)]))]


def _suit(fitting: Fitting) -> list[SkinnedMesh]:
    left = [*_lapels(fitting, 0.36, 0.0), _pocket(fitting, 0.19)]
    left.append(
        fitting.panel([(0.035, 0, 0.014), (0.2, 0, 0.002), (0.36, 0, 0.001)], 0.002, Paint.TRIM)
    )
    if not fitting.trunk.look.bust:
        tie = [
            (0.42, 0, 0.003),
            (0.6, 0, 0.021),
            (0.89, 0, 0.008),
            (0.905, 0, 0.009),
            (0.95, 0, 0.014),
        ]
        left.append(fitting.panel(tie, 0.006, Paint.ACCENT))
    left.append(_collar(fitting, Paint.INNER, 0.12, (0.03, 0.9), 0.004, 0.005))
    buttons = _buttons(fitting, 0, np.array([0.22, 0.33]), 0.007, Paint.DARK)
    return [both_sides(joined(left)), *buttons]


def _round_neck(
    trunk: Trunk, opening: float, girth: Array, rise: float, paint: Paint
) -> SkinnedMesh:
    """A roll of cloth on the neckline; `girth` is its radius at the front and at the back."""
    around = np.linspace(opening, 2 * np.pi - opening, 9 if trunk.look.light else 25)
    radius = girth[0] + (girth[1] - girth[0]) * np.sin(around / 2) ** 2
    out = vectors(np.sin(around), -np.cos(around), 0)
    path = trunk.neckline(around) + out * 0.55 * radius[:, None] + (0, 0, rise)
    sides = 4 if trunk.look.light else 10
    return swept(path, radius * 1.1, radius * 0.85, out, paint, bound_to("upper_chest"), sides)


def _coat(fitting: Fitting) -> list[SkinnedMesh]:
    trunk = fitting.trunk
    ends = [(0.56, 0.004, 0.052), (0.8, 0.004, 0.05), (0.95, 0.0, 0.036)]
    return [
        _skirt(trunk, WAIST, _COAT_LENGTH, 0.09, coat=True),
        _round_neck(trunk, -0.3, np.array([0.02, 0.018]), 0.006, Paint.ACCENT),
        fitting.panel(ends, 0.013, Paint.ACCENT),
        both_sides(
            joined(
                [
                    fitting.panel(
                        [
                            (0.36, 0, 0.004),
                            (0.82, 0.03, 0.1),
                            (0.86, 0.033, 0.082),
                            (0.97, 0.045, 0.082),
                        ],
                        0.006,
                        Paint.TRIM,
                    ),
                    *_buttons(fitting, 0.055, np.array([0.42, 0.52]), 0.008, Paint.DARK),
                ]
            )
        ),
    ]


def _hoodie(fitting: Fitting) -> list[SkinnedMesh]:
    trunk = fitting.trunk
    back = trunk.outline(np.array(0.91), 0.012, np.array(np.pi))
    sides = 6 if trunk.look.light else 14
    left = [fitting.panel([(0.21, 0, 0.11), (0.3, 0, 0.11), (0.44, 0, 0.07)], 0.004, Paint.TRIM)]
    if not trunk.look.light:
        path, weights = fitting.on_front(0.024, np.linspace(0.94, 0.7, 7), 0.004)
        left.append(swept(path, 0.003, 0.003, (0, -1, 0), Paint.WHITE, weights[:, None], 4))
    return [
        _round_neck(trunk, -0.15, np.array([0.012, 0.032]), 0.0, Paint.TOP),
        rounded(back, (0.088, 0.036, 0.078), Paint.TOP, bound_to("upper_chest"), sides=sides),
        both_sides(joined(left)),
    ]


def garments(fitting: Fitting) -> list[SkinnedMesh]:
    trunk = fitting.trunk
    look = trunk.look
    make = {
        Top.SHIRT: _shirt,
        Top.JACKET: _jacket,
        Top.SUIT: _suit,
        Top.COAT: _coat,
        Top.HOODIE: _hoodie,
    }.get(look.top)
    parts = make(fitting) if make else []
    if look.top == Top.SWEATER and not look.light:
        parts.append(_round_neck(trunk, -0.15, np.array([0.006, 0.006]), -0.004, Paint.TRIM))
    if look.bottom == Bottom.SKIRT and look.top != Top.COAT:
        flare = {Top.DRESS: 0.2, Top.SUIT: -0.02}.get(look.top, 0.1)
        parts.append(_skirt(trunk, trunk.cut.trunk[0].end + 0.01, _SKIRT_LENGTH, flare))
    return parts
