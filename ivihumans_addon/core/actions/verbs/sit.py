"""Sit down on a seat."""

from math import inf

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import FACING, GESTURE
from ..verb import Target, Verb

VERB = Verb(
    "SIT",
    "Sit",
    "Sit down on a seat, until there is somewhere to go",
    parts=BodyPart.LEGS,
    target=Target.THING,
    parameters=(FACING, *GESTURE),
    seconds=5.0,
    release=inf,
    gesture=Act.SIT,
)
