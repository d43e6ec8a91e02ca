"""Put down what is carried."""

from math import inf

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb

VERB = Verb(
    "PUT_DOWN",
    "Put Down",
    "Set what the hand holds on the target",
    parts=BodyPart.LEGS,
    target=Target.THING,
    parameters=(HAND, *GESTURE),
    seconds=1.8,
    release=inf,
    gesture=Act.PUT_DOWN,
)
