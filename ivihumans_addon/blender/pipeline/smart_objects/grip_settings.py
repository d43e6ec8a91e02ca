"""The author's choice of how an object is held."""

from typing import Any, Literal

import bpy

from ....core.motion.graspable import GripKind
from ...base.keywords import stores
from ...base.listing import store_given
from ...base.properties.declaring import choice

_ITEMS = {
    GripKind.CUP: ("Cup", "Round its side, and kept upright"),
    GripKind.BOTTLE: ("Bottle", "Round its length"),
    GripKind.BALL: ("Ball", "From above; in both hands if it is large"),
    GripKind.BOOK: ("Book", "Also a folder: by an edge, carried at the side, and put down flat"),
    GripKind.PLATE: ("Plate", "From under its rim, and kept level"),
    GripKind.BAG: ("Bag", "It hangs from the hand by its top"),
    GripKind.BOX: ("Box", "In both hands, and kept level"),
}


class GripSettings(bpy.types.PropertyGroup):
    grip: choice(
        "Grip",
        "How people hold this object, carry it and put it down",
        "AUTO",
        ("AUTO", "Automatic", "Found from its shape and its size", 0),
        *((kind.name, *words, int(kind)) for kind, words in _ITEMS.items()),
    )


def grip_settings(obj: Any) -> Any:
    return obj.ivihumans_grip


@stores(GripSettings)
def set_grip(
    obj: bpy.types.Object,
    grip: Literal["AUTO", "CUP", "BOTTLE", "BALL", "BOOK", "PLATE", "BAG", "BOX"],
) -> None:
    """Choose how an object is held. The next bake shows it."""
    store_given(grip_settings(obj), {"grip": grip}, "Object")


POINTERS = ((bpy.types.Object, "ivihumans_grip", GripSettings),)
