"""Keep near someone."""

from dataclasses import dataclass, replace
from math import inf

from ..actor import Actor
from ..parameters import DIRECTED, DISTANCE, SPEED
from ..task import Next, Task
from ..tasks.walking import Pursue
from ..verb import Pin, Target, Verb

_BEHIND = replace(DISTANCE, default=1.3)
_NEAREST = 0.8  # metres


@dataclass(eq=False)
class Follow(Task):
    def begin(self, actor: Actor) -> Next:
        action, directed = actor.action, DIRECTED.of(actor.action)
        keep = max(_BEHIND.of(action), _NEAREST)
        actor.perform()
        until = (
            actor.until if directed else actor.deadline(actor.time + actor.about(action.seconds))
        )
        return self.call(Pursue(action.subject, keep, until, True, directed), self.succeed)


VERB = Verb(
    "FOLLOW",
    "Follow",
    "Keep near someone for a while",
    target=Target.SUBJECT,
    needs_target=True,
    parameters=(SPEED, _BEHIND, DIRECTED),
    seconds=inf,
    task=Follow,
    pin=Pin.END,
    doing="following",
)
