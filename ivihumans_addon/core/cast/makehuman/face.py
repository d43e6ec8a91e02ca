"""What is set into a face: eyes, brows, lashes, teeth and tongue."""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...motion.skeleton import INDEX, JOINTS
from ..look import Body, Detail, Finish, Look, maturity
from ..model import Piece
from ..palettes import Paint
from ..shading import Shading
from ..textures import pixels, sample
from . import colouring
from .expressions import Expressions
from .fitting import fitted, on_the_base
from .library import Asset, Library
from .pieces import piece_of, within
from .shape import Shaped

_EYE_TRIANGLES = {Detail.FULL: 2100, Detail.LIGHT: 180, Detail.FAR: 32}
_BROW_TRIANGLES = {Detail.FULL: 400, Detail.LIGHT: 64, Detail.FAR: 16}


def face_pieces(
    library: Library, look: Look, shaped: Shaped, expressions: Expressions | None
) -> list[Piece]:
    def worn(asset: Asset, triangles: int, shading: Shading, paint: Paint) -> Piece:
        mesh, rows = within(asset, triangles)
        shapes = None
        if expressions:
            shapes = expressions.blended(asset.ties.anchors[rows], asset.ties.shares[rows])
        points = fitted(asset, shaped)[rows]
        return piece_of(mesh.at(points), _on_the_head(len(rows)), shading, paint, shapes)

    pieces = []
    clear = look.finish != Finish.COLOUR  # a cut-out map needs its own material
    eyes = sorted(library.assets("eyes"), key=lambda asset: asset.name != _eyes(look))
    if asset := library.pick(eyes):
        mesh, rows = within(asset, _EYE_TRIANGLES[look.detail])
        ties = asset.ties
        shapes = expressions and expressions.blended(ties.anchors[rows], ties.shares[rows])
        mesh, shading = mesh.at(fitted(asset, shaped)[rows]), colouring.eyes(library, look)
        eye = piece_of(mesh, asset.weights[rows], shading, Paint.IRIS, shapes)
        pieces += _with_cornea(eye, not clear)
    if look.finish == Finish.GHOST:
        return pieces
    if asset := _brows(library, look):
        shading = colouring.brows(look, asset.material.textures["diffuse"])
        pieces.append(worn(asset, _BROW_TRIANGLES[look.detail], shading, Paint.BROWS))
    if look.light:
        return pieces
    if asset := _lashes(library, look):
        shading = colouring.lashes(look, asset.material.textures["diffuse"])
        pieces.append(worn(asset, 800, shading, Paint.DARK))
    for kind, triangles, paint in (("teeth", 2400, Paint.WHITE), ("tongue", 160, Paint.TONGUE)):
        if asset := library.pick(library.assets(kind)):
            shading = colouring.teeth(asset.material.textures.get("diffuse"))
            pieces += _still_apart(worn(asset, triangles, shading, paint))
    return pieces


def _still_apart(piece: Piece) -> list[Piece]:
    """The upper teeth need no shape keys, which are most of a person's memory."""
    if piece.shapes is None:
        return [piece]
    moves = piece.shapes.any(axis=(0, 2))[piece.corners]
    moves = np.logical_or.reduceat(moves, np.cumsum(piece.sizes) - piece.sizes)
    return [piece.only(moves), replace(piece.only(~moves), shapes=None)]


def _on_the_head(count: int) -> Array:
    weights = np.zeros((count, len(JOINTS)), np.float32)
    weights[:, INDEX["head"]] = 1
    return weights


def _eyes(look: Look) -> str:
    return "low-poly" if look.light else "high-poly"


def _with_cornea(eye: Piece, shown: bool) -> list[Piece]:
    """The outer shell is mapped to a clear disc in the corner of the map."""
    if eye.uvs is None:
        return [eye]
    u, v = eye.uvs[np.cumsum(eye.sizes) - 1].T
    shell = (u > 0.85) & (v < 0.15)
    shadings, paints = (*eye.shadings, colouring.CORNEA), (Paint.IRIS, Paint.WHITE)
    whole = replace(eye, slots=shell.astype(np.int32), shadings=shadings, paints=paints)
    return [whole if shown else whole.only(~shell)]


def _by_ink(library: Library, kind: str) -> list[Asset]:
    """The assets that have a map, from the faintest to the heaviest."""

    def ordered() -> list[Asset]:
        mapped = [a for a in library.assets(kind) if "diffuse" in a.material.textures]
        return sorted(mapped, key=lambda a: pixels(a.material.textures["diffuse"])[..., 3].mean())

    return library.kept(("by ink", kind), ordered)


def _frown(asset: Asset) -> float:
    """How steeply a brow's ink falls towards the nose."""
    mesh = asset.mesh
    if mesh.uvs is None:
        return np.inf
    shares = np.random.default_rng(0).dirichlet((1, 1, 1), 24)
    uvs = (shares @ mesh.uvs[mesh.fans]).reshape(-1, 2)
    x, _, z = (shares @ on_the_base(asset)[mesh.corners[mesh.fans]]).reshape(-1, 3).T
    ink = sample(asset.material.textures["diffuse"], uvs)[:, 3] * (np.abs(x) < 0.04) + 1e-6
    (spread, slope), _ = np.cov(np.abs(x), z, aweights=ink)
    return float(slope / spread)


def _brows(library: Library, look: Look) -> Asset | None:
    def calm() -> list[Asset]:
        brows = [asset for asset in _by_ink(library, "eyebrows") if library.usable(asset)]
        gentlest = sorted(brows, key=_frown)[: (2 * len(brows) + 2) // 3]
        return [asset for asset in brows if asset in gentlest]

    manly = maturity(look.age) * (look.body == Body.MASCULINE)
    least, most = 0.38 + 0.12 * manly, 0.87 + 0.13 * manly
    return library.pick(library.kept("brows", calm), least + (most - least) * look.throw("brow"))


def _lashes(library: Library, look: Look) -> Asset | None:
    return library.pick(_by_ink(library, "eyelashes"), 0.3 * look.bust * look.throw("make-up"))
