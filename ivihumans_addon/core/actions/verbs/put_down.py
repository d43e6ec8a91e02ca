"""Put down what is carried."""

from dataclasses import dataclass
from math import inf

import numpy as np

from ...arrays import Array
from ...motion.cues import Gesture, Grip
from ...world.smart import CARRYING, Condition, Effect, Slot
from ..action import BodyPart
from ..actor import Actor
from ..parameters import HAND, PRIORITY, WEIGHT
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..tasks.handling import SetDown
from ..tasks.performing import Perform
from ..tasks.planning import USING, UseOffer
from ..usage import Berth, Usage
from ..verb import Pin, Target, Verb
from .reach import reach_out


@dataclass(eq=False)
class PutDown(Perform):
    def begin(self, actor: Actor) -> Next:
        seconds = max(self.seconds or actor.about(self.use.action.duration), 1.0)
        actor.objects.apply(actor.index, *self.use)  # while what is carried still is
        return self.call(SetDown(self.berth.point, seconds, is_all=True), self.finish)

    def finish(self, actor: Actor) -> Next:
        actor.objects.log(actor.index, "put down on", self.use.thing)
        return True


class PuttingDown(Usage):
    """A slot is a point of the surface."""

    conditions, effects, preposition = (Condition(CARRYING),), (Effect(CARRYING, 0.0),), " on"

    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        return PutDown(use, berth, seconds)

    def has_room(self, actor: Actor, use: Use, slot: Slot | None) -> bool:
        objects = actor.objects
        return slot is None or objects.props.has_room(objects.slots.placed(use.thing, slot)[0])

    def berth(self, actor: Actor, use: Use, slot: Slot | None) -> Berth | None:
        if slot is None:
            return super().berth(actor, use, slot)
        return self.within_reach(actor, use, slot, actor.objects.slots.placed(use.thing, slot)[0])

    def touch(self, actor: Actor, use: Use, stance: Array) -> Array:
        nearest, middle = super().touch(actor, use, stance), actor.situation.position_of(use.thing)
        inward = (middle - nearest) * (1, 1, 0)
        point = nearest + inward * min(0.18 / (np.linalg.norm(inward) + 1e-9), 1.0)
        point[2] = middle[2] + actor.objects.props.half_height(use.thing)
        return point


VERB = Verb(
    "PUT_DOWN",
    "Put Down",
    "Set what the hand holds on the target",
    parts=BodyPart.LEGS,
    target=Target.THING,
    link="on",
    parameters=(*USING, HAND, WEIGHT, PRIORITY),
    release=inf,
    gesture=Gesture(reach_out, reaches=True, grip=Grip.RELEASES),
    task=UseOffer,
    usage=PuttingDown(),
    pin=Pin.ARRIVAL,
    doing="putting something on",
)
