"""Finish a garment: folds, bands along its edges, and hems that close the gap to the skin."""

from dataclasses import replace
from typing import cast

import numpy as np

from ....arrays import Array
from ....geometry import length, unit
from ....motion.signals import ease
from ...look import Detail
from ...model import Piece
from . import polygons
from .figure import Figure, on_arm, on_left
from .panels import Slot


def ripples(figure: Figure, trait: str, places: Array, waves: int = 5) -> Array:
    """(n,) about -1 to 1: this person's own smooth noise, a unit of (n, k) places to a wave."""
    random = np.random.default_rng(int(figure.look.throw(trait) * 2**32))
    ways = unit(random.normal(size=(waves, places.shape[1]))) * random.uniform(0.6, 1.3, (waves, 1))
    phases = 2 * np.pi * (places @ ways.T + random.random(waves))
    return np.sin(phases.astype(np.float32)).sum(1) / waves**0.5


def folded(waves: Array) -> Array:
    """Cloth stands out in ridges, and lies flat between them."""
    return np.maximum(waves + 0.2, 0.25 * waves) / np.maximum(np.abs(waves), 1) ** 0.5


def with_folds(figure: Figure, piece: Piece, depth: float) -> Piece:
    """A top with the folds that fall from the chest, and gather at the waist and up the sleeves."""
    if figure.look.light:
        return piece
    points, arm = piece.points, ease(on_arm(piece.weights), 0.3, 0.8)
    share, down = figure.share(points), figure.down_arm(points)
    # They fan out from the armpits.
    fan = points + np.outer(np.sign(points[:, 0]) * -0.6 * np.abs(points[:, 0]) * share, (1, 0, 0))
    falling = folded(ripples(figure, "falls", fan * (13, 13, 2))) * ease(share, 0.75, 0.35)
    gathered = folded(ripples(figure, "gathers", points * (5, 5, 18))) * ease(share, 0.42, 0.15)
    rings = folded(ripples(figure, "rings", np.column_stack([points * 9, down * 10])))
    rings *= 0.35 + np.exp(-(((down - 0.55) / 0.14) ** 2)) + 1.3 * ease(down, 0.7, 0.85)
    folds = (1 - arm) * (falling + 0.6 * gathered) + arm * 0.7 * rings * ease(down, 0.05, 0.25)
    outwards = np.where(arm[:, None] > 0.5, off_the_arm(figure, points), figure.outwards(points))
    # Seams pull the cloth in: they are where a point has two UVs.
    uvs, one = cast(Array, piece.uvs), np.zeros((len(points), 2))
    one[piece.corners] = uvs
    folds[piece.corners[np.abs(one[piece.corners] - uvs).sum(1) > 0.01]] -= 0.002 / depth
    return piece.at(points + outwards * (depth * folds)[:, None])


def off_the_arm(figure: Figure, points: Array) -> Array:
    """Directions away from the arm's bones."""
    shoulder, wrist = figure.joint("left_upper_arm"), figure.joint("left_hand")
    away = on_left(points) - shoulder - np.outer(figure.down_arm(points), wrist - shoulder)
    away[:, 0] *= np.sign(points[:, 0])
    return unit(away)


def banded(piece: Piece, inside: Array, slot: Slot) -> Piece:
    """Where an (n,) field is positive, the cloth becomes a sewn-on band."""
    band = polygons.cut(piece, inside)
    band = replace(band, slots=np.where(band.slots <= Slot.PLAIN, slot, band.slots))
    return polygons.joined([polygons.cut(piece, -inside), band])


def from_edge(piece: Piece, chosen: Array) -> Array:
    """(n,) metres to the open edges whose points are in an (n,) mask."""
    leaving = polygons.border(piece)
    leaving = leaving[chosen[piece.corners[leaving]]]
    if not len(leaving):
        return np.ones(len(piece.points))
    starts, ends = piece.points[
        piece.corners[[leaving, polygons.mesh_of(piece).following[leaving]]]
    ]
    edge = np.concatenate([starts + (ends - starts) * share for share in (0, 0.5)])
    return length(edge[polygons.nearest(piece.points, edge)] - piece.points)


def hemmed(figure: Figure, piece: Piece, closed: Array) -> Piece:
    """Open edges get a thickness. Those in an (n,) mask go on to the skin, so no hollow shows."""
    leaving, light = polygons.border(piece), figure.look.light
    if light:
        leaving = leaving[closed[piece.corners[leaving]]]
    if figure.look.detail == Detail.FAR or not len(leaving):
        return piece
    roots = polygons.ends_of(piece, leaving)
    points, weights = piece.points[roots], piece.weights[roots]
    inwards = -polygons.normals(piece)[roots]
    after = polygons.mesh_of(piece).following[leaving]
    along = piece.points[piece.corners[after]] - piece.points[piece.corners[leaving]]
    columns = np.searchsorted(roots, piece.corners[np.concatenate([leaving, after])])
    tangents = polygons.summed(columns, np.tile(along, (2, 1)), len(roots))
    back = unit(np.cross(tangents, inwards))  # along the cloth, away from the edge
    edge = points + 0.003 * inwards
    skin, skin_weights = figure.beneath(edge + 0.012 * back)
    reaches = closed[roots, None]
    rows = np.array([edge, np.where(reaches, skin, edge + 0.012 * back)])
    weights = np.array([weights, np.where(reaches, skin_weights, weights)])
    own = np.repeat(piece.slots, piece.sizes)[leaving]
    slots = np.where(own == Slot.CLOTH, Slot.PLAIN, own)
    whole = polygons.extruded(piece, leaving, rows[int(light) :], weights[int(light) :], slots)
    if not light:
        return whole
    # Joined to large faces, it would darken them.
    return polygons.joined([piece, whole.only(np.arange(len(whole.sizes)) >= len(piece.sizes))])
