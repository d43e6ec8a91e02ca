"""Hold a hand as for a cup."""

from ...motion.cues import CARRYING
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb

VERB = Verb(
    "CARRY",
    "Carry",
    "Hold a hand as for a cup, with the target in it if there is one",
    parts=BodyPart.RIGHT_ARM,
    target=Target.THING,
    link="",
    parameters=(HAND, *GESTURE),
    seconds=2.0,
    aims=False,
    gesture=CARRYING,
)
