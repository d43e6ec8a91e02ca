"""Showing a recorded gesture again, for an agent that repeats a take."""

from dataclasses import dataclass

from ...world.clock import STEP
from ..actor import Actor
from ..task import Next, Task


@dataclass(eq=False)
class Repeating(Task):
    """It moves nobody and changes nothing: the take's tracks and logs do."""

    def begin(self, actor: Actor) -> Next:
        actor.actions.announce(actor.run.id)
        return self.hold(actor)

    def hold(self, actor: Actor) -> Next:
        left = actor.action.phases.end - actor.time
        return self.wait(left, self.hold) if left > STEP * 1e-6 else True
