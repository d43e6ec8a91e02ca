"""Search the set."""

from dataclasses import dataclass
from math import inf

from ..actor import Actor
from ..parameters import SPEED
from ..task import Next, Task
from ..tasks.exploring import Explore
from ..verb import Pin, Verb


@dataclass(eq=False)
class KeepExploring(Task):
    def begin(self, actor: Actor) -> Next:
        actor.perform()
        return self.go_on(actor)

    def has_time(self, actor: Actor) -> bool:
        return actor.time < actor.until

    def go_on(self, actor: Actor) -> Next:
        if self.has_time(actor):
            return self.call(Explore(), self.pause, only_while=self.has_time)
        actor.situation.journeys.halt(actor.index)
        return True

    def pause(self, actor: Actor) -> Next:
        return self.wait(0.0, self.go_on)


VERB = Verb(
    "EXPLORE",
    "Explore",
    "Go where it has not been, and look round",
    parameters=(SPEED,),
    seconds=inf,
    task=KeepExploring,
    pin=Pin.END,
    doing="exploring",
)
