"""A player's mind: a state machine, which each call from the referee sets going.

It knows its own body and what its `Watcher` has found, and never the true ball.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..actions.actor import Actor, Thought
from ..arrays import Array
from ..journeys.journeys import Status
from ..world.clock import STEP
from .athlete import LIFT, QUICKEST_SWING, Athlete
from .court import BASELINE, Court, Service
from .flight import Impact
from .tactics import Meeting, Shot, choose_meeting, choose_serve, choose_shot, meet_toss, swing_for
from .watching import Watcher

_COMMITS = QUICKEST_SWING + 1.5 * STEP  # seconds before the meeting
_WALK = 1.8  # m/s between points
_RECOVERING = 0.65  # of its full effort, on the way back to the middle
_IN_PLACE = 1.0  # metres from its position, for someone who is guided there
_PATIENCE = 8.0  # seconds that a server waits to see the receiver in place
_SIDEWAYS = 1.05  # radians by which it turns from the net for a stroke


class Duty(Enum):
    """Each passes on at once if it is too late."""

    WAIT = auto()
    TAKE_POSITION = auto()
    SERVE = auto()
    RECEIVE = auto()
    RALLY = auto()


class _Toss(Enum):
    """What a server is doing before it."""

    ARRIVING = auto()
    SETTLING = auto()
    LOOKING = auto()  # for the receiver to be in place
    AIMING = auto()


@dataclass(eq=False)
class Duties:
    """What a player has left to do, in order. One that is interrupted begins again."""

    left: list[Duty]
    begun: bool = False  # the first of them
    began: float = 0.0
    toss: _Toss = _Toss.ARRIVING
    pause_until: float = 0.0
    meeting: Meeting | None = None


class Player:
    def __init__(
        self, actor: Actor, court: Court, athlete: Athlete, watcher: Watcher, opponent: int
    ) -> None:
        self.actor, self.athlete, self.watcher = actor, athlete, watcher
        self._court, self._opponent = court, opponent
        self._random = actor.situation.random(actor.index, "tennis tactics")
        self.service: Service | None = None  # as it last heard; none while the ball is dead
        self.strokes = 0  # that it has heard since
        self.own_feet = False  # nobody guides it, and it reacts to nothing
        self.lent_feet = False  # by a guide, to take up its position
        self._reason = ""

    def hear(self, words: str, service: Service | None) -> None:
        self.service, self.strokes, self._reason = service, 0, f"heard '{words}'"
        self.athlete.forget_toss()

    def step(self, looks: bool) -> None:
        self.watcher.step()
        self.strokes += self.watcher.sound == Impact.RACKET
        if looks:
            across = np.array([-self.athlete.end * BASELINE, 0.0, 1.5])
            self.watcher.follow_ball(self.watcher.people.get(self._opponent, across))

    def duties(self) -> Duties:
        """What the last call asks of it."""
        return Duties([*self.openings().left, Duty.RALLY] if self.service else [Duty.WAIT])

    def openings(self) -> Duties:
        if self.service is None:
            return Duties([])
        serves = self.service.server == self.athlete.player
        return Duties([Duty.TAKE_POSITION, Duty.SERVE if serves else Duty.RECEIVE])

    def carry_on(self, duties: Duties) -> None:
        """For one step. The method of each duty returns whether it is done."""
        while duties.left:
            if not getattr(self, f"_{duties.left[0].name.lower()}")(duties):
                duties.begun = True
                return
            self.break_off(duties)
            del duties.left[0]

    def break_off(self, duties: Duties) -> None:
        duty = duties.left[0] if duties.begun else None
        if duty == Duty.TAKE_POSITION and self.own_feet:
            self.actor.set_pace()
        elif duty == Duty.SERVE:
            self.athlete.pocket_ball()
        elif duty == Duty.RALLY:
            self.athlete.let_go(halts=self._has_feet)
            self.athlete.set_ready(False)
        duties.begun, duties.meeting = False, None

    @property
    def _has_feet(self) -> bool:
        return self.lent_feet or self.own_feet

    def _think(self, doing: str) -> None:
        self.actor.hold_thought(Thought("playing tennis", self._reason, doing))

    def _go(self, goal: Array | None, turn: float = 0.0, effort: float = 1.0) -> None:
        self.athlete.run_to(goal if self._has_feet else None, turn, effort)

    def _wait(self, _duties: Duties) -> bool:
        self._think("waiting for the referee")
        return False

    def _take_position(self, duties: Duties) -> bool:
        assert self.service
        actor, journeys = self.actor, self.actor.situation.journeys
        if self.strokes or self.athlete.tossed_at is not None:
            return True
        if not duties.begun:
            duties.begun = True
            self._think("taking up its position")
            if self._has_feet:
                place = self.service.position_of(self.athlete.player)
                actor.set_pace(_WALK)
                journeys.send(actor.index, self._court.world(place), 0.1)
        status = journeys.status[actor.index] if self._has_feet else Status.IDLE
        if status == Status.NO_WAY:
            actor.situation.report(
                f"Agent '{actor.name}' finds no way to its place on the tennis court."
            )
        return self._is_in_place and status != Status.UNDER_WAY

    def _serve(self, duties: Duties) -> bool:
        athlete, track, now = self.athlete, self.watcher.track, self.actor.time
        if athlete.swing or (self.strokes and not duties.begun):
            return True
        if not duties.begun:
            self._think("serving")
            duties.toss, duties.began = _Toss.ARRIVING, now
        if (tossed_at := athlete.tossed_at) is None:
            self._prepare_toss(duties)
            return False
        if now >= tossed_at + LIFT + 1.2:
            return True
        if now > tossed_at + LIFT + 0.3 and track.is_sure:
            self._commit(meet_toss(track, athlete, self.watcher.time), self._service_shot)
        return False

    def _prepare_toss(self, duties: Duties) -> None:
        """If a guide walks it off, it waits to be brought back."""
        athlete, now = self.athlete, self.actor.time
        if duties.toss == _Toss.AIMING and now >= duties.pause_until:
            if self._is_in_place:
                athlete.toss()
                return
            duties.toss, duties.began = _Toss.ARRIVING, now
        if duties.toss == _Toss.ARRIVING:
            if not self._is_in_place:
                athlete.pocket_ball()
                return
            if self._has_feet:
                self.actor.situation.journeys.halt(self.actor.index)
            duties.toss, duties.pause_until = _Toss.SETTLING, now + 0.7
        if duties.toss == _Toss.SETTLING and now >= duties.pause_until:
            athlete.take_ball()
            duties.toss = _Toss.LOOKING
        if duties.toss == _Toss.LOOKING and (
            self._sees_receiver() or now >= duties.began + _PATIENCE
        ):
            duties.toss, duties.pause_until = _Toss.AIMING, now + 0.9
        self._go(None, -_SIDEWAYS)  # sideways to the net, however it came

    @property
    def _is_in_place(self) -> bool:
        assert self.service
        place = self.service.position_of(self.athlete.player)
        return bool(np.linalg.norm(place - self.athlete.position) < _IN_PLACE)

    def _service_shot(self) -> Shot:
        assert self.service
        return choose_serve(self.service, self._opponent_seen, self._random)

    @property
    def _opponent_seen(self) -> Array | None:
        return self.watcher.people.get(self._opponent)

    def _sees_receiver(self) -> bool:
        assert self.service
        place, seen = self.service.position_of(1 - self.athlete.player), self._opponent_seen
        return seen is not None and bool(np.linalg.norm((seen - place)[:2]) < _IN_PLACE)

    def _receive(self, _duties: Duties) -> bool:
        self._think("waiting for the serve")
        self.athlete.set_ready(True)
        if not self.strokes:
            self._go(None)
        return bool(self.strokes)

    def _rally(self, duties: Duties) -> bool:
        athlete, track = self.athlete, self.watcher.track
        athlete.set_ready(True)
        if athlete.swing or self.actor.time < athlete.struck_at + 0.3:
            return False  # it keeps its feet through the stroke
        coming = track.state and track.is_sure and track.state[3] * athlete.end > 1
        duties.meeting = meeting = (
            choose_meeting(track, athlete, self.watcher.time, self._has_feet, duties.meeting)
            if coming
            else None
        )
        if meeting:
            self._think(f"going for a {'forehand' if meeting.hand > 0 else 'backhand'}")
            self._go(meeting.feet, self._turn_for(meeting))
            self._commit(meeting, self._shot)
        else:
            self._think("watching the ball" if track.state else "looking for the ball")
            home = self._home() if self.strokes and track.state else athlete.position
            self._go(home, self._turn_towards(home), _RECOVERING)
        return False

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
