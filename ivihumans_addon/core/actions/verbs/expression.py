"""Show a feeling on the face."""

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.face import EXPRESSIONS
from ..action import BodyPart
from ..parameters import GESTURE, Parameter
from ..verb import Verb

FEELING = Parameter(
    "name", "SMILE", "Expression", "The feeling to show", choices=tuple(EXPRESSIONS)
)


def _pose(body: Acting) -> None:
    body.express(body.cue.name or FEELING.default)  # a take leaves defaults out


VERB = Verb(
    "EXPRESSION",
    "Expression",
    "Show a feeling on the face",
    parts=BodyPart.FACE,
    parameters=(FEELING, *GESTURE),
    seconds=2.0,
    phrase="make a face",
    seen_within=5.0,
    gesture=Gesture(_pose, lasts=True, hands=False, slight=True),
)
