"""`Garment`: a top, a pair of trousers or of shoes, taken from an asset. `Worn`: one on a body."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from ....arrays import Array
from ....geometry import length
from ....motion.skeleton import INDEX, REFERENCE_HEIGHT
from ... import textures
from ...look import Body, Detail, Kind
from ...model import Piece
from ...palettes import Colour
from ...variety import draw_look
from ..library import SKIN_POINTS, Asset, Library
from ..mesh import summed
from ..shape import shaped
from ..simplify import simplified
from . import polygons
from .figure import Figure, on_arm
from .panels import Slot

GONE = 0.035  # metres under the clothes, beyond which skin is taken away
_FINE_ENOUGH = 0.00035  # square metres for a face, over which a full garment is subdivided
_TRIANGLES = {Detail.LIGHT: 800, Detail.FAR: 230}  # of a shirt
_REACH = 0.12  # metres from the skin to the farthest cloth that hides it


def dummy(library: Library) -> Figure:
    """The average body on which garments are measured."""

    def made() -> Figure:
        chosen = {"kind": Kind.REALISTIC, "body": Body.FEMININE, "age": 30, "build": 0.0}
        look = draw_look(0, REFERENCE_HEIGHT, chosen)
        return Figure(library, look, shaped(library, look))

    return library.kept("dummy", made)


def on_dummy(asset: Asset) -> tuple[Piece, Array]:
    """The whole asset, and (f,) the sewn panel, or UV island, that each face is in."""

    def made() -> tuple[Piece, Array]:
        figure, mesh = dummy(asset.library), asset.mesh
        uvs = np.zeros((len(mesh.corners), 2), np.float32) if mesh.uvs is None else mesh.uvs
        slots = np.full(len(mesh.sizes), Slot.CLOTH)
        piece = Piece(
            "", figure.fit(asset), mesh.corners, mesh.sizes, slots, (), (), asset.weights, uvs
        )
        places = np.round(uvs * 4096).astype(np.int64) % 2**16
        keys = (mesh.corners << 32) + (places[:, 0] << 16) + places[:, 1]
        panels = polygons.parts(mesh, np.unique(keys, return_inverse=True)[1])
        return replace(piece, grain=_grain(figure, piece, panels)), panels

    return asset.library.kept(("on dummy", asset.path), made)


def _grain(figure: Figure, piece: Piece, panels: Array) -> Array:
    """Each panel's UVs, turned to run up the body or the arm, and scaled to metres."""
    triangles, faces = piece.triangles()
    corners, uvs = piece.points[piece.corners[triangles]], cast(Array, piece.uvs) @ (1, 1j)
    sleeve = on_arm(piece.weights)[piece.corners[triangles]].mean(1, keepdims=True) > 0.6
    up = np.where(sleeve, -0.5 * figure.down_arm(corners), corners[..., 2])
    (one, two), (rise, other_rise) = ((v[:, 1:] - v[:, :1]).T for v in (uvs[triangles], up))
    flat = (one.conj() * two).imag
    gradient = 1j * (other_rise * one - rise * two) * np.sign(flat)  # times the area
    area = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    values = np.column_stack([gradient.real, gradient.imag, area, np.abs(flat)])
    u, v, area, flat = summed(panels[faces], values, panels.max() + 1).T
    turns = 1j * np.exp(-1j * np.arctan2(v, u)) * np.sqrt(area / (flat + 1e-9))
    grain = uvs * np.repeat(turns[panels], piece.sizes)
    # Hoops meet at the side seams.
    of_corners = np.repeat(panels, piece.sizes)
    slip = np.bincount(of_corners, grain.imag - piece.points[piece.corners, 2])
    grain -= 1j * (slip / np.bincount(of_corners))[of_corners]
    return np.column_stack([grain.real, grain.imag]).astype(np.float32)


def hidden_by(figure: Figure, piece: Piece) -> Array:
    """(skin points,) those whose normal leaves through the cloth."""
    corners = piece.points[piece.corners[piece.triangles()[0]]].astype(np.float32)
    low, high = corners.min(1), corners.max(1)
    starts, ends = corners.swapaxes(0, 1), np.roll(corners, -1, 1).swapaxes(0, 1)
    lines = np.concatenate([np.cross(starts, ends), ends - starts], -1)
    facing = np.cross(*lines[:2, :, 3:])
    near = (figure.points > low.min(0) - 0.02) & (figure.points < high.max(0) + 0.02)
    rows = np.flatnonzero(near.all(1) & (figure.weights[:, INDEX["head"]] < 0.5))
    cells = np.floor(figure.points[rows] / 0.12) @ (1, 64, 4096)
    hidden = np.zeros(SKIN_POINTS, bool)
    for cell in np.unique(cells):
        some = rows[cells == cell]
        ways = figure.normals[some].astype(np.float32)
        origins = figure.points[some].astype(np.float32) - 0.01 * ways
        span = np.concatenate([origins, origins + _REACH * ways])
        close = np.flatnonzero(((low < span.max(0)) & (high > span.min(0))).all(1))
        # In Plücker coordinates, a ray inside a triangle passes all its edges on one side.
        sides = np.hstack([ways, np.cross(origins, ways)]) @ lines[:, close].swapaxes(1, 2)
        ray, met = np.nonzero(sides.min(0) >= 0)
        normal = facing[close[met]]
        gap = np.sum((corners[close[met], 0] - origins[ray]) * normal, 1)
        hidden[some[ray[(gap > 0) & (gap < _REACH * np.sum(ways[ray] * normal, 1))]]] = True
    return hidden


@dataclass(frozen=True, eq=False)
class Worn:
    piece: Piece
    # (skin points,) metres from the nearest skin that shows, or 0 where it is not under this.
    covers: Array

    def at(self, points: Array) -> "Worn":
        return replace(self, piece=self.piece.at(points))

    def cut(self, figure: Figure, field: Callable[[Array, Array], Array]) -> "Worn":
        """Kept where a field of points and weights, in metres, is positive."""
        piece = polygons.cut(self.piece, field(self.piece.points, self.piece.weights))
        return Worn(piece, np.minimum(self.covers, field(figure.points, figure.weights)).clip(0))


@dataclass(frozen=True, eq=False)
class Garment:
    asset: Asset
    faces: Array  # (the asset's faces,) bool
    slots: Array  # (the asset's faces,) `Slot`

    @cached_property
    def _pattern(self) -> tuple[Piece, Array]:
        """On the dummy, and which of the asset's points it has."""
        whole = replace(on_dummy(self.asset)[0], slots=self.slots)
        return whole.only(self.faces), self.asset.mesh.only(self.faces)[1]

    @property
    def pattern(self) -> Piece:
        return self._pattern[0]

    @cached_property
    def hides(self) -> Array:
        figure = dummy(self.asset.library)
        # Rays go astray in the armpits and between the toes, which leaves specks of skin.
        bare, rows = figure.library.skin.only(
            figure.library.skin.faces_within(~hidden_by(figure, self.pattern))
        )
        patch = polygons.parts(bare, bare.corners)
        hides = np.ones(SKIN_POINTS, bool)
        hides[rows[bare.corners[np.repeat(np.bincount(patch)[patch] > 60, bare.sizes)]]] = False
        return hides

    @cached_property
    def covers(self) -> Array:
        """As `Worn.covers`. The neck shows down a collar, so there the maker's word counts."""
        figure = dummy(self.asset.library)
        points, covers = figure.points, np.zeros(SKIN_POINTS)
        under, bare = points[self.hides], points[~self.hides]
        covers[self.hides] = length(bare[polygons.nearest(under, bare)] - under)
        neck = (figure.share(points) > 0.72) & (np.abs(points[:, 0]) < 0.1)
        neck &= ~np.isin(np.arange(SKIN_POINTS), self.asset.covers)
        covers[neck] = np.minimum(covers[neck] / 3, 0.025)
        return covers

    @cached_property
    def mean_colour(self) -> Colour | None:
        path, piece = self.asset.material.textures.get("diffuse"), self.pattern
        places = polygons.face_means(piece, cast(Array, piece.uvs))[piece.slots == Slot.CLOTH]
        return textures.mean_colour(path, places) if path else None

    @cached_property
    def _area(self) -> float:
        corners = self.pattern.points[self.pattern.corners[self.pattern.triangles()[0]]]
        areas = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        return float(areas.sum() / 2)

    def _simplified(self, detail: Detail) -> tuple[Piece, Array]:
        """The pattern at a lighter level, and which of the asset's points it has."""
        piece, rows = self._pattern
        slots = np.repeat(piece.slots, piece.sizes)
        # Seams are kept wherever any of these changes, so they go along as UVs.
        carried = np.column_stack([cast(Array, piece.uvs), cast(Array, piece.grain), slots])
        if detail == Detail.FAR:  # where only the colours can be told apart
            carried = polygons.means_by(slots, carried)
        mesh = replace(polygons.mesh_of(piece), uvs=carried)
        triangles = _TRIANGLES[detail] * (0.3 + self._area / 1.2)
        mesh, kept = simplified(mesh, int(triangles), piece.weights)
        values = cast(Array, mesh.uvs).astype(np.float32)
        return replace(
            piece,
            points=mesh.points,
            corners=mesh.corners,
            sizes=mesh.sizes,
            slots=values[mesh.starts, 4].round().astype(np.int64),
            weights=piece.weights[kept],
            uvs=values[:, :2],
            grain=values[:, 2:4],
        ), rows[kept]

    def on(self, figure: Figure, slim: float = 0.0) -> Worn:
        detail, (piece, rows) = figure.look.detail, self._pattern
        if detail != Detail.FULL:
            piece, rows = figure.library.kept((self, detail), lambda: self._simplified(detail))
        piece = piece.at(figure.fit(self.asset, slim)[rows])
        if detail == Detail.FULL and self._area > _FINE_ENOUGH * len(piece.sizes):
            piece = polygons.subdivided(piece)
        return Worn(piece, self.covers)
