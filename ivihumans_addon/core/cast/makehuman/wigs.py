"""`Wig`: a hair asset made ready once, on the unshaped base mesh, for everyone who wears it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Array
from ...geometry import unit
from ...motion.signals import ease
from ...motion.skeleton import INDEX, JOINTS
from ..look import Detail
from ..textures import sample
from . import hairdressing
from .fitting import on_the_base
from .library import Asset
from .locks import Strands, with_strands
from .mesh import Mesh, summed
from .simplify import simplified
from .skull import BROW, CENTRE, CHIN, EAR, Near, Skull
from .strands import flow

_TRIANGLES = {Detail.FULL: 12000, Detail.LIGHT: 1100, Detail.FAR: 260}
_GAP = {Detail.FULL: 0.002, Detail.LIGHT: 0.003, Detail.FAR: 0.005}  # metres from the scalp


@dataclass(frozen=True, eq=False)
class Wig:
    mesh: Mesh
    near: Near
    heights: Array  # (n,) metres above the skull
    least: Array  # (n,) the heights below which the scalp would show through
    flow: Array  # (n, 4) the attribute `FLOW`
    rim: Array  # (n,) 1 along the hairline
    inside: Array  # (n,) from 0 at the hairline to 1 well behind it
    fringed: bool


def wig_of(asset: Asset, skull: Skull, bun: bool, loose: Strands | None, detail: Detail) -> Wig:
    mesh, colour_map = asset.mesh, asset.material.textures.get("diffuse")
    points, solid = on_the_base(asset), np.ones(len(mesh.points), bool)
    if colour_map and mesh.uvs is not None:
        solid = summed(mesh.corners, sample(colour_map, mesh.uvs)[:, 3:], len(solid))[:, 0] > 0.5
    points = hairdressing.off_the_eyes(points, solid)
    if bun:
        points = hairdressing.put_up(points, skull.heights(points))
    x, y, z = points[solid].T
    fringed = bool(((np.abs(x) < 0.03) & (y < CENTRE[1]) & (z < BROW + 0.035)).any())
    mesh, turns = mesh.at(points), flow(mesh, colour_map)
    if len(mesh.fans) > _TRIANGLES[detail]:
        mesh, rows = simplified(mesh, _TRIANGLES[detail], hanging_weights(points))
        turns = turns[rows]

    # A flat face dips towards the round head between its corners.
    triangles, least = mesh.corners[mesh.fans], np.zeros(len(mesh.points))
    middles = skull.heights(mesh.points[triangles].mean(1))
    dips = skull.heights(mesh.points)[triangles].mean(1) - middles
    np.maximum.at(least, triangles.ravel(), np.repeat(dips.clip(0, 0.015), 3))
    rim = _hairline(mesh, skull, colour_map) * (detail == Detail.FULL)
    if loose and colour_map:
        mesh, roots = with_strands(mesh, turns, colour_map, loose)
        turns, least = turns[roots], least[roots]
        rim = np.pad(rim, (0, len(roots) - len(rim)))
    near = skull.near(mesh.points)
    heights, gap = skull.heights(mesh.points, near), _GAP[detail]
    inside = ease(unit(mesh.points - CENTRE) @ unit(np.array([0, 0.45, 0.9])), 0.05, 0.5)
    return Wig(mesh, near, heights, least + gap, turns, rim, inside, fringed)


def _hairline(mesh: Mesh, skull: Skull, colour_map: Path | None) -> Array:
    """(n,) 1 where the hair ends on the skin round the face, by its mesh or by its map."""
    count, ends = len(mesh.points), mesh.corners[mesh.following]
    edge = np.zeros(count, bool)
    edge[mesh.corners[~np.isin(mesh.corners * count + ends, ends * count + mesh.corners)]] = True
    if colour_map and mesh.uvs is not None:
        edge[mesh.corners[sample(colour_map, mesh.uvs)[:, 3] < 0.8]] = True
    _, y, z = mesh.points.T
    return edge * ease(skull.heights(mesh.points), 0.012, 0.006) * (y < CENTRE[1]) * (z > EAR)


def hanging_weights(points: Array) -> Array:
    """Hair turns with the head down to the jaw, and lies still on the back from the shoulders."""
    levels = points[:, 2] + 1.2 * np.maximum(-0.02 - points[:, 1], 0)  # by the face, it all turns
    weights = np.zeros((len(levels), len(JOINTS)), np.float32)
    stations = (CHIN - 0.26, CHIN - 0.1, CHIN - 0.025, CHIN + 0.075)
    for name, shares in zip(("chest", "upper_chest", "neck", "head"), np.eye(4), strict=True):
        weights[:, INDEX[name]] = np.interp(levels, stations, shares)
    return weights
