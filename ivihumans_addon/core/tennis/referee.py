"""The referee's mind: it follows the ball by sight, judges what it hears, and calls aloud."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..actions.action import Action
from ..actions.actor import Actor, Thought
from ..arrays import Array
from ..motion.speech.line import silent_line
from .ball import DEAD_BALL
from .court import Service
from .flight import Impact
from .judging import BallInPlay, Call, Verdict
from .records import declare, standing_after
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
    def __init__(
        self,
        actor: Actor,
        watcher: Watcher,
        rules: Rules,
        cast: Sequence[int],
    ) -> None:
        """`cast` is the players, and then itself."""
        self.actor, self.watcher = actor, watcher
        self._names, logs = (
            [actor.situation.name_of(each) for each in cast[:2]],
            actor.situation.logs,
        )
        self._heard = declare(logs, "heard", self._note_sound, cast)
        self._calls = declare(logs, "calls", self._note_call, cast)
        self._verdict: Call | None = None  # that the last sound calls for
        self._last: Call | None = None
        self.stopped_at = -np.inf  # when it last stopped play
        self.has_finished = False
        self.standing = standing_after([], rules)
        self.play: BallInPlay | None = None
        self.announcement: Announcement | None = None  # the latest
        self._quiet_since = actor.time

    def _note_sound(self, time: float, impact: int, point: Array) -> None:
        self._quiet_since = time
        if self.play:
            self._verdict = self.play.note(Impact(impact), None if np.isnan(point[0]) else point)

    def _note_call(self, time: float, verdict: int, winner: int) -> None:
        call = Call(Verdict(verdict), winner)
        words = self._score_words() if call.verdict == Verdict.PLAY else _SHOUTS.get(call.verdict)
        self._last = call
        self.standing, self.play, self._verdict = self.standing.after(call), None, None
        if call.verdict != Verdict.PLAY:
            self.stopped_at = time
        elif self.standing.score.winner is not None:
            self.has_finished = True
        else:
            self.play, self._quiet_since = BallInPlay(self.standing.service), time
        if words:
            end = time + _SLOW_SPEAKER * silent_line(words).seconds
            service = self.play.service if self.play else None
            self.announcement = Announcement(words, time, end, service, self.has_finished)

    def step(self) -> None:
        self.watcher.step()
        service = self.standing.service
        self.watcher.follow_ball(service.position_of(service.server) + np.array([0, 0, 1.5]))

    def officiate(self) -> None:
        """For one step."""
        if self.play:
            self._think("watching the ball")
            if not (call := self._judge(self.play)):
                return
            self._make(call)
        if not (self.announcement and self.actor.time < self.announcement.end + 0.3):
            self._make(Call(Verdict.PLAY))
            if self.play:
                self._think("watching the ball")

    def _think(self, doing: str) -> None:
        self.actor.hold_thought(Thought("refereeing", doing=doing))

    def _judge(self, play: BallInPlay) -> Call | None:
        watcher, now = self.watcher, self.actor.time
        # The last ball may still be bouncing about, until the server has one in hand.
        if watcher.sound and (play.strokes or self._is_serve(play.service)):
            bounce = np.full(3, np.nan) if watcher.bounce is None else watcher.bounce
            self._heard.add(watcher.sound, bounce)
        if self._verdict:
            return self._verdict
        if play.strokes and now > self._quiet_since + _LONGEST_FLIGHT:
            return Call(Verdict.UNSIGHTED)
        if now > self._quiet_since + _TIME_TO_SERVE:
            return Call(Verdict.TIME, 1 - play.service.server)
        return None

    def _is_serve(self, service: Service) -> bool:
        """Whether a sound is the server's racket, or a toss that it let fall."""
        sound, bounce = self.watcher.sound, self.watcher.bounce
        if self.actor.time < self._quiet_since + DEAD_BALL:
            return False
        if sound != Impact.GROUND or bounce is None:
            return sound == Impact.RACKET
        return bool(np.linalg.norm(bounce - service.position_of(service.server)) < 2.5)

    def _make(self, call: Call) -> None:
        before, actor = self.announcement, self.actor
        self._calls.add(*call)
        if call.winner >= 0:
            actor.situation.log(actor.index, "awarded", self._names[call.winner])
        if (said := self.announcement) and said is not before:
            how, seconds = {"text": said.words, "loudness": _LOUDNESS}, said.end - said.start
            actor.actions.start(
                Action("SAY", (actor.index,), seconds=seconds, parameters=how, by="tennis")
            )

    def _score_words(self) -> str:
        standing = self.standing
        if self._last and self._last.winner < 0:
            return "Second serve." if standing.second_serve else "First serve."
        return standing.score.words(self._names, standing.last_winner)
