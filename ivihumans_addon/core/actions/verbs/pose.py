"""Hold one of the idle poses."""

from ...motion.cues import Gesture
from ...motion.idling.habits import POSES
from ..action import BodyPart
from ..parameters import GESTURE, HAND, Parameter
from ..verb import Target, Verb

_POSE = Parameter("pose", "FOLD_ARMS", "Pose", "What to do, standing or seated", choices=POSES)

VERB = Verb(
    "POSE",
    "Pose",
    "Fold the arms, use a phone, read, drink, cross the legs... A photo is taken of the target",
    parts=BodyPart.TORSO,  # any gesture may take an arm from it
    target=Target.ANY,
    parameters=(_POSE, HAND, *GESTURE),
    seconds=8.0,
    release=0.9,
    seen_within=0.0,
    gesture=Gesture(idles=_POSE.default, lasts=True, hands=False),
)
