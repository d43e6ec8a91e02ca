"""Wave a hand."""

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb

VERB = Verb(
    "WAVE",
    "Wave",
    "Wave a hand, looking at the target if there is one",
    parts=BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(HAND, *GESTURE),
    seconds=2.5,
    seen_within=40.0,
    calls=True,
    gesture=Act.WAVE,
)
