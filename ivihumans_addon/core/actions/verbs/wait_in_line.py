"""Wait in a smart object's line."""

from ..tasks.planning import USING, UseOffer
from ..usage import Usage
from ..verb import Pin, Target, Verb


class Queueing(Usage):
    """The slots are the places in the line, from its head. It serves the object's other offers."""

    planned = False


VERB = Verb(
    "WAIT_IN_LINE",
    "Wait in Line",
    "Join the line at an object, and move up to its head",
    target=Target.THING,
    parameters=USING,
    task=UseOffer,
    usage=Queueing(),
    pin=Pin.ARRIVAL,
    doing="waiting in line at",
)
