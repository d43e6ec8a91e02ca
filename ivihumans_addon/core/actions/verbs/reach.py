"""Put a hand on something."""

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb

VERB = Verb(
    "REACH",
    "Reach",
    "Put a hand on the target",
    parts=BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(HAND, *GESTURE),
    needs_target=True,
    seconds=2.0,
    gesture=Act.REACH,
)
