"""What is known of the makers' system assets: which garments each outfit holds."""

from enum import Enum
from typing import NamedTuple, cast

import numpy as np

from ....arrays import Array
from ....problems import AuthoringError
from ..library import Library
from .garments import Garment, dummy, on_dummy
from .panels import Slot
from .polygons import face_means, means_by

_Box = tuple[float, float, float, float]  # least u and v, and greatest


class _Facts(NamedTuple):
    asset: str
    half: str = ""  # "upper" or "lower" panels alone
    slots: tuple[tuple[Slot, _Box], ...] = ()  # of the panels whose middle is in a box


_SOCKS = ((Slot.SOCK, (0.75, 0.0, 1.0, 0.16)),)
_SMART_SOCKS = ((Slot.SOCK, (0.83, 0.72, 1.0, 1.0)),)


class Stock(Enum):
    MANS_TEE = _Facts("male_casualsuit06", "upper")
    PLAIN_TEE = _Facts("male_casualsuit04", "upper")
    WOMANS_TEE = _Facts("female_casualsuit01", "upper")
    LONG_TEE = _Facts("male_casualsuit02", "upper")
    MANS_SHIRT = _Facts("male_casualsuit03", "upper")
    WORK_SHIRT = _Facts("male_casualsuit01", "upper")
    BLOUSE = _Facts("female_elegantsuit01", "upper")
    FIELD_JACKET = _Facts(
        "male_casualsuit05",
        "upper",
        (
            (Slot.INNER, (0.58, 0.7, 0.68, 1.0)),
            (Slot.INNER, (0.85, 0.46, 0.96, 0.74)),
            (Slot.INNER, (0.62, 0.37, 0.79, 0.44)),
            (Slot.INNER, (0.0, 0.78, 0.17, 0.9)),
        ),
    )
    BLAZER = _Facts(
        "male_elegantsuit01",
        "upper",
        (
            (Slot.INNER, (0.32, 0.53, 0.39, 0.9)),
            (Slot.TIE, (0.36, 0.86, 0.49, 1.0)),  # the shirt's front, on which the tie is painted
            (Slot.BUTTON, (0.12, 0.88, 0.33, 1.0)),
        ),
    )
    OVERALLS = _Facts(
        "male_worksuit01",
        slots=(
            (Slot.INNER, (0.33, 0.67, 0.67, 0.95)),
            (Slot.FRAME, (0.0, 0.8, 0.3, 1.0)),
            (Slot.METAL, (0.41, 0.04, 0.53, 0.17)),
        ),
    )
    JEANS = _Facts("male_casualsuit04", "lower")
    SLIM_JEANS = _Facts("female_casualsuit01", "lower")
    WORN_JEANS = _Facts("male_casualsuit01", "lower")
    SLACKS = _Facts("male_elegantsuit01", "lower")
    LEGGINGS = _Facts("female_sportsuit01", "lower")
    BROGUES = _Facts("shoes01", slots=_SMART_SOCKS)
    WALKING_SHOES = _Facts("shoes02", slots=_SOCKS)
    OXFORDS = _Facts("shoes03", slots=((Slot.SOCK, (0.2, 0.8, 1.0, 1.0)),))
    DERBIES = _Facts("shoes04", slots=_SMART_SOCKS)
    TENNIS_SHOES = _Facts("shoes05", slots=_SOCKS)
    RUNNING_SHOES = _Facts("shoes06", slots=_SOCKS)
    FEDORA = _Facts("fedora")


SYSTEM = {each.value.asset for each in Stock} | {"fedora_cocked"}
# The makers' logos are on tops, whose colour maps are never used, and outside all panels.
LOGOS: dict[str, _Box] = {
    "shoes05": (0.1, 0.31, 0.88, 0.5),  # bars on the sides, and a badge on the tongue
    "shoes06": (0.455, 0.165, 0.51, 0.205),  # a tick on the toe
}
# The tie's outline on the blazer's maps, counter-clockwise.
TIE = np.array(
    [(0.3613, 0.8203), (0.3667, 0.8203), (0.3931, 0.8584), (0.4082, 0.8853), (0.4082, 0.9165),
     (0.3975, 0.9185), (0.3814, 0.9), (0.3699, 0.8706)]
)  # fmt: skip


def stock(library: Library, which: Stock) -> Garment:
    def made() -> Garment:
        facts = which.value
        asset = library.pick(
            [each for each in library.assets("clothes") if each.name == facts.asset]
        )
        if asset is None:
            raise AuthoringError(
                f"MakeHuman's clothes '{facts.asset}' are missing or damaged. Get People again."
            )
        piece, panels = on_dummy(asset)
        legs = face_means(piece, piece.points[piece.corners, 2]) < dummy(library).hip - 0.2
        upper = ~np.isin(panels, panels[legs])
        faces = {"upper": upper, "lower": ~upper, "": upper | ~upper}[facts.half]
        places = means_by(panels, face_means(piece, cast(Array, piece.uvs)))
        slots = piece.slots.copy()
        for slot, box in facts.slots:
            slots[((places > box[:2]) & (places < box[2:])).all(1)] = slot
        # The socks are left off: they come through trousers.
        return Garment(asset, faces & (slots != Slot.SOCK), slots)

    return library.kept(which, made)
