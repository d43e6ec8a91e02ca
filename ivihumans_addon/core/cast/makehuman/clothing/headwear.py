"""Glasses and hats, fitted to the head, and the hair that a hat flattens."""

import numpy as np

from ....arrays import Array
from ....geometry import vectors
from ....motion.signals import ease
from ...generated.surface import both_sides, bound_to, curve, joined, squared, swept, tube
from ...look import Detail, Glasses
from ...model import Piece
from .bottoms import Waist
from .figure import Figure
from .girth import Girth
from .panels import Slot, piece_of, tube_of
from .polygons import mesh_of
from .styles import Hat, between


def glasses(figure: Figure) -> Piece:
    """They clear the brows and the cheeks, rest on the nose, and hook behind the ears."""
    look, eye, face = figure.look, figure.joint("left_eye"), figure.head.points
    x, y, z = (face - eye * (0, 0, 1)).T
    size = eye[0] / 0.031
    squareness, tall = (0.08, 0.0205) if look.glasses == Glasses.ROUND else (0.42, 0.016)
    angle = np.linspace(0, 2 * np.pi, 9 if look.light else 29)
    across, up = squared(np.array([np.cos(angle), np.sin(angle)]), squareness)
    across = eye[0] + 0.002 + size * (0.0235 * across + 0.0015 * up * (across < 0))
    up = size * tall * up - 0.003
    behind = (np.abs(x - eye[0] - 0.003) < 0.016) & (np.abs(z + 0.003) < tall * size)
    nose = y[(np.abs(x) < 0.006) & (np.abs(z - 0.002) < 0.005)].min()
    front = min((y - 3 * x**2)[behind].min() - 0.005, nose - 0.002, eye[1] - 0.026)
    rim = vectors(across, front + 3 * across**2, up + eye[2])
    thick = between(look, "frames", 0.0007, 0.0017)
    slot, sides = Slot.METAL if thick < 0.001 else Slot.PLAIN, 3 if look.light else 6
    inner, outer = (rim[np.argmax(side * across + 0.7 * up)] for side in (-1, 1))
    bridge = curve([inner * (0, 1, 1) + (0, -0.001, 0.001), inner * (0.5, 1, 1), inner], 3)
    ear = figure.joint("head")[1] + 0.005
    back = np.linspace(outer[1] + 0.012, ear, 3 if look.light else 7)
    beside = (np.abs(z - 0.01) < 0.008) & (y < ear - 0.025)
    temple = [x[beside & (y < at + 0.01)].max(initial=outer[0]) + 0.003 for at in back]
    arm = vectors(
        np.maximum(temple, np.linspace(outer[0] + 0.007, temple[-1], len(back))), back, outer[2]
    )
    arm = np.array([outer, arm[0] - (0.001, 0.009, 0), *arm, arm[-1] + (-0.005, 0.022, -0.018)])
    parts = [
        swept(rim, thick, 1.2 * thick, (0, -1, 0), slot, sides=sides),
        swept(bridge, thick, thick, (0, -1, 0), slot, sides=sides),
        swept(arm, 0.7 * thick, 1.3 * thick, (0, 0, 1), slot, sides=sides),
    ]
    if not look.light:
        centre = rim[:-1].mean(0) - (0, 0.002, 0)
        lens = centre + (rim[:-1] - centre) * np.array([1, 0.6, 0.05])[:, None, None]
        parts.append(tube(lens, Slot.GLASS, caps=(False, True)))
    return piece_of(both_sides(joined(parts)))


def _band(figure: Figure, hat: Hat) -> Waist:
    """Where a hat meets the head: over the brows, and lower behind."""
    eye = figure.joint("left_eye")
    tilt = -0.36 if hat == Hat.BEANIE else -0.17
    return Waist(float(eye[2] + 0.04 - tilt * eye[1]), tilt)


def _skull(figure: Figure) -> Girth:
    eye, points = figure.joint("left_eye"), figure.head.points
    top = points[points[:, 2].argmax()]
    ears = np.abs(points[:, 0]) > points[points[:, 2] > eye[2] + 0.035, 0].max()
    head = figure.head.only(mesh_of(figure.head).faces_within(~ears))
    return Girth.around([head], top[:2] * (0, 1), eye[2] - 0.06, top[2] - 0.004)


def made_hat(figure: Figure, hat: Hat) -> Piece:
    """A beanie, a cap or a hard hat: a dome round the skull, with a turn-up, a peak or a brim."""
    sides, rows = {Detail.FULL: (48, 12), Detail.LIGHT: (12, 4), Detail.FAR: (8, 3)}[
        figure.look.detail
    ]
    around, band = np.linspace(-np.pi, np.pi, sides, endpoint=False), _band(figure, hat)
    room, lift = {Hat.BEANIE: (0.008, 0.026), Hat.CAP: (0.007, 0.016)}.get(hat, (0.017, 0.036))
    skull, room = _skull(figure), room + 0.004 * figure.look.light
    base = band.ring(skull, around, 0, room)
    crown = np.array([*base.mean(0)[:2], skull.levels[-1] + lift - 0.006])
    turn = np.linspace(0, 0.49 * np.pi, rows)[:, None, None]
    rings = crown + (base - crown) * np.where((1, 1, 0), np.cos(turn) ** 0.75, 1 - np.sin(turn))
    flat = rings.reshape(-1, 3)
    inside = (skull.clearance(flat) < room) & (flat[:, 2] < skull.levels[-1] - 0.012)
    rings = skull.snapped(flat, inside * 1.0, room).reshape(rings.shape)
    out = vectors(np.sin(around), -np.cos(around), 0)
    edge = [base - out * (room + 0.004)]
    if hat == Hat.BEANIE:
        cuff = rings[1 if figure.look.light else 3]
        edge += [base + 0.003 * out, (base + cuff) / 2 + 0.006 * out, cuff + 0.004 * out]
        rings = rings[1 if figure.look.light else 3 :]
    else:
        ahead = np.maximum(np.cos(around) - 0.35, 0)[:, None] / 0.65
        peak = ahead**0.6 * (0, -0.068, -0.008) - (0, 0, 0.07) * ahead * (1 - ahead)
        if hat == Hat.HARD_HAT:
            peak = 0.009 * out + ahead * (0, -0.03, -0.004)
            rings[..., 2] += (
                0.006 * ease(np.abs(rings[..., 0]), 0.022, 0.012) * np.sin(turn[..., 0])
            )
        edge += [base + peak - (0, 0, 0.003), base + peak, base + 0.1 * peak]
    rings = np.concatenate([edge, rings, 0 * rings[-1:] + crown])
    return tube_of(rings, Slot.PLAIN, bound_to("head"))


def under_hat(figure: Figure, hat: Hat) -> Array:
    """As `Worn.covers`. A felt hat's band is wherever its maker put it."""
    return (_band(figure, hat).above(figure.points) - 0.004).clip(0) * (
        hat not in (Hat.NONE, Hat.FELT)
    )


def flattened(figure: Figure, hair: Piece, hat: Hat) -> Piece:
    """Hair without what is under a hat, and pressed in below its band."""
    points = hair.points / figure.scale
    above, skull = _band(figure, hat).above(points), _skull(figure)
    share = ease(above, -0.045, -0.005) * (skull.clearance(points) > 0.003)
    hair = hair.at(skull.snapped(points, share, 0.003) * figure.scale)
    return hair.only(~mesh_of(hair).faces_within(above > 0.012))
