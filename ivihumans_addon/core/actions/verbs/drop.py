"""Drop what is carried."""

from dataclasses import dataclass
from math import inf

from ...motion.cues import Gesture, Grip
from ..action import BodyPart
from ..actor import Actor
from ..parameters import HAND, PRIORITY, WEIGHT
from ..task import Next, Task
from ..tasks.handling import drop
from ..verb import Verb


@dataclass(eq=False)
class Drop(Task):
    def begin(self, actor: Actor) -> Next:
        actor.perform()
        drop(actor)
        return True


VERB = Verb(
    "DROP",
    "Drop",
    "Let go of what is carried",
    parts=BodyPart.RIGHT_ARM,
    link="",
    parameters=(HAND, WEIGHT, PRIORITY),
    seconds=0.2,
    release=inf,
    gesture=Gesture(grip=Grip.RELEASES),
    task=Drop,
)
