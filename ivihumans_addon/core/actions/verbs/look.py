"""Look at something, with the head and eyes alone."""

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ..action import BodyPart
from ..parameters import GESTURE
from ..verb import Target, Verb


def _pose(body: Acting) -> None:
    body.glance(body.fade(0.1))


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
    gesture=Gesture(_pose, lasts=True, hands=False, slight=True),
)
