"""Dance."""

from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.dancing import WAYS, dance
from ..action import BodyPart
from ..parameters import GESTURE, Parameter
from ..verb import Target, Verb

_WAY = Parameter(
    "way", "ANY", "Way", "How. With Any, each has their own, and changes", choices=("ANY", *WAYS)
)
_TEMPO = Parameter("tempo", 116.0, "Tempo", "Beats a minute, from the first frame", 40, 220)


def _pose(body: Acting) -> None:
    dance(body, body.setting(_WAY), body.setting(_TEMPO))
    body.glance(body.fade())


VERB = Verb(
    "DANCE",
    "Dance",
    "Dance on the spot to a tempo, facing the target if there is one",
    parts=BodyPart.LEGS | BodyPart.TORSO | BodyPart.LEFT_ARM | BodyPart.RIGHT_ARM,
    target=Target.ANY,
    parameters=(_WAY, _TEMPO, *GESTURE),
    seconds=10.0,
    release=0.7,
    link="with",
    seen_within=40.0,
    gesture=Gesture(_pose, lasts=True),
)
