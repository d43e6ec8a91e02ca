"""What is sewn on to a top or worn with it: bands, buttons, collars, ties, hoods and scarves."""

from dataclasses import replace
from typing import cast

import numpy as np

from ....arrays import Array
from ....geometry import length, unit, vectors
from ....motion.signals import ease
from ...generated.surface import both_sides, joined, rounded, sheet, swept
from ...model import Piece
from . import polygons
from .catalogue import TIE, Stock, stock
from .figure import Figure, on_arm
from .finishing import from_edge, hemmed, ripples
from .garments import Worn
from .girth import Girth
from .laying import Outside
from .panels import Slot, piece_of, tube_of
from .tops import neckline


def in_slot(piece: Piece, slot: Slot) -> Piece:
    return replace(piece, slots=np.full(len(piece.sizes), slot))


def rib_field(figure: Figure, piece: Piece, ribbed: bool) -> Array:
    """(n,) positive on the neckband, and on the cuffs and the welt of a ribbed top."""
    neck = (figure.share(piece.points) > 0.6) & (on_arm(piece.weights) < 0.3)
    field = 0.016 - from_edge(piece, neck)
    return np.maximum(field, 0.05 - from_edge(piece, ~neck)) if ribbed else field


def with_tie(piece: Piece) -> Piece:
    """The blazer's shirt front, with the painted tie cut out of it as cloth of its own."""
    front = piece.only(piece.slots == Slot.TIE)
    uvs = np.zeros((len(front.points), 2))
    uvs[front.corners] = cast(Array, front.uvs)
    sides, offsets = unit(np.roll(TIE, -1, 0) - TIE), uvs[:, None] - TIE
    inside = (sides[:, 0] * offsets[..., 1] - sides[:, 1] * offsets[..., 0]).min(1)
    shirt = in_slot(polygons.cut(front, -inside), Slot.INNER)
    return polygons.joined(
        [piece.only(piece.slots != Slot.TIE), shirt, polygons.cut(front, inside)]
    )


def tee_under(figure: Figure, jacket: Piece, scoop: float) -> Worn:
    """As much of a T-shirt as shows between the lapels."""
    worn = stock(figure.library, Stock.PLAIN_TEE).on(figure)
    if scoop:
        worn = worn.cut(figure, lambda points, _: neckline(figure, points, scoop, False))
    piece, covers = worn.piece, worn.covers
    x, y, _ = piece.points.T
    shows = np.minimum(0.1 - np.abs(x), 0.5 * (figure.share(piece.points) - 0.3))
    piece = polygons.cut(piece, np.minimum(shows, figure.joint("neck")[1] + 0.01 - y))
    chest = Girth.around([figure.trunk], figure.axis, figure.hip, figure.neck).hung(0.5)
    skin = figure.beneath(piece.points)[0]
    close = skin + 0.007 * unit(piece.points - skin)
    close = chest.snapped(close, ease(figure.share(close), 0.85, 0.7), -0.002)
    piece = hemmed(figure, piece.at(close), figure.share(close) > 0.7)
    return Worn(in_slot(figure.hung(piece), Slot.INNER), covers)


def shirt_collar(figure: Figure) -> Piece:
    """A shirt's collar, to lie over a sweater's neck."""
    garment = stock(figure.library, Stock.MANS_SHIRT)
    piece = garment.on(figure).piece
    u, v = polygons.face_means(piece, cast(Array, piece.uvs)).T
    high = figure.share(polygons.face_means(piece, piece.points[piece.corners])) > 0.8
    piece = piece.only(high & (v > 0.48) & (u < 0.5))
    away = unit((piece.points - figure.joint("neck") + (0, 0, 0.06)) * (1, 1, 0.6))
    return in_slot(piece.at(piece.points + 0.006 * away), Slot.INNER)


def buttons(outside: Outside, low: float, high: float, apart: float, radius: float) -> Piece:
    """Down the middle of the front, between two shares of the trunk."""
    shares = np.arange(high, low, -apart)
    places, weights = outside.facing(-1, 0 * shares, shares, 0.001)
    size = (radius, 0.002, radius)
    each = zip(places, weights, strict=True)
    return piece_of(joined([rounded(at, size, Slot.BUTTON, own, sides=8) for at, own in each]))


def _neck_rings(figure: Figure, profile: Array, dip: float = 0.0) -> tuple[Array, Array]:
    """Rings round the neck by rows of (rise, metres off the skin), lower at the throat."""
    around = np.linspace(-np.pi, np.pi, 10 if figure.look.light else 36, endpoint=False)
    base = figure.joint("neck")
    lean = np.array([0, -0.42, 1])
    upwards = (figure.points - base) @ unit(lean)
    neck = figure.points[(np.abs(upwards - 0.035) < 0.012) & (length(figure.points - base) < 0.1)]
    centre = (neck.min(0) + neck.max(0)) / 2
    ways = vectors(np.sin(around), -np.cos(around), -0.42 * np.cos(around))
    radii = np.ptp(neck, axis=0)[[0, 1, 1]] / 2
    rise, off = profile.T[..., None, None]
    rings = centre + ways * (radii + off) + unit(lean) * (rise - 0.035)
    rings[..., 2] -= dip * ease(np.cos(around), -0.2, 1)
    return rings, figure.beneath(rings.reshape(-1, 3))[1].reshape(*rings.shape[:2], -1)


def roll_neck(figure: Figure) -> Piece:
    profile = [(-0.02, 0.024), (0.004, 0.011), (0.006, 0.015), (0.025, 0.012), (0.046, 0.01)]
    rings, weights = _neck_rings(figure, np.array([*profile, (0.05, 0.005), (0.046, -0.008)]))
    return tube_of(rings, Slot.TRIM, weights)


def scarf(outside: Outside) -> Piece:
    """Wound round the neck, with its ends down the chest."""
    figure = outside.figure
    turn = np.linspace(0, 1, 5 if figure.look.light else 15)
    off = 0.05 * np.sin(np.pi * turn) ** 0.5 * (1 - 0.4 * turn) + 0.004 * np.sin(17 * turn) - 0.003
    rings, weights = _neck_rings(figure, np.column_stack([0.085 * turn - 0.025, off]), 0.012)
    rings += 0.003 * ripples(figure, "scarf", rings.reshape(-1, 3) * (7, 7, 25)).reshape(
        *rings.shape[:2], 1
    )
    parts = [tube_of(rings, Slot.TIE, weights)]
    for x, end, lift in ((0.03, 0.36, 0.008), (-0.022, 0.47, 0.016)):
        shares = np.linspace(0.92, end, 4 if figure.look.light else 12)
        path, weights = outside.facing(-1, x * (1.6 - shares) + 0 * shares, shares, lift)
        path[:, 1] = np.minimum.accumulate(path[:, 1])
        wide = np.linspace(0.03, 0.048, len(path))
        end = swept(path, wide, 0.007, (0, -1, 0), Slot.TIE, weights[:, None], 8, 0.4)
        parts.append(piece_of(end))
    return polygons.joined(parts)


def hood(outside: Outside) -> Piece:
    """Thrown back, with its cords and a pouch pocket."""
    figure, light = outside.figure, outside.figure.look.light
    turn = np.linspace(0, 1, 5 if light else 11)
    off = 0.036 * np.sin(np.pi * turn) ** 0.5 + 0.012 * (1 - turn) - 0.002
    rings, weights = _neck_rings(figure, np.column_stack([0.062 * turn - 0.025, off]), 0.022)
    across, down = np.linspace(1, -1, 5 if light else 17), turn[::-1, None]
    wide = 0.125 * np.sqrt(1 - 0.94 * down**2)
    puff = 0.042 * (np.sqrt(1 - across**2) * np.sqrt(1 - down**3)) ** 0.8
    puff *= 1 - 0.25 * np.exp(-((across / 0.15) ** 2)) + 0.1 * np.sin(9 * down + 4 * across**2)
    pouch, held = outside.facing(1, wide * across, 0.97 - 0.3 * down + 0 * across, puff - 0.002)
    pouch = np.concatenate(
        [pouch, pouch[-1:] * (0.7, 0, 1) + (0, figure.joint("neck")[1] + 0.05, 0.02)]
    )
    parts = [sheet(pouch, Slot.PLAIN, np.concatenate([held, held[-1:]]))]
    if not light:
        shares = np.linspace(0.9, 0.62, 7)
        path, held = outside.facing(-1, 0.045 - 0.02 * shares, shares, 0.003)
        parts.append(
            both_sides(swept(path, 0.003, 0.003, (0, -1, 0), Slot.INNER, held[:, None], 5))
        )
        shares = np.array([0.11, 0.115, 0.16, 0.21, 0.26, 0.31, 0.355, 0.36])[:, None]
        across = np.array([-1, -0.98, -0.7, -0.35, 0, 0.35, 0.7, 0.98, 1])
        lift = np.pad(np.full((6, 7), 0.005), 1, constant_values=-0.002)
        wide = np.interp(shares, (0.2, 0.36), (0.115, 0.07))
        pocket, held = outside.facing(-1, wide * across, shares + 0 * across, lift)
        parts.append(sheet(pocket, Slot.PLAIN, held))
    return polygons.joined([tube_of(rings, Slot.PLAIN, weights), piece_of(joined(parts))])
