"""Do any of a smart object's actions."""

from ..tasks.performing import PlainUsage
from ..tasks.planning import USING, UseOffer
from ..verb import Pin, Target, Verb

VERB = Verb(
    "USE",
    "Use",
    "Do a smart object's action, and first all that it calls for",
    target=Target.THING,
    parameters=USING,
    task=UseOffer,
    usage=PlainUsage(),
    pin=Pin.ARRIVAL,
    doing="using",
)
