"""Find everyday clothes in further packs: by the words of their names, then by what they cover.

What has no everyday word, or does not cover what such a garment should, is left out.
"""

import re
from enum import Enum
from typing import cast

import numpy as np

from ....arrays import Array
from ... import textures
from ...look import Body, Look, Season
from ..library import Asset, Library
from .catalogue import SYSTEM
from .figure import on_left
from .garments import Garment, dummy, on_dummy
from .panels import Slot
from .polygons import face_means


class Role(Enum):
    """With the words that name it. The first that matches counts."""

    SUIT = "suit"
    DRESS = "dress"
    T_SHIRT = "t shirt|tshirt|tee|polo"
    SHIRT = "shirt|blouse"
    HOODIE = "hoodie|hoody"
    SWEATER = "sweater|jumper|pullover|sweatshirt"
    SHORTS = "shorts"
    JEANS = "jeans"
    TROUSERS = "pants|trousers|chinos|slacks"
    SKIRT = "skirt"
    TRAINERS = "sneakers?|trainers?"
    BOOTS = "boots?"
    SMART = "shoes?|loafers?|oxfords?|flats"
    HAT = "newsboy|flat cap|beanie|beret|cloche|trilby|fedora"
    GLASSES = "glasses|spectacles"


_UNSUITABLE = (
    "under(wear|pants|shirt)|bra|lingerie|bikini|swim\\w*|bathing|wet|night\\w*|p[ay]jamas?|sexy|"
    "lace|sheer|fishnet|latex|mini|crop(ped)?|tube|strapless|halter|camisole|bodice|keyhole|"
    "costume|fantasy|medieval|viking|sci ?fi|space|armou?r|hero|santa|xmas|wedding|bridal|dinner|"
    "bowtie|flapper|harem|uniform|military|body|cat|jump|torn|zombie|heels?|stilettos?|3d|ock|sun|"
    "cut out"
)
_FOR_WOMEN = "female|wom[ae]ns?|lad(y|ies)|girls?|dress|skirt|blouse|cloche|flats"
_FOR_MEN = "male|m[ae]ns?|boys?"
_TOPS = (Role.T_SHIRT, Role.SHIRT, Role.HOODIE, Role.SWEATER)
_SHOES = (Role.TRAINERS, Role.BOOTS, Role.SMART)
_MOST_FACES = 20000
_OWN_ODDS = 3  # of the system's garments, against 1 for each that is found


def _says(asset: Asset, words: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", " ".join([asset.name, *sorted(asset.tags)]))
    return bool(re.search(rf"\b({words})\b", re.sub(r"[\W_]+", " ", spaced.lower())))


def role_of(asset: Asset) -> Role | None:
    if asset.name in SYSTEM or _says(asset, _UNSUITABLE):
        return None
    roles = [role for role in Role if _says(asset, role.value)]
    if Role.DRESS in roles and set(roles) - {Role.DRESS, Role.SKIRT}:  # "dress shoes"
        roles.remove(Role.DRESS)
    return roles[0] if roles else None


def _opaque(garment: Garment) -> bool:
    material, piece = garment.asset.material, garment.pattern
    if material.values.get("transparent", "").lower() != "true":
        return True
    colours = material.textures.get("diffuse")
    places = face_means(piece, cast(Array, piece.uvs))
    solid = not colours or (textures.sample(colours, places)[:, 3] > 0.9).mean() > 0.97
    return solid and not material.values.get("opacity", "1").startswith("0.")


def _understood(garment: Garment, role: Role) -> bool:
    figure, points = dummy(garment.asset.library), garment.pattern.points
    low, high, eye = points[:, 2].min(), points[:, 2].max(), figure.joint("left_eye")[2]
    if role == Role.GLASSES:
        framed = (garment.slots != Slot.GLASS).mean() > 0.3
        return framed and eye - 0.06 < low < eye < high < eye + 0.05
    if role == Role.HAT:
        return eye - 0.07 < low and eye + 0.1 < high < eye + 0.22
    share, trunk = figure.share(figure.points), figure.arm < 0.1

    def hides(least: float, most: float) -> bool:
        return garment.hides[trunk & (share > least) & (share < most)].mean() > 0.93

    if not _opaque(garment):
        return False
    if role in _SHOES:
        return low > -0.035 and high < figure.knee and hides(-9, -1.6)
    if role in _TOPS:
        return hides(0.25, 0.68) and figure.hip - 0.2 < low and high < eye - 0.04
    if role in (Role.SUIT, Role.DRESS):
        return hides(-0.4, 0.68) and low > 0 and high < eye - 0.04
    long = low < figure.ankle + 0.12
    fits = role == Role.SKIRT or long != (role == Role.SHORTS)
    return fits and hides(-0.3, 0.03) and low > 0 and high < figure.level(0.5)


def _slots(asset: Asset, role: Role) -> Array:
    """Of glasses, the panels that lie in front of the pupils are the lenses."""
    piece, panels = on_dummy(asset)
    if role != Role.GLASSES:
        return piece.slots
    off = on_left(face_means(piece, piece.points[piece.corners])) - dummy(asset.library).joint(
        "left_eye"
    )
    lenses = panels[np.hypot(off[:, 0], off[:, 2]) < 0.012]
    return np.where(np.isin(panels, lenses), Slot.GLASS, Slot.CLOTH)


def every(library: Library, role: Role) -> list[Garment]:
    def measured() -> list[Garment]:
        named = [each for each in library.assets("clothes") if role_of(each) == role]
        usable = [each for each in named if library.usable(each)]
        garments = [
            Garment(each, each.mesh.sizes > 0, _slots(each, role))
            for each in usable
            if len(each.mesh.sizes) <= _MOST_FACES
        ]
        return [garment for garment in garments if _understood(garment, role)]

    return library.kept(role, measured)


def found(library: Library, look: Look, role: Role) -> Garment | None:
    """One that suits this person, or none if they wear the system's."""
    figure = dummy(library)
    arms = (figure.arm > 0.9) & (np.abs(figure.down_arm(figure.points) - 0.7) < 0.1)
    other = _FOR_MEN if look.body == Body.FEMININE else _FOR_WOMEN
    sleeved = look.season == Season.WINTER and role in (*_TOPS, Role.DRESS)
    suited = [
        garment
        for garment in every(library, role)
        if not _says(garment.asset, other) and (not sleeved or garment.hides[arms].mean() > 0.9)
    ]
    index = int(look.throw(f"found {role.name}") * (len(suited) + _OWN_ODDS))
    return suited[index] if index < len(suited) else None
