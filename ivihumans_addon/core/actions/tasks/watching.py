"""Going up to a subject, and standing to watch it."""

from dataclasses import dataclass

from ...geometry import bearing
from ..actor import Actor
from ..parameters import DIRECTED, DISTANCE
from ..task import Next, Task
from .walking import Face, Pursue

_APPROACHING = 30.0  # seconds that it tries for
_NEAREST = 0.6  # metres


@dataclass(eq=False)
class Watch(Task):
    """Those who do it of their own accord differ in how near they go, and how long they stay."""

    approaches: bool = False  # it goes up to the subject, whatever the distance, and logs that
    until: float = 0.0

    def begin(self, actor: Actor) -> Next:
        action = actor.action
        keep, directed = DISTANCE.of(action), DIRECTED.of(action)
        if not (self.approaches or directed):
            keep *= actor.random.uniform(1.0, 1.7)  # so that onlookers stand several deep
        if (keep <= 0 and not self.approaches) or action.phases.perform < actor.time:
            return self.settle(actor)
        until = action.phases.approach + _APPROACHING
        going = Pursue(action.subject, max(keep, _NEAREST), until, directed=directed)
        return self.call(going, self.settle)

    def settle(self, actor: Actor) -> Next:
        action = actor.action
        if self.approaches and self.ok and not action.phases.perform < actor.time:
            actor.objects.log(actor.index, "approached", action.subject)
        actor.perform()
        self.until = actor.until
        if not DIRECTED.of(action):
            share = actor.random.uniform(0.6, 1.4)
            self.until = actor.deadline(actor.time + share * action.seconds)
        return self.turn(actor)

    def turn(self, actor: Actor) -> Next:
        subject = actor.action.subject
        if actor.time >= self.until or not (known := actor.knows(subject)):
            return True
        actor.look(subject if actor.perceives(subject) else known.position)
        return self.call(Face(bearing(actor.position, known.position)), self.stand)

    def stand(self, actor: Actor) -> Next:
        return self.wait(min(1.5, self.until - actor.time), self.turn)
