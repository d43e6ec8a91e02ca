"""The places to sit, on which agents may start."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...core.arrays import Array
from ...core.world.smart import Kind, SmartObject
from ..ground.building import scene_ground
from .offers import read_offers

ON_SEAT = 0.3  # metres from a seat's slot within which an agent starts seated


class Seat(NamedTuple):
    object: Any
    position: Array  # metres, of the point under the hips
    heading: float


def seat_slots(objects: Mapping[int, SmartObject]) -> list[tuple[int, int, Any]]:
    sits = ((thing, smart.offers(Kind.SIT)) for thing, smart in objects.items())
    return [(thing, *slot) for thing, sit in sits if sit for slot in enumerate(sit.slots)]


def seats(context: Any) -> list[Seat]:
    """Every place to sit in the scene. Whoever starts on one starts seated."""
    offers = read_offers(context.scene, scene_ground(context.scene).reading(context))
    return [
        Seat(offers.owners[thing], slot.position, slot.heading)
        for thing, _, slot in seat_slots(offers.objects)
    ]
