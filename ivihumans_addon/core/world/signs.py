"""Signs: how an action looks and sounds to others, while a body performs it."""

from dataclasses import dataclass

SPEAKING = 60.0  # decibels at one metre
HOLDING = "HOLD"  # in place of a verb, for having a thing in the hand


@dataclass(frozen=True)
class Sign:
    action: int  # the id of its action
    verb: str  # "WAVE"
    phrase: str  # what the actor is seen or heard to be doing: "waving", "picking up"
    at: int = -1  # the subject that it is aimed at or said to
    point: tuple[float, float, float] | None = None  # or the place, in metres
    seen_within: float = 0.0  # metres from which it can be made out; 0 if it does not show
    hand: int = -1  # the hand that must be in view for that, or -1 for the upper body
    loudness: float = 0.0  # decibels at one metre; 0 if it is silent
    text: str = ""  # the words, for those who hear it
    calls: bool = False  # it draws a glance
    indicates: bool = False  # an onlooker can follow it to its target
    link: str = ""  # the word between the phrase and the target: "at"
    background: bool = False  # it is only noise, as a crowd's chatter is
