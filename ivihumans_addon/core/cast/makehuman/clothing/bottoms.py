"""Trousers, shorts, tights and skirts."""

from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Array
from ....geometry import vectors
from ....motion.signals import ease
from ...generated.surface import blend, sheet
from ...look import Detail
from ...model import Piece
from . import polygons
from .figure import Figure, on_arm, on_left
from .finishing import folded, ripples
from .footwear import around_leg
from .garments import GONE, Garment, Worn, dummy, on_dummy
from .girth import Girth
from .panels import Slot, piece_of, tube_of
from .styles import BottomStyle

_LINING = 0.06  # metres above a skirt's hem
_BELT = 0.03  # metres wide
_AROUND = np.linspace(-np.pi, np.pi, 97)[:-1]


@dataclass(frozen=True)
class Waist:
    """The top of a waistband: a plane that is lower at the front."""

    level: float
    tilt: float

    def at(self, points: Array) -> Array:
        return self.level + self.tilt * points[..., 1]

    def above(self, points: Array) -> Array:
        return points[..., 2] - self.at(points)

    def girth(self, figure: Figure, piece: Piece) -> Girth:
        """That of the waistband, at every height."""
        level = piece.at(np.column_stack([piece.points[:, :2], self.above(piece.points)]))
        band = Girth.around([level], figure.axis, -0.03, -0.005)
        return replace(band, reach=band.reach.max(0) + 0 * band.reach)

    def ring(
        self, girth: Girth, around: Array, rise: float | Array, beyond: float | Array
    ) -> Array:
        z = self.at(girth.place(around, self.level + 0 * around)) + rise
        return girth.place(around + 0 * z, z, beyond)


def leg_level(figure: Figure, length: float) -> float:
    """0 at the hip, 1 at the knee, 2 at the ankle."""
    return float(np.interp(length, (0, 1, 2), (figure.hip, figure.knee, figure.ankle)))


def around_figure(figure: Figure) -> Array:
    """Angles round the trunk, as many as the level of detail calls for."""
    return _AROUND[:: {Detail.FULL: 1, Detail.LIGHT: 4, Detail.FAR: 8}[figure.look.detail]]


def lowest(figure: Figure, piece: Piece, heights: Array, where: bool = False) -> Array:
    """The least of (n,) heights on each of eight sides of the trunk, or the points that have it."""
    side = (np.arctan2(*(piece.points[:, :2] - figure.axis).T) * 4 / np.pi).round() % 8
    trunk = on_arm(piece.weights) < 0.1
    sides = [np.flatnonzero(trunk & (side == each)) for each in np.unique(side[trunk])]
    rows = [each[heights[each].argmin()] for each in sides]
    return piece.points[rows] if where else heights[rows]


def waist_of(figure: Figure, piece: Piece) -> Waist:
    """The highest plane that the cloth reaches all round."""
    tops = lowest(figure, piece, -piece.points[:, 2], where=True)
    tilt = np.polyfit(tops[:, 1], tops[:, 2], 1)[0]
    return Waist(float((tops[:, 2] - tilt * tops[:, 1]).min()) - 0.004, float(tilt))


def trousers(figure: Figure, garment: Garment, style: BottomStyle, shoes: Worn) -> Worn:
    """Cut to length, with the seat bridged and with creases."""
    hem = max(leg_level(figure, style.length), figure.ankle - 0.012)
    worn = garment.on(figure).cut(figure, lambda points, _: points[:, 2] - hem)
    points = worn.piece.points
    y, z = points[:, 1] - figure.axis[1], points[:, 2]
    seat = Girth.around([worn.piece], figure.axis, figure.hip - 0.1, figure.level(0.3))
    behind = ease(np.abs(y), 0, 0.05) * ease(z, figure.hip - 0.09, figure.hip - 0.01)
    points = seat.draped(points, 0.8 * behind * ease(z, figure.level(0.3), figure.level(0.2)))
    if not figure.look.light:
        fork = np.exp(-np.sum(((points - (0, -0.08, figure.hip - 0.06)) / 0.075) ** 2, 1))
        points = polygons.smoothed(worn.piece.at(points), fork, 5).points
    if not figure.look.light and not style.slim:
        legs = ease(z, figure.hip, figure.hip - 0.12)
        falls = folded(ripples(figure, "legs", points * (12, 12, 2.5)))
        bunched = np.exp(-(((z - figure.knee) / 0.07) ** 2)) + 1.3 * ease(z, 0.3, 0.12)
        rings = folded(ripples(figure, "knees", points * (7, 7, 13))) * bunched
        points += polygons.normals(worn.piece) * (0.0045 * legs * (falls + rings))[:, None]
    return _on_legs(figure, worn.at(points), shoes, not style.slim)


def _on_legs(figure: Figure, worn: Worn, shoes: Worn, outside: bool = True) -> Worn:
    """Weighted as trousers, whose hems go outside the shoes, or inside any boots."""
    points = worn.piece.points.copy()
    z, top = points[:, 2], float(shoes.piece.points[:, 2].max())
    # Wide legs would cross each other's middle, and each be taken for the other.
    side = np.sign(worn.piece.weights @ figure.skeleton.joints[:, 0])
    points[:, 0] = np.where(
        z < figure.hip - 0.2, side * np.maximum(side * points[:, 0], 0.01), points[:, 0]
    )
    worn = worn.at(points)
    if top > figure.ankle + 0.075 and not outside:
        worn = worn.cut(figure, lambda points, _: points[:, 2] - top + 0.03)
        points, z = worn.piece.points, worn.piece.points[:, 2]
        leg = around_leg(figure, [figure.trunk], top - 0.04, top + 0.08)
        moved = leg.snapped(on_left(points), ease(z, top + 0.07, top), 0.002)
    else:
        shoe = around_leg(figure, [shoes.piece, figure.trunk], figure.ankle, top + 0.04).eased(
            0.005
        )
        moved = shoe.draped(on_left(points), ease(z, top + 0.14, top))
    moved[:, 0] = np.sign(points[:, 0]) * np.maximum(moved[:, 0], 0.005 * (z < figure.knee))
    piece = figure.hung(worn.piece.at(moved), ease(z, figure.hip - 0.15, figure.hip - 0.05))
    # The hems move as the shoes do.
    low, weights = np.flatnonzero(z < 0.25), piece.weights.copy()

    weights[low] = blend(weights[low], figure.shod(moved[low]), ease(z[low], 0.25, 0.17))
    return replace(worn, piece=replace(piece, weights=weights))


def skirt(figure: Figure, style: BottomStyle, waist: Waist) -> Worn:
    hem, around = leg_level(figure, style.length), around_figure(figure)
    girth = Girth.around([figure.trunk], figure.axis, hem - 0.02, waist.level + 0.04)
    girth = girth.hung(0.02 if style.flare else 0.11, in_front=0.4)
    rows = {Detail.FULL: 30, Detail.LIGHT: 11, Detail.FAR: 7}[figure.look.detail]
    top = waist.ring(girth, around, 0, 0)[:, 2]
    z = hem + (top - hem) * np.linspace(0, 1, rows)[:, None]
    fall = np.clip((figure.hip + 0.05 - z) / (figure.hip + 0.05 - hem), 0, 1)
    # Little of the flare goes in front, where it would stand off the lap.
    ahead = ease(np.cos(around), 0, 0.8)
    spread = 0.006 + 0.014 * fall**2 + style.flare * fall * (1 - 0.9 * ahead)
    if not figure.look.light:
        places = vectors(2.3 * np.sin(around), 2.3 * np.cos(around), 0.8 * z).reshape(-1, 3)
        folds = np.tanh(ripples(figure, "skirt", places, 7)).reshape(z.shape)
        if style.pleats:
            folds = 0.3 * folds + np.arange(len(around)) % 3 * 0.35 - 0.35
        spread = spread + (folds + 0.5) * (0.003 + 0.3 * style.flare * (1 - 0.55 * ahead)) * (
            0.12 + 0.88 * fall
        )
    rings = girth.place(around + 0 * z, z, spread)
    inside = girth.place(around, z[0], spread[0] - 0.003)
    row = np.abs(z[:, 0] - hem - _LINING).argmin()
    rim = girth.place(around, z[row], spread[row] - 0.003)
    rings = np.concatenate([[inside], rings])
    worn = Worn(tube_of(rings, Slot.PLAIN, figure.hanging(rings)), np.zeros(len(figure.arm)))
    return _lined(figure, worn, rim)


def _lined(figure: Figure, skirt: Worn, rim: Array) -> Worn:
    """Closed across a rim a little way above the hem, where the legs then end."""
    level, middle = rim[:, 2].max(), rim * (1, 0, 1) + (0, rim[:, 1].mean(), 0)
    rings = np.array([middle, (middle + rim) / 2, rim])
    lining, z = tube_of(rings, Slot.LINING, figure.hanging(rings)), figure.points[:, 2]
    legs = (z < figure.hip + 0.05) & (figure.arm < 0.3)
    return Worn(
        polygons.joined([skirt.piece, lining]),
        np.where(
            legs,
            np.interp(z - level, (-0.04, 0, 0.03, 0.04), (0, 0.9 * GONE, GONE, 1)),
            skirt.covers,
        ),
    )


def as_made(figure: Figure, garment: Garment, shoes: Worn) -> Worn:
    """Trousers, a skirt, a suit or a dress from a further pack, at its own length."""
    # It was modelled with the legs apart, and only a skirt has cloth between them.
    low = on_dummy(garment.asset)[0].points[:, 2] < dummy(figure.library).hip - 0.2
    worn = garment.on(figure)
    if (np.abs(garment.asset.mesh.points[low, 0]) < 0.02).any():
        points = worn.piece.points
        legs = Girth.around([figure.trunk], figure.axis, 0.2, figure.hip).hung(0.15, in_front=0.3)
        points = legs.eased(0.022).draped(points, ease(points[:, 2], figure.hip, figure.hip - 0.2))
        worn = replace(worn, piece=figure.hung(worn.piece.at(points)))
        level = float(lowest(figure, worn.piece, worn.piece.points[:, 2]).max()) + _LINING
        girth, around = (
            Girth.around([worn.piece], figure.axis, level, level + 0.02),
            around_figure(figure),
        )
        return _lined(figure, worn, girth.place(around, level + 0 * around, -0.012))
    return _on_legs(figure, worn, shoes)


def belt(figure: Figure, girth: Girth, waist: Waist, slot: Slot) -> Piece:
    """Over the join of a top that is tucked in. A leather one has a buckle and loops."""
    around = around_figure(figure)[:: 1 if figure.look.light else 2]
    rise = np.array([-1, -1, -0.9, -0.1, 0, 0])[:, None] * _BELT + 0.004
    beyond = np.array([-0.008, 0.002, 0.0035, 0.0035, 0.002, -0.012])[:, None]
    rows = [0, 2, 3, 5] if figure.look.light else slice(None)
    rings = waist.ring(girth, around, rise[rows], beyond[rows])
    parts = [tube_of(rings, slot, figure.hanging(rings))]
    if slot == Slot.LEATHER and not figure.look.light:
        keepers = [(at, 0.035, Slot.PLAIN) for at in (-2.7, -1.7, -0.65, 0.65, 1.7, 2.7)]
        for at, half, made_of in [*keepers, (-0.13, 0.025, Slot.METAL), (0.13, 0.025, Slot.METAL)]:
            across = at + half * np.array([-1.1, -1, 1, 1.1])
            lift = beyond + np.array([-0.002, 0.003, 0.003, -0.002])
            patch = waist.ring(girth, across, 1.2 * rise + 0.1 * _BELT, lift)
            parts.append(piece_of(sheet(patch, made_of, figure.hanging(patch))))
    return polygons.joined(parts)
