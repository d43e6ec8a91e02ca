"""Eat something."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import ahead
from ...motion.cues import BITE, Act
from ...world.smart import TAKEN
from ..action import BodyPart
from ..actor import Actor
from ..parameters import HAND, PRIORITY, WEIGHT
from ..smart_objects.slots import WHOLE
from ..task import Next, Task
from ..tasks.handling import SetDown
from ..tasks.performing import Perform, StayAt
from ..tasks.planning import USING, UseOffer
from ..usage import Berth, Usage, Use
from ..verb import Pin, Target, Verb


@dataclass(eq=False)
class Eat(Perform):
    bites: int = 0  # that it has had
    own_dish: bool = False

    def act_out(self, actor: Actor) -> Next:
        """Someone seated eats from the table, if there is one before them with room on it."""
        thing = self.use.thing
        if thing != actor.held or not actor.seat or (point := self._place(actor)) is None:
            return super().act_out(actor)
        middle = point + np.array([0, 0, actor.objects.props.half_height(thing)])
        self.berth = self.berth._replace(point=middle)
        return self.call(SetDown(point), self.tuck_in)

    def _place(self, actor: Actor) -> Array | None:
        objects = actor.objects
        forward, right = ahead(self.berth.heading), ahead(self.berth.heading - np.pi / 2)
        reaches = [f * forward + r * right for r in (0.03, 0.2, -0.15) for f in (0.02, 0.1, 0.2)]
        points = actor.position + np.array(reaches) + (0, 0, 1.3)
        # Under the middle and under the near edge, so that it does not hang over.
        tops = [objects.stances.surface_under(at, 0.75) for at in (points, points - 0.1 * forward)]
        points[:, 2] = tops[0]
        level = points[np.abs(tops[0] - tops[1]) < 0.015]
        return next((each for each in level if objects.props.has_room(each, self.use.thing)), None)

    def tuck_in(self, actor: Actor) -> Next:
        actor.objects.slots.claim((self.use.thing, WHOLE), actor.index)
        return super().act_out(actor)

    def stay(self, actor: Actor) -> Next:
        self.began, self.own_dish = actor.time, self.use.thing in actor.objects.props.portable
        if self.own_dish:
            actor.objects.properties.put(self.use.thing, TAKEN, 1.0)
        return self.bite(actor)

    def bite(self, actor: Actor) -> Next:
        (thing, offer), count = self.use, max(1, round(self.seconds / BITE))
        if not self.ok or self.bites == count:
            self._leave_dish(actor)
            return self.finish(actor)
        if self.bites:
            actor.objects.props.nibble(thing, actor.index, offer, self.bites / count)
        self.bites += 1
        return self.call(StayAt(thing, self.began + self.seconds * self.bites / count), self.bite)

    def _leave_dish(self, actor: Actor) -> None:
        if self.own_dish and self.use.thing != actor.held:
            actor.objects.properties.put(self.use.thing, TAKEN, 0.0)
        self.own_dish = False

    def close(self, actor: Actor) -> None:
        self._leave_dish(actor)
        super().close(actor)


class Eating(Usage):
    event, takes_whole = "ate", True

    def task(self, use: Use, berth: Berth, seconds: float) -> Task:
        return Eat(use, berth, seconds)


VERB = Verb(
    "EAT",
    "Eat",
    "Eat the target, or what is carried",
    parts=BodyPart.LEGS,
    target=Target.THING,
    parameters=(*USING, HAND, WEIGHT, PRIORITY),
    gesture=Act.EAT,
    task=UseOffer,
    usage=Eating(),
    pin=Pin.ARRIVAL,
    doing="eating",
    sustained=True,
)
