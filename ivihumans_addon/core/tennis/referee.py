"""The referee's mind: it follows the ball by sight, judges what it hears, and calls aloud."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from ..behaviour.plans.actor import Actor, Doing, Thought
from ..motion.speech.line import silent_line
from .ball import DEAD_BALL
from .court import Service
from .flight import Impact
from .judging import BallInPlay, Call, Verdict
from .records import standing_after
from .scoring import Rules
from .watching import Watcher

_LOUDNESS = 78.0  # decibels at one metre
_SLOW_SPEAKER = 1.25  # times the usual length of a line, so that no voice is cut off
_TIME_TO_SERVE = 40.0  # seconds
_LONGEST_FLIGHT = 8.0  # seconds of silence, after which the ball is lost
_SHOUTS = {
    Verdict.FAULT: "Fault!",
    Verdict.LET: "Let.",
    Verdict.OUT: "Out!",
    Verdict.VOLLEYED_SERVE: "Foul shot.",
    Verdict.TIME: "Time violation.",
    Verdict.UNSIGHTED: "I did not see that.",
}


class Announcement(NamedTuple):
    """A line, and what anyone who hears it understands."""

    words: str
    start: float
    end: float
    service: Service | None  # that it calls for; none if it stops play
    final: bool = False


class Referee:
    def __init__(self, actor: Actor, watcher: Watcher, rules: Rules, names: Sequence[str]) -> None:
        self.actor, self.watcher, self._rules, self._names = actor, watcher, rules, names
        self.calls: list[tuple] = []
        self.heard: list[tuple] = []
        self.standing = standing_after([], rules)
        self.play: BallInPlay | None = None
        self.announcement: Announcement | None = None  # the latest
        self._quiet_since = actor.time

    def recall(self, calls: list[tuple], heard: list[tuple]) -> None:
        """Take up an earlier take's match from these rows."""
        self.calls, self.heard = calls, heard
        self.standing, self._quiet_since = standing_after(calls, self._rules), self.actor.time
        if calls and calls[-1][1] == Verdict.PLAY:
            self.play, self._quiet_since = BallInPlay(self.standing.service), calls[-1][0]
            for time, impact, point in heard:
                if time > calls[-1][0]:
                    self._quiet_since = time
                    self.play.note(Impact(impact), None if np.isnan(point[0]) else point)

    @property
    def has_finished(self) -> bool:
        return self.standing.score.winner is not None and self.calls[-1][1] == Verdict.PLAY

    def step(self) -> None:
        self.watcher.step()
        service = self.standing.service
        self.watcher.follow_ball(service.position_of(service.server) + np.array([0, 0, 1.5]))

    def officiate(self) -> Doing:
        while not self.has_finished:
            if self.play:
                self._think("watching the ball")
                self._make(call := (yield from self._judge(self.play)))
                if call.verdict in _SHOUTS:
                    self._say(_SHOUTS[call.verdict], None)
            else:
                while self.announcement and self.actor.time < self.announcement.end + 0.3:
                    yield 0.0
                self._think("calling the score")
                self._call_score()
        return True

    def _think(self, doing: str) -> None:
        self.actor.hold_thought(Thought("refereeing", doing=doing))

    def _judge(self, play: BallInPlay) -> Generator[float, None, Call]:
        watcher = self.watcher
        while True:
            yield 0.0
            now, bounce = self.actor.time, watcher.bounce
            # The last ball may still be bouncing about, until the server has one in hand.
            if watcher.sound and (play.strokes or self._is_serve(play.service)):
                self._quiet_since = now
                self.heard.append((now, watcher.sound, [np.nan] * 3 if bounce is None else bounce))
                if call := play.note(watcher.sound, bounce):
                    return call
            if play.strokes and now > self._quiet_since + _LONGEST_FLIGHT:
                return Call(Verdict.UNSIGHTED)
            if now > self._quiet_since + _TIME_TO_SERVE:
                return Call(Verdict.TIME, 1 - play.service.server)

    def _is_serve(self, service: Service) -> bool:
        """Whether a sound is the server's racket, or a toss that it let fall."""
        sound, bounce = self.watcher.sound, self.watcher.bounce
        if self.actor.time < self._quiet_since + DEAD_BALL:
            return False
        if sound != Impact.GROUND or bounce is None:
            return sound == Impact.RACKET
        return bool(np.linalg.norm(bounce - service.position_of(service.server)) < 2.5)

    def _make(self, call: Call) -> None:
        self.calls.append((self.actor.time, *call))
        self.standing, self.play = self.standing.after(call), None
        if call.winner >= 0:
            self.actor.situation.log(self.actor.index, "awarded", self._names[call.winner])

    def _call_score(self) -> None:
        standing = self.standing
        words = standing.score.words(self._names, standing.last_winner)
        if self.calls and self.calls[-1][2] < 0:
            words = "Second serve." if standing.second_serve else "First serve."
        self._make(Call(Verdict.PLAY))
        if self.has_finished:
            self._say(words, None, final=True)
        else:
            self._say(words, standing.service)
            self.play, self._quiet_since = BallInPlay(standing.service), self.actor.time

    def _say(self, words: str, service: Service | None, final: bool = False) -> None:
        now, seconds = self.actor.time, _SLOW_SPEAKER * silent_line(words).seconds
        self.actor.situation.say(self.actor.index, words, seconds, loudness=_LOUDNESS)
        self.announcement = Announcement(words, now, now + seconds, service, final)
