"""`Wig`: a hair asset made ready once, on the unshaped base mesh, for everyone who wears it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...motion.skeleton import INDEX, JOINTS
from ..look import Detail
from ..textures import sample
from . import hairdressing
from .fitting import on_the_base
from .library import Asset
from .locks import Strands, with_strands
from .mesh import Mesh, summed
from .simplify import simplified
from .skull import BROW, CENTRE, CHIN, Near, Skull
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
        mesh, rows = simplified(mesh, _TRIANGLES[detail], hanging_weights(points[:, 2]))
        turns = turns[rows]

    # A flat face dips towards the round head between its corners.
    triangles, least = mesh.corners[mesh.fans], np.zeros(len(mesh.points))
    middles = skull.heights(mesh.points[triangles].mean(1))
    dips = skull.heights(mesh.points)[triangles].mean(1) - middles
    np.maximum.at(least, triangles.ravel(), np.repeat(dips.clip(0, 0.015), 3))
    if loose and colour_map:
        mesh, roots = with_strands(mesh, turns, colour_map, loose)
        turns, least = turns[roots], least[roots]
    near = skull.near(mesh.points)
    return Wig(mesh, near, skull.heights(mesh.points, near), least + _GAP[detail], turns, fringed)


def hanging_weights(levels: Array) -> Array:
    """Hair turns with the head down to the jaw, and lies still on the back from the shoulders."""
    weights = np.zeros((len(levels), len(JOINTS)), np.float32)
    stations = (CHIN - 0.24, CHIN - 0.075, CHIN - 0.025, CHIN + 0.035)
    for name, shares in zip(("chest", "upper_chest", "neck", "head"), np.eye(4), strict=True):
        weights[:, INDEX[name]] = np.interp(levels, stations, shares)
    return weights
