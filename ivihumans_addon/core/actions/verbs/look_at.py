"""Turn to something, and stand looking at it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import bearing
from ...world.smart import Slot
from ..actor import Actor
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..tasks.performing import Perform
from ..tasks.planning import CHOSEN, USING, UseOffer
from ..usage import Berth, Usage
from ..verb import Pin, Target, Verb


@dataclass(eq=False)
class LookAt(Task):
    """From where it is, unless the decider has chosen an object's offer."""

    def begin(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        if CHOSEN.of(action) >= 0:
            return self.call(UseOffer())
        at = situation.position_of(action.subject) if action.points is None else action.points[0]
        if np.isnan(at[0]):
            return actor.fail(f"'{situation.names[action.subject]}' is gone.")
        actor.look(action.subject if action.points is None else at)
        situation.journeys.halt(actor.index, bearing(actor.position, at))
        actor.perform()
        return self.wait(actor.until - actor.time)


@dataclass(eq=False)
class LookOn(Perform):
    def stay(self, actor: Actor) -> Next:
        actor.look(self.use.thing)
        return super().stay(actor)


class Viewing(Usage):
    event, shared = "viewed", True

    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        return LookOn(use, berth, seconds)

    def touch(self, actor: Actor, use: Use, stance: Array) -> Array:
        return actor.situation.position_of(use.thing).copy()

    def within_reach(self, actor: Actor, use: Use, slot: Slot | None, point: Array) -> Berth | None:
        if actor.perceives(use.thing):
            return Berth(slot, actor.position.copy(), point, bearing(actor.position, point))
        return super().within_reach(actor, use, slot, point)


VERB = Verb(
    "LOOK_AT",
    "Look At",
    "Turn to an object or an agent, and stand looking at it",
    target=Target.ANY,
    needs_target=True,
    parameters=USING[2:],
    task=LookAt,
    usage=Viewing(),
    pin=Pin.END,
    doing="looking at",
)
