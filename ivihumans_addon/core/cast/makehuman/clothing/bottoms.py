"""Trousers, shorts, tights and skirts."""

from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Array
from ....motion.signals import ease
from ...generated.surface import blend, sheet
from ...look import Detail
from ...model import Piece
from . import polygons
from .figure import Figure, on_left
from .finishing import ripples
from .footwear import around_leg
from .garments import Garment, Worn
from .girth import Girth
from .panels import Slot, piece_of, tube_of
from .styles import BottomStyle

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


def waist_of(figure: Figure, piece: Piece) -> Waist:
    """The highest plane that the cloth reaches all round."""
    side = (np.arctan2(*(piece.points[:, :2] - figure.axis).T) * 4 / np.pi).round() % 8
    tops = np.array(
        [max(piece.points[side == each], key=lambda p: p[2]) for each in np.unique(side)]
    )
    tilt = np.polyfit(tops[:, 1], tops[:, 2], 1)[0]
    return Waist(float((tops[:, 2] - tilt * tops[:, 1]).min()) - 0.004, float(tilt))


def trousers(figure: Figure, garment: Garment, style: BottomStyle, shoes: Piece | None) -> Worn:
    """Their hems are cut to length, and fall outside these shoes."""
    worn = garment.on(figure)
    hem = max(leg_level(figure, style.length), figure.ankle - 0.012)
    worn = worn.cut(figure, lambda points, _: points[:, 2] - hem)
    points = worn.piece.points
    # The seat is bridged, down to where the legs part.
    seat = Girth.around([worn.piece], figure.axis, figure.hip - 0.1, figure.level(0.3))
    behind = ease(points[:, 1] - figure.axis[1], 0, 0.05) * ease(
        points[:, 2], figure.hip - 0.08, figure.hip
    )
    points = seat.draped(points, 0.8 * behind)
    if shoes is not None and style.length >= 2:
        girth = around_leg(figure, [shoes], figure.ankle + 0.005, 0.3).eased(0.004)
        pushed = girth.draped(on_left(points), ease(points[:, 2], 0.3, 0.16))
        points = pushed * np.column_stack([np.sign(points[:, 0]), np.ones((len(points), 2))])
    parted = ease(points[:, 2], figure.hip - 0.15, figure.hip - 0.05)
    return replace(worn, piece=figure.hung(worn.piece.at(points), parted))


def tights(figure: Figure, garment: Garment, top: float) -> Worn:
    """From a height down into the shoes, as close as skin."""
    worn = garment.on(figure).cut(figure, lambda points, _: top - points[:, 2])
    skin, weights = figure.beneath(worn.piece.points)
    piece = replace(worn.piece, points=blend(skin, worn.piece.points, 0.75), weights=weights)
    return replace(worn, piece=replace(piece, slots=np.full(len(piece.sizes), Slot.SOCK)))


def skirt(figure: Figure, style: BottomStyle, waist: Waist) -> Worn:
    hem, around = leg_level(figure, style.length), around_figure(figure)
    girth = Girth.around([figure.trunk], figure.axis, hem - 0.02, waist.level + 0.04)
    girth = girth.hung(0 if style.flare else 0.05)
    rows = {Detail.FULL: 30, Detail.LIGHT: 11, Detail.FAR: 7}[figure.look.detail]
    top = waist.ring(girth, around, 0, 0)[:, 2]
    z = hem + (top - hem) * np.linspace(0, 1, rows)[:, None]
    fall = np.clip((figure.hip + 0.05 - z) / (figure.hip + 0.05 - hem), 0, 1)
    # Little of the flare goes in front, where it would stand off the lap.
    spread = 0.008 + 0.008 * fall + style.flare * fall * (1 - 0.65 * ease(np.cos(around), 0, 0.9))
    if not figure.look.light:
        rings = girth.place(around + 0 * z, z)
        folds = ripples(figure, "skirt", (rings * (10, 10, 0.7)).reshape(-1, 3)).reshape(z.shape)
        if style.pleats:
            folds = 0.3 * folds + np.arange(len(around)) % 3 * 0.5 - 0.5
        spread = spread + np.maximum(folds, -1) * (0.002 + 0.2 * style.flare) * fall**0.7
    rings = girth.place(around + 0 * z, z, spread)
    # A lining closes it a little way up, where the legs end.
    lining = girth.place(around, hem + _LINING + 0 * around, 0.004)
    middle = lining * (1, 0, 1) + (0, lining[:, 1].mean(), 0)
    inside = girth.place(around, z[0], spread[0] - 0.003)
    rings = np.concatenate([[middle, lining, inside], rings])
    slots = np.full((len(rings) - 1, 1), Slot.PLAIN)
    slots[:2] = Slot.LINING
    piece = tube_of(rings, slots, figure.hanging(rings))
    z = figure.points[:, 2]
    return Worn(piece, (z > hem + _LINING - 0.005) & (z < waist.level) & (figure.arm < 0.3))


_LINING = 0.06  # metres above a skirt's hem


def belt(figure: Figure, girth: Girth, waist: Waist, width: float, slot: Slot) -> Piece:
    """Over the join of a top that is tucked in. A leather one has a buckle and loops."""
    around = around_figure(figure)[:: 1 if figure.look.light else 2]
    rise = np.array([-1, -1, -0.9, -0.1, 0, 0])[:, None] * width + 0.004
    beyond = np.array([-0.008, 0.002, 0.0035, 0.0035, 0.002, -0.012])[:, None]
    rows = [0, 2, 3, 5] if figure.look.light else slice(None)
    rings = waist.ring(girth, around, rise[rows], beyond[rows])
    parts = [tube_of(rings, slot, figure.hanging(rings))]
    if slot == Slot.LEATHER and not figure.look.light:
        keepers = [(at, 0.035, Slot.PLAIN) for at in (-2.7, -1.7, -0.65, 0.65, 1.7, 2.7)]
        for at, half, made_of in [*keepers, (-0.13, 0.025, Slot.METAL), (0.13, 0.025, Slot.METAL)]:
            across = at + half * np.array([-1.1, -1, 1, 1.1])
            lift = beyond + np.array([-0.002, 0.003, 0.003, -0.002])
            patch = waist.ring(girth, across, 1.2 * rise + 0.1 * width, lift)
            parts.append(piece_of(sheet(patch, made_of, figure.hanging(patch))))
    return polygons.joined(parts)
