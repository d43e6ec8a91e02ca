"""Doing another verb as a part of an action."""

from dataclasses import dataclass

from ..action import Action, State
from ..actor import Actor
from ..task import Next, Task


@dataclass(eq=False)
class DoPart(Task):
    part: Action
    id: int = -1

    def begin(self, actor: Actor) -> Next:
        self.id = actor.actions.start_part(actor.run.id, self.part)
        return self.watch(actor)

    def watch(self, actor: Actor) -> Next:
        part = actor.actions[self.id]
        if not part.state.is_over:
            return self.wait(0.0, self.watch)
        return part.state == State.DONE or actor.fail(part.reason)

    def close(self, actor: Actor) -> None:
        if self.id >= 0:
            actor.actions.stop(self.id)
