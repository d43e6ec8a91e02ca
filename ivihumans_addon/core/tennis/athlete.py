"""A player's body: footwork, the toss and the swing. A mind, its own or a remote one, asks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..actions.logs import Log
from ..actions.situation import Situation
from ..arrays import Array
from ..geometry import unit, wrapped
from ..motion.rotations import Z
from ..motion.skeleton import REFERENCE_HEIGHT
from ..navigation.walkers import STANDING
from ..world.clock import STEP
from .ball import Ball
from .court import Court
from .flight import GRAVITY, State, flown, off_racket
from .records import Phase, StrokeKind, declare

TOP_SPEED, ACCELERATION = 5.2, 9.0  # m/s and m/s²
FACE = 0.12  # metres from the middle of the strings within which the ball is hit
LIFT = 0.5  # seconds of the toss before the ball leaves the hand
QUICKEST_SWING = 3 * STEP  # seconds between deciding and meeting
_FASTEST_RACKET = 30.0  # m/s
_THROUGH = 0.2  # metres before and after its point in which the face is square to the ball
_TURNING = 4.0  # radians a second

# For a body of 1.75 m, in metres: towards the net, to the left and up.
SERVE_POINT = np.array([0.42, -0.22, 2.44])
_BALL_HELD, _BALL_LET_GO = np.array([0.4, -0.25, 1.08]), np.array([0.3, -0.3, 1.7])
_TOSS_TOP = 3.12
_REACH, _SHOULDER, _CROUCH = 1.3, 1.38, 0.4


def _toss_flight(size: float) -> tuple[float, float]:
    """The seconds for which a toss rises from the hand, and then falls to the racket."""
    rise, fall = (_TOSS_TOP - each[2] for each in (_BALL_LET_GO, SERVE_POINT))
    return float(np.sqrt(2 * rise * size / GRAVITY)), float(np.sqrt(2 * fall * size / GRAVITY))


def serving_time(size: float) -> float:
    """Seconds from when the hand begins to lift the ball to when it is usually hit."""
    return LIFT + sum(_toss_flight(size))


@dataclass(frozen=True, eq=False)
class Swing:
    """The racket's face passes through a point at a time, moving along its normal."""

    time: float
    point: Array
    normal: Array
    speed: float


class Play:
    """The logs of what both athletes do."""

    def __init__(self, situation: Situation, cast: Sequence[int]) -> None:
        self.athletes: list[Athlete] = []

        def log(name: str, apply: Callable[..., None], lead: float = 0.0) -> Log:
            return declare(situation.logs, name, partial(self._apply, apply), cast, lead)

        self.swings, self.stances = (
            log("swings", Athlete.on_swing),
            log("stances", Athlete.on_stance),
        )
        self.strokes = log("strokes", Athlete.on_stroke, STEP)

    def _apply(self, apply: Callable[..., None], time: float, player: int, *rest: Any) -> None:
        apply(self.athletes[player], time, *rest)


class Athlete:
    """Places are in the court's metres."""

    def __init__(
        self, situation: Situation, court: Court, ball: Ball, play: Play, agent: int, skill: float
    ) -> None:
        self._situation, self._court, self._ball = situation, court, ball
        self._play, self.player, self.agent = play, len(play.athletes), agent
        play.athletes.append(self)
        self.size = situation.scenario.agents[agent].height / REFERENCE_HEIGHT
        self.swing: Swing | None = None
        self._is_ready = False
        self._random = situation.random(agent, "tennis strokes")
        self._wobble = 0.04 - 0.032 * skill  # radians of the racket's face
        self._goal: Array | None = None
        self._turn, self._effort = 0.0, 1.0
        self._heading: float | None = None  # while it runs
        self.struck_at = -np.inf

    @property
    def tossed_at(self) -> float | None:
        """When the hand began to lift the ball."""
        return self._ball.tosses.get(self.player)

    @property
    def position(self) -> Array:
        return self._court.local(self._situation.bodies.position[self.agent])

    @property
    def end(self) -> int:
        return 1 if self.position[0] > 0 else -1

    def placed(self, offset: Array) -> Array:
        """A point by its body, as it faces the net."""
        return self.position + self.size * offset * (-self.end, -self.end, 1)

    def shortfall(self, point: Array, feet: Array) -> float:
        """Metres by which a point is out of the racket's reach, with the feet there."""
        way = (point - feet) / self.size
        way[2] -= np.clip(way[2], _SHOULDER - _CROUCH, _SHOULDER)
        return (float(np.linalg.norm(way)) - _REACH) * self.size

    def set_ready(self, ready: bool) -> None:
        if ready != self._is_ready:
            self._play.stances.add(self.player, ready)

    def on_stance(self, _time: float, ready: bool) -> None:
        self._is_ready = ready

    def run_to(self, goal: Array | None, turn: float = 0.0, effort: float = 1.0) -> None:
        """Turned to the left of the net by so many radians. With no goal it only turns."""
        self._goal, self._turn, self._effort = goal, turn, effort
        if goal is None:
            self._heading = None
            if self._situation.traffic.modes[self.agent] == STANDING:
                facing = self._court.facing(self.end) + turn
                self._situation.traffic.walkers["facing"][self.agent] = facing

    def unwind(self) -> None:
        """Turn to the net with a forehand or a serve."""
        self.run_to(self._goal, 0.15)

    def let_go(self, halts: bool) -> None:
        """Leave the feet to the ordinary walk, or to whoever has taken them."""
        if halts and self._goal is not None:
            self._situation.journeys.halt(self.agent)
        self._goal = self._heading = None

    def step(self) -> None:
        self._run()
        self._handle_ball()
        if self.swing and self._situation.time > self.swing.time + STEP:
            self._note(self.swing, self.swing.time, self.swing.point, hit=False)

    def _run(self) -> None:
        """Quicker off the mark than a walker. Walls and people still hold it back."""
        situation, agent = self._situation, self.agent
        bodies, traffic = situation.bodies, situation.traffic
        if self._goal is None or not len(traffic.afoot(np.array([agent]))):
            return
        way = ((self._goal - self.position) @ self._court.axes)[:2]
        far = float(np.hypot(*way))
        top, push = self._effort * TOP_SPEED, self._effort * ACCELERATION
        speed = min(top, np.sqrt(1.5 * push * far), 5 * far) * (far > 0.04)
        change = unit(way) * speed - bodies.velocity[agent]
        change /= max(float(np.hypot(*change)) / (push * STEP), 1.0)
        velocity = bodies.velocity[agent] = bodies.velocity[agent] + change
        if self._heading is None:
            situation.journeys.halt(agent)
            self._heading = float(bodies.heading[agent])
        traffic.drive(np.array([agent]), velocity[None])
        wanted = self._court.facing(self.end) + self._turn
        error = float(wrapped(np.array(wanted - self._heading)))
        self._heading += min(max(6 * error, -_TURNING), _TURNING) * STEP
        bodies.heading[agent], traffic.walkers["turn_rate"][agent] = self._heading, 0.0

    @property
    def has_ball(self) -> bool:
        return self._ball.player == self.player and self._ball.phase in (Phase.HELD, Phase.LIFTED)

    def take_ball(self) -> None:
        """From its pocket."""
        self.forget_toss()
        self._ball.player, self._ball.phase = self.player, Phase.HELD

    def pocket_ball(self) -> None:
        if self.has_ball:
            self._ball.take_away()

    def toss(self) -> None:
        self._ball.tosses[self.player] = self._situation.time

    def forget_toss(self) -> None:
        self._ball.tosses.pop(self.player, None)

    def _handle_ball(self) -> None:
        if not self.has_ball:
            return
        held, ball = self.placed(_BALL_HELD), self._ball
        if self.tossed_at is None:
            ball.carry(self.player, Phase.HELD, held, np.zeros(3))
            return
        share, let_go = (self._situation.time + STEP - self.tossed_at) / LIFT, _BALL_LET_GO
        if share < 1 - 1e-6:
            # The arm swings up straight, so the ball goes out in an arc.
            out = self.placed(np.array([0.14, -0.14, 0.0])) - self.position
            way = self.placed(let_go) - held
            point = held + way * share**2.5 + out * np.sin(np.pi * share**2.5)
            ball.carry(self.player, Phase.LIFTED, point, (point - ball.state[:3]) / STEP)
            return
        rise, fall = _toss_flight(self.size)
        drift = (self.placed(SERVE_POINT) - self.placed(let_go)) / (rise + fall)
        velocity = drift * (1, 1, 0) + GRAVITY * rise * Z + self._random.normal(0, 0.05, 3)
        ball.carry(self.player, Phase.FREE, self.placed(let_go), velocity)

    def begin_swing(self, swing: Swing) -> None:
        """The arm does not do quite as it is told, and less so on the run."""
        now = self._situation.time
        if self.swing or swing.time < max(now + QUICKEST_SWING - 1e-6, self.struck_at + 0.6):
            return
        haste = float(np.hypot(*self._situation.bodies.velocity[self.agent])) / TOP_SPEED
        error = self._random.normal(0, self._wobble * (1 + 1.5 * haste), 4)
        speed = float(np.clip(swing.speed * (1 + 2 * error[3]), 0.0, _FASTEST_RACKET))
        normal = unit(swing.normal + error[:3])
        self._play.swings.add(self.player, swing.time - now, swing.point, normal, speed)

    def on_swing(self, time: float, due: float, point: Array, normal: Array, speed: float) -> None:
        self.swing = Swing(time + due, point.astype(float), normal.astype(float), speed)

    def racket(self, ball: State, time: float, span: float) -> tuple[float, Array] | None:
        """Whether the true ball meets the strings within a span of seconds, as `Ball.fly` asks."""
        swing = self.swing
        if swing is None or abs(time - swing.time) > 2 * STEP or self._was_last_to_hit():
            return None

        def from_face(seconds: float) -> Array:
            travel = swing.speed * (time + seconds - swing.time)
            return flown(ball, seconds)[:3] - (swing.point + travel * swing.normal)

        before, after = (float(from_face(seconds) @ swing.normal) for seconds in (0.0, span))
        if not before > 0 >= after:
            return None
        seconds = span * before / (before - after)
        met, off_centre = flown(ball, seconds), from_face(seconds)
        middle, share = met[:3] - off_centre, float(np.linalg.norm(off_centre)) / FACE
        mistimed = np.linalg.norm(middle - swing.point) > _THROUGH
        if share > 1 or mistimed or self.shortfall(middle, self.position) > 0:
            return None
        self._note(swing, time + seconds, middle, hit=True)
        # Off its middle, the racket twists in the hand.
        normal = unit(swing.normal + 0.03 * share * off_centre / FACE)
        return seconds, off_racket(np.array(met[3:]), normal, swing.speed * (1 - 0.1 * share**2))

    def _was_last_to_hit(self) -> bool:
        return self._ball.player == self.player and self._ball.struck

    def _note(self, swing: Swing, time: float, point: Array, hit: bool) -> None:
        way = (point - self.position) / self.size
        stroke = StrokeKind.FOREHAND if way[1] * self.end > 0 else StrokeKind.BACKHAND
        stroke = StrokeKind.SERVE if way[2] > 1.95 else stroke
        self._play.strokes.add(
            self.player, stroke, hit, point, swing.normal, swing.speed, time=time
        )
        self._situation.log(self.agent, "hit" if hit else "swung at", self._ball.name)

    def on_stroke(self, time: float, *_stroke: Any) -> None:
        self.swing, self.struck_at = None, time
