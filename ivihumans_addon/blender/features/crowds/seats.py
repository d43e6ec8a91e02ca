"""Find the seats on which a crowd may start."""

from typing import Any, NamedTuple

from ....core.actions.smart_objects.legroom import Legroom
from ....core.actions.smart_objects.sitters import seat_slots
from ....core.arrays import Array
from ....core.perception.embree import EmbreeCaster
from ....core.world.stage import Inputs, Stage
from ...pipeline.ground.building import scene_ground
from ...pipeline.smart_objects.offers import read_offers


class FreeSeat(NamedTuple):
    object: Any
    position: Array  # metres, of the point under the hips
    heading: float
    floor: float  # the height of what it stands on
    pulled: Array  # (3,) its shift while it is sat on


def seats(context: Any) -> list[FreeSeat]:
    """Every place in the scene that someone fits on. Whoever starts on one starts seated."""
    kept = scene_ground(context.scene)
    reading = kept.reading(context)
    offers, stage = read_offers(context.scene, reading), Stage(reading.scenery)
    if not (places := seat_slots(offers.objects)):
        return []
    now = {index: kept.matrix(index) for index in range(len(reading.scenery.pieces))}
    stage.apply(Inputs({index: at for index, at in now.items() if at is not stage.matrix(index)}))
    legroom, found = Legroom(EmbreeCaster(stage), stage, offers.objects), []
    for thing, _, slot in places:
        if (fit := legroom.fit(thing, slot.position, slot.heading)).cut_by < 0:
            owner, shift = offers.owners[thing], fit.pulled(fit.seated)
            found.append(FreeSeat(owner, slot.position, slot.heading, fit.floor, shift))
    return found
