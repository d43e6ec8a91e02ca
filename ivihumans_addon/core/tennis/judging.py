"""The rules of play: from the impacts of one ball to a verdict, and from verdicts to the score."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from ..arrays import Array
from .court import Service, within_box, within_half
from .flight import Impact
from .scoring import Score


class Verdict(IntEnum):
    """Stored in takes."""

    PLAY = 0  # the score is called, and the next serve may come
    FAULT = 1
    LET = 2  # a good serve that touched the net
    OUT = 3
    NET = 4
    NOT_RETURNED = 5
    VOLLEYED_SERVE = 6
    TIME = 7  # no serve came
    UNSIGHTED = 8  # the referee cannot tell, so the point is played again


class Call(NamedTuple):
    verdict: Verdict
    winner: int = -1  # the player who gets a point by it, if any


@dataclass(frozen=True)
class Standing:
    """The match, as the calls so far leave it."""

    score: Score
    second_serve: bool = False
    last_winner: int | None = None

    @property
    def service(self) -> Service:
        return self.score.service(self.second_serve)

    def after(self, call: Call) -> "Standing":
        if call.winner >= 0:
            return Standing(self.score.after_point(call.winner), False, call.winner)
        if call.verdict in (Verdict.FAULT, Verdict.UNSIGHTED):
            return replace(self, second_serve=call.verdict == Verdict.FAULT)
        return self


class BallInPlay:
    """One ball, from the call to play until it is dead."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.strokes = 0
        self._bounced = self._netted = False

    def note(self, impact: Impact, point: Array | None) -> Call | None:
        """`point` is where it bounced, if that is known."""
        service = self.service
        hitter = (service.server + max(self.strokes - 1, 0)) % 2
        if impact == Impact.NET:
            self._netted = True
        elif impact == Impact.RACKET:
            if self.strokes == 1 and not self._bounced:
                return Call(Verdict.VOLLEYED_SERVE, hitter)
            self.strokes += 1
            self._bounced = self._netted = False
        elif self._bounced:
            return Call(Verdict.NOT_RETURNED, hitter)
        elif impact == Impact.FENCE or not self.strokes:
            return self._lost(hitter, Verdict.OUT)
        elif point is None:
            return Call(Verdict.UNSIGHTED)
        elif self.strokes == 1 and within_box(point, service) >= 0:
            self._bounced = True
            return Call(Verdict.LET) if self._netted else None
        elif self.strokes > 1 and within_half(point, -service.end_of(hitter)) >= 0:
            self._bounced = True
        else:
            short = point[0] * service.end_of(hitter) > 0
            return self._lost(hitter, Verdict.NET if short else Verdict.OUT)
        return None

    def _lost(self, hitter: int, verdict: Verdict) -> Call:
        if self.strokes > 1:
            return Call(verdict, 1 - hitter)
        return Call(Verdict.FAULT, 1 - hitter if self.service.second else -1)
