"""Taking hold of a thing, and letting it go."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ..actor import Actor
from ..task import Next, Task

HANDLING = 1.8  # seconds to take or to put down


def turn_into(actor: Actor, reach: int, verb: str, thing: int = -1) -> None:
    """A reach becomes a taking or a letting go only in its middle, as it may be interrupted."""
    made = actor.actions[reach]
    actor.actions.end_at(reach, made.phases.perform)
    actor.actions.stop(reach)
    actor.show(verb, made.seconds, made.points, subject=thing, at=made.phases.perform)


@dataclass(eq=False)
class SetDown(Task):
    surface: Array  # the point of it under the thing
    seconds: float = HANDLING
    is_all: bool = False  # that the action is for

    def begin(self, actor: Actor) -> Next:
        props = actor.objects.props
        self.middle = self.surface + np.array([0, 0, props.half_height(actor.held)])
        palm = self.middle + props.grip(actor.held, actor.heading)
        self.reach = actor.show("REACH", self.seconds, palm[None])
        return self.wait(self.seconds / 2, self.let_go)

    def let_go(self, actor: Actor) -> Next:
        if actor.held >= 0:
            turn_into(actor, self.reach, "PUT_DOWN")
            actor.objects.props.rest(actor.index, self.middle)
        if self.is_all:
            actor.release()
        return self.wait(self.seconds / 2)


def drop(actor: Actor) -> None:
    if (thing := actor.held) >= 0:
        actor.show("DROP", 0.2, at=actor.time - 0.1)
        actor.objects.props.drop(actor.index)
        actor.situation.log(actor.index, "dropped", actor.situation.names[thing])
