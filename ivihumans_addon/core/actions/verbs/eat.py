"""Eat something."""

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb

VERB = Verb(
    "EAT",
    "Eat",
    "Eat the target, or what is carried",
    parts=BodyPart.LEGS,
    target=Target.THING,
    parameters=(HAND, *GESTURE),
    seconds=6.4,
    gesture=Act.EAT,
)
