"""Look at something, with the head and eyes alone."""

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE
from ..verb import Target, Verb

VERB = Verb(
    "LOOK",
    "Look",
    "Turn the head to the target, whatever has the agent's attention",
    parts=BodyPart.EYES,
    target=Target.ANY,
    parameters=GESTURE,
    needs_target=True,
    seconds=2.0,
    seen_within=0.0,
    gesture=Act.LOOK,
)
