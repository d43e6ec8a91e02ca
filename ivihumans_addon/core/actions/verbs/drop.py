"""Drop what is carried."""

from math import inf

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Verb

VERB = Verb(
    "DROP",
    "Drop",
    "Let go of what is carried",
    parts=BodyPart.RIGHT_ARM,
    parameters=(HAND, *GESTURE),
    seconds=0.2,
    release=inf,
    gesture=Act.DROP,
)
