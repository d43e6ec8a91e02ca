"""Hair: the asset that suits a look's style, fitted to the head."""

from ..look import Detail, Hair, Look
from ..model import Piece
from ..palettes import Paint
from ..shading import FLOW
from . import colouring
from .fitting import fitted
from .library import Library
from .pieces import piece_of, within
from .shape import Shaped
from .strands import flow

_TRIANGLES = {Detail.FULL: 12000, Detail.LIGHT: 1100, Detail.FAR: 260}
_WORDS = {
    Hair.SHORT: ("short01", "short02"),
    Hair.QUIFF: ("short04",),
    Hair.CURLY: ("afro",),
    Hair.BOB: ("bob", "short03"),
    Hair.LONG: ("long", "braid"),
    Hair.PONYTAIL: ("ponytail",),
    Hair.BUN: ("ponytail",),
}


def hair_pieces(library: Library, look: Look, shaped: Shaped) -> list[Piece]:
    words = _WORDS.get(look.hair, ())
    suited = [each for each in library.assets("hair") if any(word in each.name for word in words)]
    asset = library.pick(suited, look.throw("haircut"))
    if not asset:
        return []
    mesh, rows = within(asset, _TRIANGLES[look.detail])
    shading = colouring.hair(look, asset.material.textures.get("diffuse"), mesh.uvs)
    turns = library.kept(("flow", asset.path), lambda: flow(asset.mesh, shading.colour_map))
    mesh = mesh.at(fitted(asset, shaped)[rows])
    return [piece_of(mesh, asset.weights[rows], shading, Paint.HAIR, None, {FLOW: turns[rows]})]
