"""Walk beside someone."""

from dataclasses import dataclass, field
from math import inf

import numpy as np

from ...navigation.abreast import keep_abreast
from ..action import FOR_GOOD, Action
from ..actor import Actor
from ..parameters import HAND, Parameter
from ..task import Next, Task
from ..tasks.seating import Rise
from ..tasks.walking import Arrival
from ..verb import Pin, Target, Verb

AHEAD = Parameter("ahead", 0.0, "Ahead", "How far ahead to keep. Below 0, behind", -10, 10, "m")
LEFT_OF = Parameter("left", -0.6, "Left", "How far to the left. Below 0, the right", -10, 10, "m")
HAND_IN_HAND = Parameter("hand_in_hand", False, "Hand in Hand", "They hold hands while they can")


def hands_held(first_agent: int, leader: int, follower: int, left: float) -> list[Action]:
    """The gestures of two who go hand in hand, with the follower so far to the left."""
    sides = (leader, follower, int(left < 0)), (follower, leader, int(left >= 0))
    return [
        Action(
            "HOLD_HANDS",
            (one,),
            first_agent + other,
            None,
            FOR_GOOD,
            {HAND.name: side},
            blends=True,
        )
        for one, other, side in sides
    ]


@dataclass(eq=False)
class Accompany(Task):
    """Until its time is up, or the other has left the scene. Hand in hand, or has sat down."""

    hands: list[int] = field(default_factory=list[int])

    def begin(self, actor: Actor) -> Next:
        if actor.action.subject < actor.situation.first_agent:
            return actor.fail("Its target is not an agent.")
        return self.call(Rise(), self.set_off)

    def set_off(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        leader, offset = (
            action.subject - situation.first_agent,
            (AHEAD.of(action), LEFT_OF.of(action)),
        )
        situation.journeys.accompany(actor.index, leader, offset)
        actor.perform()
        if HAND_IN_HAND.of(action):
            held = hands_held(situation.first_agent, leader, actor.index, offset[1])
            self.hands = [actor.actions.start_part(action.id, each, blends=True) for each in held]
            return self.keep_close(actor)
        guard = self.has_time if action.seconds < FOR_GOOD else None
        return self.call(Arrival(inf), self.part, only_while=guard)

    def keep_close(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        leader = actor.actions.actor(action.subject - situation.first_agent)
        if leader.seat or not self.has_time(actor) or not situation.journeys.is_going(actor.index):
            return self.part(actor)
        keep_abreast(situation.traffic, np.array([actor.index]), np.array([LEFT_OF.of(action)]))
        return self.wait(0.0, self.keep_close)

    def has_time(self, actor: Actor) -> bool:
        return actor.time < actor.until

    def close(self, actor: Actor) -> None:
        for each in self.hands:
            actor.actions.stop(each)

    def part(self, actor: Actor) -> Next:
        actor.situation.journeys.halt(actor.index)
        return True


VERB = Verb(
    "ACCOMPANY",
    "Accompany",
    "Walk beside another agent",
    target=Target.AGENT,
    needs_target=True,
    parameters=(AHEAD, LEFT_OF, HAND_IN_HAND),
    seconds=inf,
    task=Accompany,
    pin=Pin.END,
    doing="walking with",
)
