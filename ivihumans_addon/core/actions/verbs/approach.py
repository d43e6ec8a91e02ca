"""Go up to something, and stand by it."""

from dataclasses import dataclass

from ..parameters import DIRECTED, DISTANCE, SPEED
from ..tasks.watching import Watch
from ..verb import Target, Verb


@dataclass(eq=False)
class Approach(Watch):
    approaches: bool = True


VERB = Verb(
    "APPROACH",
    "Approach",
    "Go up to the target, and stand looking at it",
    target=Target.SUBJECT,
    needs_target=True,
    parameters=(SPEED, DISTANCE, DIRECTED),
    task=Approach,
    doing="approaching",
)
