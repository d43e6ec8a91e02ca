"""Nod the head."""

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE
from ..verb import Target, Verb

VERB = Verb(
    "NOD",
    "Nod",
    "Nod the head",
    parts=BodyPart.HEAD,
    target=Target.ANY,
    parameters=GESTURE,
    seconds=1.1,
    seen_within=8.0,
    gesture=Act.NOD,
)
