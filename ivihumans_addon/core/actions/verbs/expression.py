"""Show a feeling on the face."""

from ...motion.cues import Act
from ..action import BodyPart
from ..parameters import GESTURE, Parameter
from ..verb import Verb

FEELING = Parameter("name", "SMILE", "Expression", "The feeling to show", source="expression")

VERB = Verb(
    "EXPRESSION",
    "Expression",
    "Show a feeling on the face",
    parts=BodyPart.FACE,
    parameters=(FEELING, *GESTURE),
    seconds=2.0,
    phrase="make a face",
    seen_within=5.0,
    gesture=Act.EXPRESSION,
)
