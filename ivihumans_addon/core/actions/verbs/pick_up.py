"""Pick a thing up."""

from dataclasses import dataclass
from math import inf

from ...arrays import Array
from ...geometry import bearing
from ...motion.cues import Gesture, Grip
from ...world.smart import CARRYING, Condition, Effect, Test
from ..action import BodyPart
from ..actor import Actor
from ..parameters import HAND, PRIORITY, WEIGHT
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..tasks.handling import turn_into
from ..tasks.performing import StayAt
from ..tasks.planning import USING, UseOffer
from ..usage import Berth, Usage
from ..verb import Pin, Target, Verb
from .reach import reach_out


@dataclass(eq=False)
class PickUp(Task):
    use: Use
    point: Array
    seconds: float

    def begin(self, actor: Actor) -> Next:
        thing, offer = self.use
        self.seconds = max(self.seconds or actor.about(offer.duration), 1.0)
        palm = self.point + actor.objects.props.grip(thing, bearing(actor.position, self.point))
        self.reach = actor.show("REACH", self.seconds, palm[None], subject=thing)
        return self.call(StayAt(thing, actor.time + self.seconds / 2), self.take_hold)

    def take_hold(self, actor: Actor) -> Next:
        if not self.ok:
            return False
        turn_into(actor, self.reach, "PICK_UP", self.use.thing)
        actor.objects.props.hold(actor.index, self.use.thing)
        actor.objects.apply(actor.index, *self.use)
        actor.objects.log(actor.index, "picked up", self.use.thing)
        actor.release()
        return self.wait(self.seconds / 2)


class PickingUp(Usage):
    conditions, effects = (Condition(CARRYING, Test.AT_MOST, 0.0),), (Effect(CARRYING),)
    takes_whole = True

    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        return PickUp(use, berth.point, seconds)

    def remainder(self, actor: Actor, use: Use, seconds: float) -> Task | bool:
        return actor.held == use.thing

    def touch(self, actor: Actor, use: Use, stance: Array) -> Array:
        return actor.situation.position_of(use.thing).copy()


VERB = Verb(
    "PICK_UP",
    "Pick Up",
    "Take the target, and carry it until it is put down",
    parts=BodyPart.LEGS,
    target=Target.THING,
    link="",
    parameters=(*USING, HAND, WEIGHT, PRIORITY),
    release=inf,
    gesture=Gesture(reach_out, reaches=True, grip=Grip.TAKES),
    task=UseOffer,
    usage=PickingUp(),
    pin=Pin.ARRIVAL,
    doing="picking up",
)
