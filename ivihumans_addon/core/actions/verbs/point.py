"""Point at something."""

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb

VERB = Verb(
    "POINT",
    "Point",
    "Point at the target",
    parts=BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(HAND, *GESTURE),
    needs_target=True,
    seconds=2.5,
    seen_within=25.0,
    indicates=True,
    gesture=Act.POINT,
)
