"""Be out of the game, having been caught."""

from dataclasses import dataclass

from ..action import FOR_GOOD
from ..actor import Actor, Thought
from ..task import Next, Task
from ..tasks.walking import Exit
from ..verb import Verb


@dataclass(eq=False)
class GiveUp(Task):
    def begin(self, actor: Actor) -> Next:
        actor.hold_thought(Thought(doing="caught"))
        actor.situation.journeys.halt(actor.index)
        actor.perform()
        return self.wait(actor.action.phases.perform + 3.0 - actor.time, self.leave)

    def leave(self, actor: Actor) -> Next:
        if any(place.exit for place in actor.situation.scenario.key_locations):
            return self.call(Exit(), self.stay)
        return self.stay(actor)

    def stay(self, actor: Actor) -> Next:
        return actor.has_left or self.wait(FOR_GOOD)


VERB = Verb(
    "GIVE_UP", "Give Up", "Stop, and then leave if there is an exit", task=GiveUp, listed=False
)
