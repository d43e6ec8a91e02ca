"""Put a hand on something."""

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.hands import OPEN
from ..action import BodyPart
from ..parameters import GESTURE, HAND
from ..verb import Target, Verb


def reach_out(body: Acting) -> None:
    body.reach()
    body.shape_hand(OPEN, body.fade())
    body.glance()
    for side in body.cue.touch.grasp.hands.keys() - {body.side} if body.cue.touch else ():
        body.shape_hand(OPEN, body.fade(), side)


VERB = Verb(
    "REACH",
    "Reach",
    "Put a hand on the target",
    parts=BodyPart.RIGHT_ARM,
    target=Target.ANY,
    link="for",
    parameters=(HAND, *GESTURE),
    needs_target=True,
    seconds=2.0,
    gesture=Gesture(reach_out, reaches=True),
)
