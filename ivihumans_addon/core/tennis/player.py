"""A player's mind: automata that a call from the referee puts on its stack.

It knows its own body and what its `Watcher` has found, and never the true ball.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from ..actions.situation import Control
from ..arrays import Array
from ..behaviour.plans.actor import Actor, Doing, Thought
from ..journeys.journeys import Status
from ..world.clock import STEP
from .athlete import LIFT, QUICKEST_SWING, Athlete
from .court import BASELINE, Court, Service
from .flight import Impact
from .tactics import Meeting, Shot, choose_meeting, choose_serve, choose_shot, meet_toss, swing_for
from .watching import Watcher

Automaton = Callable[[], Doing]

_COMMITS = QUICKEST_SWING + 1.5 * STEP  # seconds before the meeting
_WALK = 1.8  # m/s between points
_RECOVERING = 0.65  # of its full effort, on the way back to the middle
_IN_PLACE = 1.0  # metres from its position, for someone who is guided there
_PATIENCE = 8.0  # seconds that a server waits to see the receiver in place
_SIDEWAYS = 1.05  # radians by which it turns from the net for a stroke


class Player:
    def __init__(
        self, actor: Actor, court: Court, athlete: Athlete, watcher: Watcher, opponent: int
    ) -> None:
        self.actor, self.athlete, self.watcher = actor, athlete, watcher
        self._court, self._opponent = court, opponent
        self._random = actor.situation.random(actor.index, "tennis tactics")
        self.service: Service | None = None  # as it last heard; none while the ball is dead
        self.strokes = 0  # that it has heard since
        self.lent_feet = False  # by a guide, to take up its position
        self._reason = ""

    def hear(self, words: str, service: Service | None) -> None:
        self.service, self.strokes, self._reason = service, 0, f"heard '{words}'"
        self.athlete.tossed_at = None

    def step(self, looks: bool) -> None:
        self.watcher.step()
        self.strokes += self.watcher.sound == Impact.RACKET
        if looks:
            across = np.array([-self.athlete.end * BASELINE, 0.0, 1.5])
            self.watcher.follow_ball(self.watcher.people.get(self._opponent, across))

    def automata(self) -> list[Automaton]:
        """What the last call asks of it, in order. Each passes on at once if it is too late."""
        if self.service is None:
            return [self._wait]
        return [*self.openings(), self._rally]

    def openings(self) -> list[Automaton]:
        if self.service is None:
            return []
        serves = self.service.server == self.athlete.player
        return [self._take_position, self._serve if serves else self._receive]

    @property
    def _has_feet(self) -> bool:
        return self.lent_feet or self.actor.situation.in_charge(self.actor.index, Control.MIND)

    def _think(self, doing: str) -> None:
        self.actor.hold_thought(Thought("playing tennis", self._reason, doing))

    def _go(self, goal: Array | None, turn: float = 0.0, effort: float = 1.0) -> None:
        self.athlete.run_to(goal if self._has_feet else None, turn, effort)

    @contextmanager
    def _on_toes(self) -> Iterator[None]:
        self.athlete.set_ready(True)
        try:
            yield
        finally:
            self.athlete.let_go(halts=self._has_feet)
            self.athlete.set_ready(False)

    def _wait(self) -> Doing:
        self._think("waiting for the referee")
        while True:
            yield 1.0

    def _take_position(self) -> Doing:
        assert self.service
        actor, journeys = self.actor, self.actor.situation.journeys
        if self.strokes or self.athlete.tossed_at is not None:
            return True
        self._think("taking up its position")
        place = self.service.position_of(self.athlete.player)
        if self._has_feet:
            actor.set_pace(_WALK)
            journeys.send(actor.index, self._court.world(place), 0.1)
        while not self.strokes:
            status = journeys.status[actor.index] if self._has_feet else Status.IDLE
            if status == Status.NO_WAY:
                actor.situation.report(
                    f"Agent '{actor.name}' finds no way to its place on the tennis court."
                )
            if self._is_in_place and status != Status.UNDER_WAY:
                break
            yield 0.0
        return True

    def _serve(self) -> Doing:
        athlete, track = self.athlete, self.watcher.track
        if self.strokes or athlete.swing:
            return True
        self._think("serving")
        try:
            while athlete.tossed_at is None:
                yield from self._prepare_toss()
            while not athlete.swing and self.actor.time < athlete.tossed_at + LIFT + 1.2:
                if self.actor.time > athlete.tossed_at + LIFT + 0.3 and track.is_sure:
                    self._commit(meet_toss(track, athlete, self.watcher.time), self._service_shot)
                yield 0.0
        finally:
            athlete.pocket_ball()
        return True

    def _prepare_toss(self) -> Doing:
        """It fails if a guide walks it off, and then waits to be brought back."""
        athlete, began = self.athlete, self.actor.time
        while not self._is_in_place:
            athlete.pocket_ball()
            yield 0.0
        if self._has_feet:
            self.actor.situation.journeys.halt(self.actor.index)
        yield from self._pause(0.7)
        athlete.take_ball()
        while not self._sees_receiver() and self.actor.time < began + _PATIENCE:
            yield from self._pause(STEP / 2)
        yield from self._pause(0.9)
        if self._is_in_place:
            athlete.toss()
        return self._is_in_place

    @property
    def _is_in_place(self) -> bool:
        assert self.service
        place = self.service.position_of(self.athlete.player)
        return bool(np.linalg.norm(place - self.athlete.position) < _IN_PLACE)

    def _service_shot(self) -> Shot:
        assert self.service
        return choose_serve(self.service, self._opponent_seen, self._random)

    def _pause(self, seconds: float) -> Doing:
        """Sideways to the net, however it came."""
        until = self.actor.time + seconds
        while self.actor.time < until:
            self._go(None, -_SIDEWAYS)
            yield 0.0
        return True

    @property
    def _opponent_seen(self) -> Array | None:
        return self.watcher.people.get(self._opponent)

    def _sees_receiver(self) -> bool:
        assert self.service
        place, seen = self.service.position_of(1 - self.athlete.player), self._opponent_seen
        return seen is not None and bool(np.linalg.norm((seen - place)[:2]) < _IN_PLACE)

    def _receive(self) -> Doing:
        self._think("waiting for the serve")
        self.athlete.set_ready(True)
        while not self.strokes:
            self._go(None)
            yield 0.0
        return True

    def _rally(self) -> Doing:
        athlete, track, meeting = self.athlete, self.watcher.track, None
        with self._on_toes():
            while True:
                coming = track.state and track.is_sure and track.state[3] * athlete.end > 1
                if athlete.swing or self.actor.time < athlete.struck_at + 0.3:
                    pass  # it keeps its feet through the stroke
                elif coming and (
                    meeting := choose_meeting(
                        track, athlete, self.watcher.time, self._has_feet, meeting
                    )
                ):
                    self._think(f"going for a {'forehand' if meeting.hand > 0 else 'backhand'}")
                    self._go(meeting.feet, self._turn_for(meeting))
                    self._commit(meeting, self._shot)
                else:
                    meeting = None
                    self._think("watching the ball" if track.state else "looking for the ball")
                    home = self._home() if self.strokes and track.state else athlete.position
                    self._go(home, self._turn_towards(home), _RECOVERING)
                yield 0.0

    def _turn_for(self, meeting: Meeting) -> float:
        """It faces its way on a long run, and stands sideways for the stroke."""
        far = abs(meeting.feet[1] - self.athlete.position[1])
        if far > 1.2 or meeting.time - self.actor.time > 1.0:
            return self._turn_towards(meeting.feet)
        return -0.75 * _SIDEWAYS if meeting.hand > 0 else _SIDEWAYS

    def _turn_towards(self, goal: Array) -> float:
        left = (self.athlete.position - goal)[1] * self.athlete.end
        return float(np.clip(0.6 * left, -_SIDEWAYS, _SIDEWAYS))

    def _home(self) -> Array:
        """Behind the baseline, on the side that the opponent's widest shots would come to."""
        opponent = self._opponent_seen
        across = 0.0 if opponent is None else float(np.clip(-0.15 * opponent[1], -0.7, 0.7))
        return np.array([self.athlete.end * (BASELINE + 0.9), across, 0.0])

    def _shot(self) -> Shot:
        return choose_shot(self.athlete.end, self._opponent_seen, self.strokes // 2, self._random)

    def _commit(self, meeting: Meeting | None, shot: Callable[[], Shot]) -> None:
        """Swing, if the moment has come and the ball will be anywhere near."""
        if meeting is None or meeting.time - self.actor.time > _COMMITS:
            return
        if self.athlete.shortfall(meeting.point, self.athlete.position) < 1.0:
            self.athlete.begin_swing(swing_for(*meeting[:3], shot()))
            if meeting.hand > 0:
                self.athlete.unwind()
