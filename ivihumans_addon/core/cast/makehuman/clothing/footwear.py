"""Shoes, and the boots and pumps that the packs lack."""

from dataclasses import replace

import numpy as np

from ....arrays import Array
from ....geometry import vectors
from ....motion.signals import ease
from ...generated.surface import both_sides, tube
from ...look import Shoes
from ...model import Piece
from . import polygons
from .figure import Figure
from .finishing import banded, hemmed
from .garments import GONE, Garment, Worn
from .girth import Girth
from .panels import Slot, piece_of

_SOLE = 0.014  # metres


def left_half(piece: Piece) -> Piece:
    return piece.only(polygons.mesh_of(piece).faces_within(piece.points[:, 0] > 0))


def around_leg(figure: Figure, pieces: list[Piece], low: float, high: float) -> Girth:
    axis = figure.joint("left_foot")[:2] + np.array([0, 0.008])
    return Girth.around([left_half(piece) for piece in pieces], axis, low, high)


def pumps(figure: Figure) -> Worn:
    """Lasted on the foot: a hull round it and an almond toe, cut low over the instep."""
    foot = left_half(figure.trunk)
    foot = polygons.cut(foot, figure.ankle + 0.012 - foot.points[:, 2])
    toe, heel = foot.points[:, 1].min(), foot.points[:, 1].max()
    middle = np.array([figure.joint("left_foot")[0], 0.012])
    # Girths run upwards, so the foot is stood on its toes.
    girth = Girth.around([foot.at(foot.points[:, [0, 2, 1]])], middle, toe + 0.004, heel - 0.004)
    sides = 10 if figure.look.light else 32
    around = np.linspace(-np.pi, np.pi, sides, endpoint=False)
    along = np.linspace(toe + 0.03, heel - 0.025, 6 if figure.look.light else 22)[:, None]
    room = 0.008 if figure.look.light else 0.003
    rings = girth.hung(0.55).place(around + 0 * along, along + 0 * around, room)[..., [0, 2, 1]]
    rings[1:-1] = (rings[:-2] + 2 * rings[1:-1] + rings[2:]) / 4
    turn = np.linspace(0, np.pi / 2, 3 if figure.look.light else 7)[1:, None, None]

    def rounded(ring: Array, reach: float, centre: Array) -> Array:
        return centre + (ring - centre) * np.cos(0.97 * turn) + np.sin(turn) * (0, reach, 0)

    front = rounded(rings[0], -0.044, rings[0].mean(0) * (1, 1, 0.5))
    rings = np.concatenate([front[::-1], rings, rounded(rings[-1], 0.031, rings[-1].mean(0))])
    rings[..., 2] -= 0.007 * ease(rings[..., 2], 0.02, 0.004)
    rings[..., 2] = np.where(rings[..., 2] < 0.003, -0.006, rings[..., 2])
    shoe = tube(rings, Slot.PLAIN, figure.shod(rings), caps=(True, True)).flipped()
    piece = piece_of(both_sides(shoe))

    def below_the_top(points: Array, _: Array) -> Array:
        share = (points[:, 1] - toe) / (heel - toe)
        top = np.interp(share, (0.24, 0.3, 0.42, 0.6, 1), (0.06, 0.032, 0.03, 0.034, 0.058))
        return top - points[:, 2]

    shoes = Worn(piece, np.ones(len(figure.points))).cut(figure, below_the_top)
    piece = hemmed(figure, shoes.piece, np.ones(len(shoes.piece.points), bool))

    if not figure.look.light:
        piece = banded(piece, -0.001 - piece.points[:, 2], Slot.SOLE)
    toes = (figure.points[:, 1] < toe + 0.11 * (heel - toe)) & (figure.points[:, 2] < 0.06)
    return Worn(piece, np.minimum(2 * shoes.covers, 0.9 * GONE) + toes)


def shoes(figure: Figure, garment: Garment) -> Worn:
    """Flat on the floor, closed round the ankle, and narrower on a woman."""
    worn = garment.on(figure)
    x, y, z = worn.piece.points.T
    last = np.sign(x) * figure.joint("left_foot")[0]
    # The fit tilts them with the instep, which leaves a heel or a toe in the air.
    ball, heel = figure.joint("left_toes")[1], 0.03
    lows = [z[np.abs(y - along) < 0.045].min() for along in (ball, heel)]
    lift = -_SOLE - lows[0] - (lows[1] - lows[0]) * (y - ball) / (heel - ball)
    slim = 1 - 0.1 * figure.look.curves
    points = vectors(last + (x - last) * slim, y, z + lift * (1 - 0.8 * ease(z, 0.1, 0.2)))
    piece = replace(worn.piece, points=points, weights=figure.shod(points))
    if not figure.look.light:
        piece = hemmed(figure, piece, np.ones(len(points), bool))
        if figure.look.shoes == Shoes.TRAINERS:
            piece = banded(piece, 0.009 - piece.points[:, 2], Slot.SOLE)
    # The ankle shows down the gap round it.
    ankle = (figure.points[:, 2] > 0.02) & (figure.points[:, 1] > ball + 0.035)
    return Worn(piece, np.minimum(worn.covers, np.where(ankle, 0.95 * GONE, 1)))


def boots(figure: Figure, shoe: Worn, top: float) -> Worn:
    """A shaft on each shoe, up to a height."""
    low = figure.ankle - 0.02
    leg = around_leg(figure, [figure.trunk], low, top).hung(0.12).eased(0.008)
    collar = around_leg(figure, [shoe.piece], low, top)
    rows, sides = (4, 8) if figure.look.light else (16, 24)
    z = low + (top - low) * np.linspace(0, 1, rows)[:, None] ** 1.5 + np.zeros(sides)
    around = np.linspace(-np.pi, np.pi, sides, endpoint=False) + 0 * z
    z += 0.022 * ease(np.cos(around), 0, 1) * ease(z, low + 0.08, low)  # up on to the instep
    wider = np.maximum(collar.radius(around, z) + 0.001 - leg.radius(around, z), 0)
    rings = leg.place(around, z, np.minimum(wider, 0.02) * ease(z, low + 0.09, low + 0.02))
    rings = np.concatenate([rings, leg.place(around[-1:], z[-1:], -0.016)])
    shaft = piece_of(both_sides(tube(rings, Slot.PLAIN, figure.shod(rings))))
    return Worn(polygons.joined([shoe.piece, shaft]), (top - figure.points[:, 2]).clip(0))
