"""How a verb is done at a smart object that offers it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import bearing, level_distance
from ..world.smart import SEATED, Slot
from .actor import Actor
from .smart_objects.legroom import Fit
from .smart_objects.standing_spots import FARTHEST
from .smart_objects.terms import SEATED_REACH, Terms, Use
from .task import Task


class Berth(NamedTuple):
    """Where an actor does an offer."""

    slot: Slot | None
    stance: Array
    point: Array  # the seat, the place on a surface, or what the hand goes to
    heading: float
    fit: Fit | None = None  # on a seat
    since: float | None = None  # when it began, for a use that is carried on from a take


class Usage(Terms):
    """A verb's file overrides what differs. It has no state."""

    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        """What is done at the berth. `seconds` is 0 for the offer's own."""
        raise NotImplementedError

    def remainder(self, actor: Actor, use: Use, seconds: float) -> Task | bool:
        """For one who was interrupted having all but done it: what is left, or True for nothing."""
        return False

    def has_room(self, actor: Actor, use: Use, slot: Slot | None) -> bool:
        return True

    def berth(self, actor: Actor, use: Use, slot: Slot | None) -> Berth | None:
        """At a slot to stand on, or else on the nearest ground. It reports why there is none."""
        if slot is None:
            return self.within_reach(actor, use, None, self.touch(actor, use, actor.position))
        point, heading = actor.objects.slots.placed(use.thing, slot)
        if (stance := actor.objects.stances.standing(actor.index, point)) is None:
            report_off_ground(actor, use, slot)
            return None
        return Berth(slot, stance, self.touch(actor, use, stance), heading)

    def touch(self, actor: Actor, use: Use, stance: Array) -> Array:
        """Where the hand or the eye goes."""
        chest = stance + np.array([0, 0, 0.65 * actor.situation.bodies.height[actor.index]])
        return actor.objects.stances.nearest_point(use.thing, chest)

    def within_reach(self, actor: Actor, use: Use, slot: Slot | None, point: Array) -> Berth | None:
        if actor.values.get(SEATED) and level_distance(point, actor.position) <= SEATED_REACH:
            return Berth(slot, actor.position.copy(), point, bearing(actor.position, point))
        if (stance := actor.objects.stances.beside(actor.index, use.thing, point)) is None:
            actor.situation.report(
                f"Nobody can reach '{actor.situation.names[use.thing]}' to "
                f"{use.action.name.lower()}: no ground is within {FARTHEST} m of it. "
                "Move it, or give the action a slot."
            )
            return None
        return Berth(slot, stance, point, bearing(stance, point))


def report_off_ground(actor: Actor, use: Use, slot: Slot | None) -> None:
    number = use.action.slots.index(slot) + 1 if slot else 1
    actor.situation.report(
        f"Slot {number} of '{use.action.name}' on '{actor.situation.names[use.thing]}' is off the "
        "ground, or cannot be walked to. Move it, or paint ground to it."
    )
