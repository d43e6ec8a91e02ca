"""Hair: choose an asset for a look's style, restyle it, and put it on the head."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import unit
from ...motion.signals import ease
from ...motion.skeleton import INDEX, SPINE
from ..look import Body, Detail, Finish, Hair, Look
from ..model import Piece
from ..palettes import Paint
from ..shading import FLOW, THINNING
from . import colouring, hairdressing, locks
from .fitting import on_the_base
from .library import SKIN_POINTS, Asset, Library
from .pieces import piece_of
from .shape import Shaped
from .skin_zones import zones
from .skull import CENTRE, CHIN, EAR, Skull
from .wigs import hanging_weights, wig_of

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
    strands: locks.Strands
    volume: tuple[float, float] = (0.85, 1.1)  # a factor on its height above the scalp
    length: tuple[float, float] = (1.0, 1.0)  # a factor on what hangs below the ears
    wave: float = 0.0  # metres, at most
    quiff: float = 0.0  # metres, at most
    body: float = 0.0  # metres added all over the crown, at most


_LONG = Cut("long", locks.FLOWING, (0.6, 0.8), (0.4, 0.72), 0.006)
_SHOULDER_LENGTH = Cut("long", locks.FLOWING, (0.6, 0.8), (0.28, 0.36), 0.005)
_BOB = Cut("bob", locks.FLOWING, (0.7, 0.9), (0.8, 1.3), 0.003)
_PIXIE = Cut("short", locks.SLEEK)
_CUTS: dict[Hair, tuple[Cut, ...]] = {
    Hair.SHORT: (Cut("short", locks.TOUSLED, (0.5, 0.85)),),
    Hair.QUIFF: (Cut("short", locks.TOUSLED, (0.6, 0.9), quiff=0.012),),
    Hair.CURLY: (Cut("curls", locks.CURLS, (0.5, 0.75)),),
    Hair.BOB: (_BOB, _BOB, _SHOULDER_LENGTH, _PIXIE),
    Hair.LONG: (_LONG, _LONG, _LONG, Cut("braid", locks.SLEEK, (0.65, 0.85), (0.7, 1.0))),
    Hair.PONYTAIL: (Cut("tail", locks.SLEEK, (1.0, 1.15), (0.55, 1.1), 0.003, body=0.011),),
    Hair.BUN: (Cut("bun", locks.SLEEK, (1.0, 1.15), body=0.012),),
    Hair.RECEDING: (Cut("short", locks.TOUSLED, (0.45, 0.65)),),
}
# In place of those, for hair that coils.
_COILED = {
    Hair.SHORT: (Cut("curls", locks.COILS, (0.3, 0.5)),),
    Hair.CURLY: (Cut("curls", locks.COILS, (0.6, 1.3)),),
    Hair.RECEDING: (Cut("curls", locks.COILS, (0.25, 0.35)),),
}


def hair_pieces(
    library: Library, look: Look, shaped: Shaped, clothes: Sequence[Piece]
) -> list[Piece]:
    cut, asset = _choose(library, look)
    if cut is None or asset is None:
        return []
    skull = library.kept("skull", lambda: Skull(library))
    # Loose strands would only clutter a body of one colour.
    loose = cut.strands if look.detail == Detail.FULL and look.finish == Finish.COLOUR else None
    style = cut.kind == "bun" and _kind(asset) == "tail", loose, look.detail
    wig = library.kept(("wig", asset.path, *style), lambda: wig_of(asset, skull, *style))

    def drawn(name: str, least: float, most: float) -> float:
        return least + (most - least) * look.throw(f"hair {name}")

    volume = drawn("volume", *cut.volume) * float(np.interp(look.age, (45, 85), (1, 0.8)))
    quiff = 0 if wig.fringed else drawn("quiff", cut.quiff / 2, cut.quiff)
    points = hairdressing.with_volume(wig.mesh.points, wig.heights, wig.least, volume, quiff)
    points += unit(points - CENTRE) * (drawn("body", cut.body / 2, cut.body) * wig.inside)[:, None]
    wave = max(drawn("wave", -cut.wave / 2, cut.wave), 0) * (1 - look.ancestry[1])
    points = hairdressing.cut(points, drawn("length", *cut.length), wave)
    thinning, weights = 0.65 * wig.rim, hanging_weights(points)
    if cut.kind == "long":  # Cutting has squeezed the map's wispy ends into a hem.
        hem = float(np.percentile(points[:, 2], 3))
        thinning = np.maximum(thinning, 0.9 * ease(points[:, 2], hem + 0.05, hem))
    if look.hair == Hair.RECEDING:
        growth = wig.near.of(zones(library, look)[skull.landmarks, 0])
        thinning = np.maximum(
            thinning, ease(growth, 0.8, 0.1) * ease(points[:, 2], EAR, EAR + 0.04)
        )
    mesh = wig.mesh.at(skull.onto(shaped.points, points, wig.near))
    if look.parting < 0:
        mesh = mesh.mirrored()
    if weights[:, INDEX["head"]].min() < 1:
        mesh = mesh.at(_over_the_shoulders(mesh.points, shaped, clothes))
    shading = colouring.hair(look, asset.material.textures.get("diffuse"), asset.mesh.uvs)
    attributes = {FLOW: wig.flow, THINNING: thinning.astype(np.float32)}
    piece = piece_of(mesh, weights, shading, Paint.HAIR, None, attributes)
    if look.hair == Hair.RECEDING:
        piece = piece.only(~mesh.faces_within(thinning > 0.9))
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
    if look.ancestry[0] > 0.5:
        cuts = _COILED.get(look.hair, cuts)
    start = int(look.throw("haircut") * len(cuts))
    for cut in cuts[start:] + cuts[:start]:
        kinds = ("bun", "tail") if cut.kind == "bun" else (cut.kind,)
        assets = [asset for asset in library.assets("hair") if _kind(asset) in kinds]
        own = [a for a in assets if ("male" if feminine else "female") not in _words(a).split()]
        share = look.throw("wig")
        if asset := library.pick(own, share) or library.pick(assets, share):
            return cut, asset
    return None, None


def _over_the_shoulders(points: Array, shaped: Shaped, clothes: Sequence[Piece]) -> Array:
    centre = shaped.skeleton.joints[INDEX["chest"]]
    trunk = [INDEX[n] for n in (*SPINE[2:], "left_shoulder", "right_shoulder", "neck")]
    skin = shaped.points[:SKIN_POINTS][shaped.weights[:SKIN_POINTS, trunk].sum(1) > 0.6]
    worn = [piece.points[piece.weights[:, trunk].sum(1) > 0.6] for piece in clothes]
    return hairdressing.draped(points, centre, np.concatenate([skin, *worn]), 0.008)
