"""Stop and watch."""

from ..parameters import DIRECTED, DISTANCE, SPEED
from ..tasks.watching import Watch
from ..verb import Target, Verb

VERB = Verb(
    "WATCH",
    "Watch",
    "Stop and look, from a distance. As a reaction, someone busy only turns the head",
    target=Target.SUBJECT,
    needs_target=True,
    parameters=(SPEED, DISTANCE, DIRECTED),
    seconds=5.0,
    task=Watch,
    doing="watching",
    when_busy="LOOK",
)
