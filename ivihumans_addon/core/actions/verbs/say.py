"""Say a line."""

from ...motion.cues import SPEECH
from ...motion.speech.line import silent_line
from ...world.signs import SPEAKING
from ..action import Action, BodyPart
from ..parameters import GESTURE, LOUDNESS, SOUND, TEXT
from ..tasks.gesturing import IN_TURN
from ..verb import Target, Verb

_SLOW_SPEAKER = 1.2  # times the usual length of a line, so that no voice is cut off
_CHATTER = 2.0  # seconds


def speaking_time(action: Action) -> float:
    text = TEXT.of(action)
    return _SLOW_SPEAKER * silent_line(text).seconds if text.strip() else _CHATTER


VERB = Verb(
    "SAY",
    "Say",
    "Say a line, which those in earshot hear",
    parts=BodyPart.VOICE,
    target=Target.ANY,
    link="to",
    parameters=(TEXT, SOUND, LOUDNESS, IN_TURN, *GESTURE),
    seconds=speaking_time,
    release=0.0,
    phrase="speak",
    seen_within=0.0,
    loudness=SPEAKING,
    aims=False,
    gesture=SPEECH,
)
