"""Point at something."""

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.hands import POINTING
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb


def _pose(body: Acting) -> None:
    body.point()
    body.shape_hand(POINTING, body.fade())
    body.glance()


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
    gesture=Gesture(_pose),
)
