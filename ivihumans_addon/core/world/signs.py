"""How an action looks and sounds to others, while a body performs it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sign:
    action: int  # the id of its action
    verb: str  # "WAVE"
    phrase: str  # what the actor is seen or heard to do: "wave", "pick up"
    at: int = -1  # the subject that it is aimed at or said to
    point: tuple[float, float, float] | None = None  # or the place, in metres
    seen_within: float = 0.0  # metres from which it can be made out; 0 if it does not show
    hand: int = -1  # the hand that must be in view for that, or -1 for the upper body
    loudness: float = 0.0  # decibels at one metre; 0 if it is silent
    text: str = ""  # the words, for those who hear it
    calls: bool = False  # it draws a glance
    indicates: bool = False  # an onlooker can follow it to its target
