"""Hair: choose an asset for a look's style, restyle it, and put it on the head."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...motion.signals import ease
from ...motion.skeleton import INDEX, JOINTS
from ..look import Body, Detail, Hair, Look
from ..model import Piece
from ..palettes import Paint
from ..shading import FLOW, THINNING
from ..textures import sample
from . import colouring, hairdressing
from .fitting import on_the_base
from .library import SKIN_POINTS, Asset, Library
from .mesh import Mesh, summed
from .pieces import piece_of
from .shape import Shaped
from .simplify import simplified
from .skin_zones import zones
from .skull import CHIN, EAR, Skull
from .strands import flow

_TRIANGLES = {Detail.FULL: 12000, Detail.LIGHT: 1100, Detail.FAR: 260}
# Kinds of asset, by the words in their names and tags. The first that matches counts.
_KINDS = {
    "curls": "afro|curl",
    "bun": r"bun\b|bun\d|updo|chignon",
    "braid": "braid|plait",
    "tail": "ponytail|pigtail",
    "bob": "bob",
    "long": "long",
    "short": "short",
}
_NOT_HAIR = "beard|moustache|mustache|goatee|sideburn"


class Cut(NamedTuple):
    """What is done to an asset of a kind. Each person's amount is drawn from the range."""

    kind: str
    volume: tuple[float, float] = (0.85, 1.1)  # a factor on its height above the scalp
    length: tuple[float, float] = (1.0, 1.0)  # a factor on what hangs below the ears
    wave: float = 0.0  # metres, at most
    quiff: float = 0.0  # metres, at most


_LONG = Cut("long", length=(0.45, 0.95), wave=0.007)
_BOB = Cut("bob", (0.7, 0.9), (0.8, 1.4), 0.003)
_CUTS: dict[Hair, tuple[Cut, ...]] = {
    Hair.SHORT: (Cut("short", (0.55, 1.0)),),
    Hair.QUIFF: (Cut("short", (0.7, 1.0), quiff=0.012),),
    Hair.CURLY: (Cut("curls", (0.6, 1.3)),),
    Hair.BOB: (_BOB, _BOB, Cut("long", length=(0.28, 0.36), wave=0.006), Cut("short")),
    Hair.LONG: (_LONG, _LONG, _LONG, Cut("braid", (0.7, 0.9), (0.7, 1.0))),
    Hair.PONYTAIL: (Cut("tail", (1.0, 1.15), (0.55, 1.1), 0.003),),
    Hair.BUN: (Cut("bun", (1.0, 1.15)),),
    Hair.RECEDING: (Cut("short", (0.4, 0.6)),),
}
_TIGHT_CURLS = Cut("curls", (0.3, 0.5))


@dataclass(frozen=True, eq=False)
class _Wig:
    """An asset on the unshaped base mesh, at one level of detail."""

    mesh: Mesh
    heights: Array  # (n,) metres above the skull
    flow: Array  # (n, 4)


def hair_pieces(
    library: Library, look: Look, shaped: Shaped, clothes: Sequence[Piece]
) -> list[Piece]:
    cut, asset = _choose(library, look)
    if cut is None or asset is None:
        return []
    skull = library.kept("skull", lambda: Skull(library))
    rolled = cut.kind == "bun" and _kind(asset) == "tail"
    wig = library.kept(
        ("wig", asset.path, rolled, look.detail), lambda: _wig(asset, skull, rolled, look.detail)
    )

    def drawn(name: str, least: float, most: float) -> float:
        return least + (most - least) * look.throw(f"hair {name}")

    volume, quiff = drawn("volume", *cut.volume), drawn("quiff", cut.quiff / 2, cut.quiff)
    points = hairdressing.with_volume(wig.mesh.points, wig.heights, volume, quiff)
    wave = max(drawn("wave", -cut.wave / 2, cut.wave), 0) * (1 - look.ancestry[1])
    points = hairdressing.cut(points, drawn("length", *cut.length), wave)
    mesh = wig.mesh.at(points)
    if look.parting < 0:
        mesh = mesh.mirrored()
    near, attributes = skull.near(mesh.points), {FLOW: wig.flow}
    if look.hair == Hair.RECEDING:
        growth = near @ zones(library, look)[skull.landmarks, 0]
        attributes[THINNING] = ease(growth, 0.8, 0.1) * ease(points[:, 2], EAR, EAR + 0.04)
    weights = _weights(points[:, 2])
    points = skull.onto(shaped.points, mesh.points, near)
    if weights[:, INDEX["head"]].min() < 1:
        points = _over_the_shoulders(points, shaped, clothes)
    shading = colouring.hair(look, asset.material.textures.get("diffuse"), asset.mesh.uvs)
    piece = piece_of(mesh.at(points), weights, shading, Paint.HAIR, None, attributes)
    if THINNING in attributes:
        piece = piece.only(~mesh.faces_within(attributes[THINNING] > 0.9))
    return [piece]


def _words(asset: Asset) -> str:
    return " ".join([asset.name.lower().replace("_", " "), *sorted(asset.tags)])


def _kind(asset: Asset) -> str:
    """One of `_KINDS`: by its words, or else by how low it hangs."""
    if re.search(_NOT_HAIR, _words(asset)):
        return ""
    if named := [kind for kind, words in _KINDS.items() if re.search(words, _words(asset))]:
        return named[0]
    if not asset.library.usable(asset):
        return ""
    lowest = asset.library.kept(("lowest", asset.path), lambda: on_the_base(asset)[:, 2].min())
    return "short" if lowest > CHIN + 0.02 else "bob" if lowest > CHIN - 0.06 else "long"


def _choose(library: Library, look: Look) -> tuple[Cut | None, Asset | None]:
    feminine, cuts = look.body == Body.FEMININE, _CUTS.get(look.hair, ())
    if look.ancestry[0] > 0.5 and look.hair in (Hair.SHORT, Hair.RECEDING):
        cuts = (_TIGHT_CURLS,)
    start = int(look.throw("haircut") * len(cuts))
    for cut in cuts[start:] + cuts[:start]:
        kinds = ("bun", "tail") if cut.kind == "bun" else (cut.kind,)
        assets = [asset for asset in library.assets("hair") if _kind(asset) in kinds]
        own = [a for a in assets if ("male" if feminine else "female") not in _words(a).split()]
        share = look.throw("wig")
        if asset := library.pick(own, share) or library.pick(assets, share):
            return cut, asset
    return None, None


def _wig(asset: Asset, skull: Skull, rolled: bool, detail: Detail) -> _Wig:
    mesh, colour_map = asset.mesh, asset.material.textures.get("diffuse")
    points, solid = on_the_base(asset), np.ones(len(mesh.points), bool)
    if colour_map and mesh.uvs is not None:
        solid = summed(mesh.corners, sample(colour_map, mesh.uvs)[:, 3:], len(solid))[:, 0] > 0.5
    points = hairdressing.off_the_eyes(points, solid)
    if rolled:
        points = hairdressing.put_up(points, skull.heights(points, skull.near(points)))
    mesh, turns = mesh.at(points), flow(mesh, colour_map)
    if (mesh.sizes - 2).sum() > _TRIANGLES[detail]:
        mesh, rows = simplified(mesh, _TRIANGLES[detail], _weights(points[:, 2]))
        turns = turns[rows]
    return _Wig(mesh, skull.heights(mesh.points, skull.near(mesh.points)), turns)


def _weights(levels: Array) -> Array:
    """Hair turns with the head down to the jaw, and lies still on the back from the shoulders."""
    weights = np.zeros((len(levels), len(JOINTS)), np.float32)
    stations = (CHIN - 0.24, CHIN - 0.075, CHIN - 0.025, CHIN + 0.035)
    for name, shares in zip(("chest", "upper_chest", "neck", "head"), np.eye(4), strict=True):
        weights[:, INDEX[name]] = np.interp(levels, stations, shares)
    return weights


def _over_the_shoulders(points: Array, shaped: Shaped, clothes: Sequence[Piece]) -> Array:
    centre = shaped.skeleton.joints[INDEX["chest"]]
    trunk = [INDEX[n] for n in ("chest", "upper_chest", "left_shoulder", "right_shoulder", "neck")]
    skin = shaped.points[:SKIN_POINTS][shaped.weights[:SKIN_POINTS, trunk].sum(1) > 0.6]
    worn = [piece.points[piece.weights[:, trunk].sum(1) > 0.6] for piece in clothes]
    return hairdressing.draped(points, centre, np.concatenate([skin, *worn]), 0.008)
