"""Walk beside someone."""

from dataclasses import dataclass
from math import inf

from ..action import FOR_GOOD
from ..actor import Actor
from ..parameters import Parameter
from ..task import Next, Task
from ..tasks.seating import Rise
from ..tasks.walking import Arrival
from ..verb import Pin, Target, Verb

AHEAD = Parameter("ahead", 0.0, "Ahead", "How far ahead to keep. Below 0, behind", -10, 10, "m")
LEFT = Parameter("left", -0.6, "Left", "How far to the left. Below 0, the right", -10, 10, "m")


@dataclass(eq=False)
class Accompany(Task):
    """Until its time is up, or the other has left the scene."""

    def begin(self, actor: Actor) -> Next:
        if actor.action.subject < actor.situation.first_agent:
            return actor.fail("Its target is not an agent.")
        return self.call(Rise(), self.set_off)

    def set_off(self, actor: Actor) -> Next:
        action, situation = actor.action, actor.situation
        leader, offset = action.subject - situation.first_agent, (AHEAD.of(action), LEFT.of(action))
        situation.journeys.accompany(actor.index, leader, offset)
        actor.perform()
        guard = self.has_time if action.seconds < FOR_GOOD else None
        return self.call(Arrival(inf), self.part, only_while=guard)

    def has_time(self, actor: Actor) -> bool:
        return actor.time < actor.until

    def part(self, actor: Actor) -> Next:
        actor.situation.journeys.halt(actor.index)
        return True


VERB = Verb(
    "ACCOMPANY",
    "Accompany",
    "Walk beside another agent",
    target=Target.AGENT,
    needs_target=True,
    parameters=(AHEAD, LEFT),
    seconds=inf,
    task=Accompany,
    pin=Pin.END,
    doing="walking with",
)
