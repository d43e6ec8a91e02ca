"""Play an animation clip."""

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ..action import BodyPart
from ..parameters import GESTURE, MOVES, Parameter
from ..verb import Verb

CLIP = Parameter("name", "", "Clip", "The action to play", source="clip")

VERB = Verb(
    "CLIP",
    "Play Clip",
    "Play an action on some parts of the body",
    parts=BodyPart.TORSO | BodyPart.LEFT_ARM | BodyPart.RIGHT_ARM,
    parameters=(CLIP, MOVES, *GESTURE),
    seconds=2.0,
    sustained=True,
    phrase="gesture",
    gesture=Gesture(Acting.play, plays_clip=True),
)
