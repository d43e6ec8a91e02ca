"""Pick a thing up."""

from math import inf

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb

VERB = Verb(
    "PICK_UP",
    "Pick Up",
    "Take the target, and carry it until it is put down",
    parts=BodyPart.LEGS,
    target=Target.THING,
    parameters=(HAND, *GESTURE),
    seconds=1.8,
    release=inf,
    gesture=Act.PICK_UP,
)
