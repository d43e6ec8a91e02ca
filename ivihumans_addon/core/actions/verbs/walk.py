"""Walk in a direction."""

from dataclasses import dataclass
from math import inf, isnan

import numpy as np

from ...world.bodies import Posture
from ..actor import Actor
from ..parameters import FACING, SPEED
from ..task import Next, Task
from ..tasks.seating import Rise
from ..verb import Pin, Target, Verb


@dataclass(eq=False)
class WalkOn(Task):
    """The direction is the action's point, or else the way that it or the agent faces."""

    def begin(self, actor: Actor) -> Next:
        return self.call(Rise(), self.set_off)

    def set_off(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        if situation.bodies.posture[actor.index] == Posture.RIDING:
            return self.wait(0.0, self.set_off)
        heading = actor.heading if isnan(FACING.of(action)) else FACING.of(action)
        own = np.array([np.cos(heading), np.sin(heading)])
        way = own if action.points is None else action.points[0, :2]
        situation.journeys.halt(actor.index)
        if (length := np.hypot(*way)) > 0:
            velocity = way / length * (SPEED.of(action) or actor.speed)
            situation.traffic.drive(np.array([actor.index]), velocity[None])
        actor.perform()
        return self.wait(actor.until - actor.time, self.halt)

    def halt(self, actor: Actor) -> Next:
        actor.situation.journeys.halt(actor.index)
        return True


VERB = Verb(
    "WALK",
    "Walk",
    "Walk straight on, or in a direction",
    target=Target.DIRECTION,
    parameters=(SPEED, FACING),
    seconds=inf,
    task=WalkOn,
    pin=Pin.END,
    doing="walking",
)
