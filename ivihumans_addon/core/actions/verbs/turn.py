"""Turn on the spot."""

from dataclasses import dataclass
from math import isnan

import numpy as np

from ...geometry import bearing
from ..actor import Actor
from ..parameters import FACING
from ..task import Next, Task
from ..tasks.walking import Face
from ..verb import Pin, Target, Verb


@dataclass(eq=False)
class Turn(Task):
    def begin(self, actor: Actor) -> Next:
        action, heading = actor.action, FACING.of(actor.action)
        if (target := action.target) is not None:
            at = target if isinstance(target, np.ndarray) else actor.situation.position_of(target)
            if np.isnan(at[0]):
                return actor.fail(f"'{actor.situation.names[action.subject]}' is gone.")
            heading = bearing(actor.position, at)
        actor.perform()
        return self.call(Face(actor.heading + np.pi if isnan(heading) else heading))


VERB = Verb(
    "TURN",
    "Turn",
    "Turn to the target, or to face one way. With neither, turn round",
    target=Target.ANY,
    parameters=(FACING,),
    task=Turn,
    pin=Pin.START,
    doing="turning",
)
