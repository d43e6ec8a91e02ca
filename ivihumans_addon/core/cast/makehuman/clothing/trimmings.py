"""What is sewn on to a top or worn with it: bands, buttons, collars, ties, hoods and scarves."""

from dataclasses import replace
from typing import cast

import numpy as np

from ....arrays import Array
from ....geometry import length, unit, vectors
from ....motion.signals import ease
from ....motion.skeleton import INDEX
from ...generated.surface import blend, both_sides, joined, rounded, sheet, swept
from ...look import Detail, maturity
from ...model import Piece
from . import polygons
from .catalogue import TIE, Stock, stock
from .figure import Figure, on_arm
from .finishing import banded, from_edge, hemmed, off_the_arm, ripples
from .garments import Worn
from .girth import Girth
from .laying import Outside
from .panels import Slot, piece_of, tube_of
from .styles import TopStyle, is_woman
from .tops import KNITTED, neckline


def in_slot(piece: Piece, slot: Slot) -> Piece:
    return replace(piece, slots=np.full(len(piece.sizes), slot))


def _ribs(figure: Figure, piece: Piece, ribbed: bool) -> Array:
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


def tee_under(figure: Figure, jacket: TopStyle) -> Worn:
    """As much of a shirt or a T-shirt as shows between the lapels."""
    shirt = "shirt" in jacket.extras
    worn = stock(figure.library, Stock.MANS_SHIRT if shirt else Stock.PLAIN_TEE).on(figure)
    if not shirt and is_woman(figure.look):
        worn = worn.cut(figure, lambda points, _: neckline(figure, points, 0.04, False))
    piece, covers = worn.piece, worn.covers
    x, y, _ = piece.points.T
    shows = np.minimum(0.1 - np.abs(x), 0.5 * (figure.share(piece.points) - 0.3))
    piece = polygons.cut(piece, np.minimum(shows, figure.joint("neck")[1] + 0.01 - y))
    chest = Girth.around([figure.trunk], figure.axis, figure.hip, figure.neck).hung(jacket.slope)
    skin = figure.beneath(piece.points)[0]
    collar = shirt * ease(figure.share(piece.points), 0.8, 0.92)
    close = blend(
        skin + 0.008 * unit(piece.points - skin),
        piece.points,
        0.75 * collar * ease(np.abs(skin[:, 0]), 0.085, 0.05),
    )
    close = chest.snapped(close, ease(figure.share(close), 0.85, 0.7), 0.001)
    hidden = ease(np.abs(close[:, 0]), 0.03, 0.09) * ease(figure.share(close), 0.76, 0.66)
    close[:, 1] += (0.008 + 0.012 * figure.look.light) * hidden
    piece = hemmed(figure, piece.at(close), figure.share(close) > 0.7)
    return Worn(in_slot(figure.hung(piece), Slot.INNER), covers)


def shirt_collar(figure: Figure, slot: Slot) -> Piece:
    """A shirt's collar, for a polo shirt or to lie over a sweater's neck."""
    garment = stock(figure.library, Stock.MANS_SHIRT)
    piece = garment.on(figure).piece
    u, v = polygons.face_means(piece, cast(Array, piece.uvs)).T
    high = figure.share(polygons.face_means(piece, piece.points[piece.corners])) > 0.8
    piece = piece.only(high & (v > 0.48) & (u < 0.5))
    away = unit((piece.points - figure.joint("neck") + (0, 0, 0.06)) * (1, 1, 0.6))
    # Half of it is under the neckband, so its points are drawn in.
    neck, points = figure.joint("neck"), piece.points
    throat = vectors(0.02 * np.sign(points[:, 0]), neck[1] - 0.085, neck[2] - 0.01)
    points = blend(points, throat, 0.2 * ease(points[:, 1], neck[1], neck[1] - 0.07))
    return in_slot(piece.at(points + 0.008 * away), slot)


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
    near = (length(figure.points - base) < 0.1) & (figure.weights[:, INDEX["head"]] < 0.3)
    neck = figure.points[near & (np.abs(upwards - 0.03) < 0.012)]
    centre = (neck.min(0) + neck.max(0)) / 2
    ways = vectors(np.sin(around), -np.cos(around), -0.42 * np.cos(around))
    radii = np.ptp(neck, axis=0)[[0, 1, 1]] / 2
    # A collar stands higher and looser on a slighter neck.
    slight = max(figure.look.bust, 1 - maturity(figure.look.age))
    rise, off = (profile + slight * np.outer(profile[:, 1] > 0.003, (0, 0.005))).T[..., None, None]
    rise = rise + 0.018 * slight + 0.024 * (1 - maturity(figure.look.age))
    rings = centre + ways * (radii + off) + unit(lean) * (rise - 0.035)
    rings[..., 2] -= dip * ease(np.cos(around), -0.2, 1)
    return rings, figure.beneath(rings.reshape(-1, 3))[1].reshape(*rings.shape[:2], -1)


def roll_neck(figure: Figure) -> Piece:
    profile = [(-0.02, 0.024), (0.004, 0.011), (0.006, 0.015), (0.025, 0.012), (0.046, 0.01)]
    rings, weights = _neck_rings(figure, np.array([*profile, (0.05, 0.005), (0.046, -0.008)]))
    return tube_of(rings, Slot.TRIM, weights)


def scarf(figure: Figure, top: Piece) -> Piece:
    """Wound round the neck, with its ends down the chest."""
    chest = Girth.around([top], figure.axis, figure.hip, figure.neck).hung(0)
    turn = np.linspace(0, 1, 5 if figure.look.light else 15)
    off = 0.063 * np.sin(np.pi * turn) ** 0.5 * (1 - 0.4 * turn) + 0.004 * np.sin(17 * turn) - 0.003
    rings, weights = _neck_rings(figure, np.column_stack([0.095 * turn - 0.035, off]), 0.012)
    rings += 0.003 * ripples(figure, "scarf", rings.reshape(-1, 3) * (7, 7, 25)).reshape(
        *rings.shape[:2], 1
    )
    parts = [tube_of(rings, Slot.TIE, weights)]
    for x, end, lift in ((0.03, 0.4, 0.004), (-0.022, 0.5, 0.014)):
        shares = np.linspace(0.96, end, 4 if figure.look.light else 12)
        z = figure.level(shares)
        path = vectors(x * (1.6 - shares), chest.place(0 * z, z, lift)[:, 1], z)
        weights = figure.beneath(path)[1]
        wide = np.linspace(0.03, 0.048, len(path))
        end = swept(path, wide, 0.007, (0, -1, 0), Slot.TIE, weights[:, None], 8, 0.4)
        parts.append(piece_of(end))
    return polygons.joined(parts)


def hood(outside: Outside) -> Piece:
    """Thrown back, with its cords and a pouch pocket."""
    figure, light = outside.figure, outside.figure.look.light
    turn = np.linspace(0, 1, 5 if light else 11)
    off = 0.022 * np.sin(np.pi * turn) ** 0.5 + 0.026 * (1 - turn) + 0.002
    rings, weights = _neck_rings(figure, np.column_stack([0.06 * turn - 0.03, off]))
    # Its rim rises from a point at the throat, and falls open behind.
    around = np.linspace(-1, 1, rings.shape[1], endpoint=False)
    throat, nape = np.exp(-np.abs(around) / 0.22), ease(np.abs(around), 0.35, 1)
    rings[..., 2] -= throat * (0.006 + 0.04 * turn[:, None]) + 0.012 * nape * (1 - turn[:, None])
    rings[..., 1] += 0.026 * nape * np.sqrt(1 - turn[:, None] ** 2) - 0.016 * throat * turn[:, None]
    chest = Girth.around([outside.piece], figure.axis, figure.neck - 0.15, figure.neck + 0.06)
    front = chest.place(0 * rings[..., 2], rings[..., 2])[..., 1] + 5 * rings[..., 0] ** 2
    sunk = np.maximum(rings[..., 1] - front + 0.016 * np.sin(np.pi * turn[:, None]) ** 0.5, 0)
    rings[..., 1] -= sunk * ease(np.abs(around), 0.5, 0.25)
    across, down = np.linspace(1, -1, 5 if light else 17), turn[::-1, None]
    wide = 0.118 * np.sqrt(1 - 0.96 * down**1.6)
    puff = 0.036 * (np.sqrt(1 - across**2) * np.sqrt(1 - down**3)) ** 0.8
    puff *= 1 - 0.25 * np.exp(-((across / 0.15) ** 2)) + 0.1 * np.sin(9 * down + 4 * across**2)
    pouch, held = outside.facing(
        1, wide * across, 0.97 - 0.32 * down - 0.05 * across**2 * (1 - down), puff - 0.002
    )
    sewn = polygons.nearest(pouch[-1], rings[len(rings) // 2])
    pouch = np.concatenate([pouch, rings[None, len(rings) // 2, sewn]])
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


def trimmed(figure: Figure, worn: Worn, style: TopStyle) -> Worn:
    piece, covers, extras, light = worn.piece, worn.covers, style.extras, figure.look.light
    added: list[Piece] = []
    if "tee" in extras or "shirt" in extras:
        piece = piece.only((piece.slots != Slot.TIE) & (piece.slots != Slot.INNER))
        tee = tee_under(figure, style)
        added.append(tee.piece)
        throat = (figure.share(figure.points) > 0.7) & (np.abs(figure.points[:, 0]) < 0.1)
        covers = np.where(throat, np.minimum(covers, tee.covers.clip(0, 0.03)), covers)
    if "buttons" in extras and not light:
        hem = figure.share(piece.points[on_arm(piece.weights) < 0.1]).min()
        low, high, apart = (0.68, 0.8, 0.055) if "polo" in extras else (hem + 0.05, 0.74, 0.135)
        knit = style.ribbed
        row = (low, 0.5, 0.11, 0.007) if knit else (low, high, apart, 0.005)
        added.append(buttons(Outside(figure, piece), *row))
    if "hood" in extras:
        added.append(hood(Outside(figure, piece)))
    if "scarf" in extras:
        added.append(scarf(figure, piece))
    if "roll" in extras:
        added.append(roll_neck(figure))
    if "collar" in extras or "polo" in extras:
        added.append(shirt_collar(figure, Slot.TRIM if "polo" in extras else Slot.INNER))
    ribs = None
    if style.stock in (Stock.MANS_TEE, *KNITTED) and not light:
        ribs = _ribs(figure, piece, style.ribbed)
        cuffs = on_arm(piece.weights) * ease(ribs, -0.025, 0.01)
        piece = piece.at(piece.points - 0.005 * cuffs[:, None] * off_the_arm(figure, piece.points))
    # Only the hem hangs free.
    closed = (figure.share(piece.points) > 0.3) | (on_arm(piece.weights) > 0.5)
    roots = polygons.ends_of(piece, polygons.border(piece))
    piece = hemmed(figure, piece, closed)
    if ribs is not None:
        piece = banded(piece, np.concatenate([ribs, ribs[roots], ribs[roots]]), Slot.TRIM)
    if "tie" in extras and figure.look.detail != Detail.FAR:
        piece = with_tie(piece)
    return Worn(polygons.joined([piece, *added]), covers)
