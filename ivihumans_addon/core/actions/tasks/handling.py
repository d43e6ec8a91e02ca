"""Taking hold of a thing, and letting it go."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ..actor import Actor
from ..task import Next, Task

HANDLING = 1.8  # seconds to take or to put down


@dataclass(eq=False)
class Reaching(Task):
    """A reach that becomes another gesture in its middle, unless it is interrupted before."""

    def reach(self, actor: Actor, palm: Array, seconds: float, thing: int = -1) -> None:
        self.gesture = actor.show("REACH", seconds, palm[None], subject=thing)

    def become(self, actor: Actor, verb: str) -> None:
        reach = actor.actions[self.gesture]
        actor.actions.withdraw(reach.id)
        began = reach.phases.perform
        actor.show(verb, reach.seconds, reach.points, subject=reach.subject, at=began)


@dataclass(eq=False)
class SetDown(Reaching):
    surface: Array  # the point of it under the thing
    seconds: float = HANDLING
    is_all: bool = False  # that the action is for

    def begin(self, actor: Actor) -> Next:
        props = actor.objects.props
        self.middle = self.surface + np.array([0, 0, props.half_height(actor.held)])
        self.reach(actor, self.middle + props.grip(actor.held, actor.heading), self.seconds)
        return self.wait(self.seconds / 2, self.let_go)

    def let_go(self, actor: Actor) -> Next:
        if actor.held >= 0:
            self.become(actor, "PUT_DOWN")
            actor.objects.props.rest(actor.index, self.middle)
        if self.is_all:
            actor.release()
        return self.wait(self.seconds / 2)


def drop(actor: Actor) -> None:
    if (thing := actor.held) >= 0:
        actor.show("DROP", 0.2, at=actor.time - 0.1)
        actor.objects.props.drop(actor.index)
        actor.situation.log(actor.index, "dropped", actor.situation.names[thing])
