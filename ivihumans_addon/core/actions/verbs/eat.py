"""Eat something."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import ahead
from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.gait import bend_spine
from ...motion.hands import GRIP
from ...motion.pose import HANDS, LOWER_ARMS, SIGNS, UPPER_ARMS, mirrored
from ...motion.rotations import X, Z, about, multiply
from ...motion.signals import ease
from ...motion.skeleton import ARM_PARTS, Part
from ...world.smart import TAKEN
from ..action import BodyPart
from ..actor import Actor
from ..parameters import HAND, PRIORITY, WEIGHT
from ..smart_objects.slots import WHOLE
from ..smart_objects.terms import Use
from ..task import Next, Task
from ..tasks.handling import SetDown
from ..tasks.performing import Perform, StayAt
from ..tasks.planning import USING, UseOffer
from ..usage import Berth, Usage
from ..verb import Pin, Target, Verb

_BITE = 3.2  # seconds


@dataclass(eq=False)
class Eat(Perform):
    bites: int = 0  # that it has had
    own_dish: bool = False

    def act_out(self, actor: Actor) -> Next:
        """Someone seated eats from the table, if there is one before them with room on it."""
        thing = self.use.thing
        lays_it = thing == actor.held and actor.seat and self.berth.since is None
        if not lays_it or (point := self._place(actor)) is None:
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
        edges = (points, points - 0.1 * forward)
        tops = [objects.stances.surface_under(at, 0.75, but=self.use.thing) for at in edges]
        points[:, 2] = tops[0]
        level = points[np.abs(tops[0] - tops[1]) < 0.015]
        return next((each for each in level if objects.props.has_room(each, self.use.thing)), None)

    def tuck_in(self, actor: Actor) -> Next:
        actor.objects.slots.claim((self.use.thing, WHOLE), actor.index)
        return super().act_out(actor)

    def stay(self, actor: Actor) -> Next:
        self.own_dish = self.use.thing in actor.objects.props.portable
        self.since = self.note_use(actor)
        if self.own_dish:
            actor.objects.properties.put(self.use.thing, TAKEN, 1.0)
        return self.bite(actor)

    def bite(self, actor: Actor) -> Next:
        (thing, offer), count = self.use, max(1, round(self.seconds / _BITE))
        if not self.ok or self.bites == count:
            self._leave_dish(actor)
            return self.finish(actor)
        if self.bites:
            actor.objects.props.nibble(thing, actor.index, offer, self.bites / count)
        self.bites += 1
        return self.call(StayAt(thing, self.since + self.seconds * self.bites / count), self.bite)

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


def _pose(body: Acting) -> None:
    """The hand goes from the food, which may be in it, to the mouth."""
    side, weight, seconds = body.side, body.fade(), body.cue.duration
    bites = body.since / seconds * max(1, round(seconds / _BITE)) % 1
    at_mouth = ease(bites, 0.3, 0.55) * ease(bites, 1.0, 0.75)
    arm, stoop = body.blank_pose(), body.blank_pose()
    arm.angles[UPPER_ARMS[side]] = mirrored((-0.62, -0.18, -0.5), side)
    arm.angles[LOWER_ARMS[side]] = mirrored((-2.3, 0.0, 0.5), side)
    arm.angles[HANDS[side]] = mirrored((0.0, 0.25, 0.0), side)
    bend_spine(stoop.angles, np.array([0.16, 0, 0]))
    body.layer(arm, {ARM_PARTS[side]}, weight * at_mouth)
    body.layer(stoop, {Part.TORSO}, weight * at_mouth, additive=True)
    body.shape_hand(GRIP, weight)
    if (food := body.target()) is not None:
        flat = multiply(about(X, -1.4), about(Z, -0.8 * SIGNS[side]))
        body.hand_goal(
            food + np.array([0.04 * SIGNS[side], 0.07, 0.05]), flat, weight * (1 - at_mouth)
        )
        body.glance(weight * ease(bites, 0.35, 0.3))


VERB = Verb(
    "EAT",
    "Eat",
    "Eat the target, or what is carried",
    parts=BodyPart.LEGS,
    target=Target.THING,
    link="",
    parameters=(*USING, HAND, WEIGHT, PRIORITY),
    gesture=Gesture(_pose, lasts=True),
    task=UseOffer,
    usage=Eating(),
    pin=Pin.ARRIVAL,
    doing="eating",
    sustained=True,
)
