"""Stand, or stay seated."""

from dataclasses import dataclass

from ...journeys.journeys import Status
from ..actor import Actor
from ..task import Next, Task
from ..verb import Pin, Verb


@dataclass(eq=False)
class Wait(Task):
    def begin(self, actor: Actor) -> Next:
        journeys = actor.situation.journeys
        if journeys.status[actor.index] != Status.ARRIVED:  # or it would stop turning to its place
            journeys.halt(actor.index)
        actor.perform()
        return self.wait(actor.until - actor.time)


VERB = Verb("WAIT", "Wait", "Stand, or stay seated", task=Wait, pin=Pin.END, doing="waiting")
