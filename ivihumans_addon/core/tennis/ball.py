"""The true ball: it flies, shows itself to eyes and sounds to ears. No mind reads this."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..world.clock import STEP
from .court import Court
from .flight import Impact, State, advance, flown, state_of
from .records import Phase, declare

# Hertz. Each impact is a little off its kind's pitch, so that two in a row can be told apart.
PITCHES = {Impact.RACKET: 1200.0, Impact.GROUND: 600.0, Impact.NET: 200.0, Impact.FENCE: 2400.0}
DEAD_BALL = 1.5  # seconds after a call at which the ball is fetched away
_LOUDNESS = 72.0  # decibels at one metre
_RINGS = 4  # steps
_UNEVEN = 0.02  # the spread of a rebound's velocity, as a share

# From the ball's state and the time, the seconds to a meeting within a span, and its new velocity.
Racket = Callable[[State, float, float], tuple[float, Array] | None]


class Ball:
    def __init__(self, situation: Situation, court: Court, thing: int, cast: Sequence[int]) -> None:
        """`cast` is the players, and then the referee."""
        self._situation, self._court = situation, court
        self._random = situation.random(cast[-1], "tennis ball")
        self.thing, self.phase, self.player = thing, Phase.AWAY, -1
        self.name, self.struck = situation.names[thing], False  # struck since it was last held
        self.held_at = -np.inf  # when it was last in a hand
        self.tosses: dict[int, float] = {}  # by player: when its hand began to lift the ball
        self.state: State = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        self.log = declare(situation.logs, "ball", self._apply, cast, lead=STEP)
        stage = situation.stage
        self._centre = stage.centres[thing].copy()
        self._pieces = {
            index: stage.scenery.pieces[index].matrix for index in stage.pieces_of[thing]
        }
        self._sounds: deque[Impact] = deque()
        self._sounded, self._silent_at, self._shown = 0, -1, True

    def carry(self, player: int, phase: Phase, point: Array, velocity: Array) -> None:
        """In a hand, as it is at the end of this step."""
        self.player, self.phase, self.state = player, phase, state_of(point, velocity)
        self._note(self._situation.time + STEP)

    def take_away(self) -> None:
        if self.phase != Phase.AWAY:
            self.phase = Phase.AWAY
            self._note(self._situation.time + STEP)

    def fly(self, rackets: Sequence[Racket]) -> None:
        """Through this step."""
        time, end = self._situation.time, self._situation.time + STEP
        while end - time > 1e-9:
            state, gone, impact = advance(self.state, end - time)
            for player, racket in enumerate(rackets):
                if met := racket(self.state, time, gone):
                    gone, impact, self.player = met[0], Impact.RACKET, player
                    state = state_of(np.array(flown(self.state, gone)[:3]), met[1])
                    break
            if impact == Impact.GROUND:
                uneven = self._random.normal(1, _UNEVEN, 3)
                state = state_of(np.array(state[:3]), state[3:] * uneven)
            self.state, time = state, time + gone
            if impact:
                self._note(time, impact)
        self._note(end)

    def _note(self, time: float, impact: Impact = Impact.NONE) -> None:
        point, velocity = np.reshape(self.state, (2, 3))
        self.log.add(self.phase, impact, self.player, point, velocity, time=time)

    def _apply(self, time: float, phase: int, impact: int, player: int, *motion: Array) -> None:
        self.phase, self.player, self.state = Phase(phase), player, state_of(*motion)
        if self.phase in (Phase.HELD, Phase.LIFTED):
            self.held_at = time
        if self.phase == Phase.LIFTED:
            self.tosses.setdefault(player, time - STEP)
        elif self.phase == Phase.HELD:
            self.tosses.pop(player, None)
        self.struck = self.phase == Phase.FREE and (self.struck or impact == Impact.RACKET)
        if impact:
            self._sounds.append(Impact(impact))

    def show(self) -> None:
        """Put it on the stage, for the next step's senses."""
        situation, present = self._situation, self.phase != Phase.AWAY
        if present or self._shown:
            shift = np.eye(4)
            shift[:3, 3] = self._court.world(np.array(self.state[:3])) - self._centre
            for index, matrix in self._pieces.items():
                situation.move(index, shift @ matrix if present else None)
        self._shown = present
        if self._sounds:
            self._sounded, self._silent_at = self._sounded + 1, situation.step + _RINGS
            pitch = PITCHES[self._sounds.popleft()] + self._sounded % 8
            situation.tag(self.thing, "frequency", pitch)
            situation.tag(self.thing, "loudness", _LOUDNESS)
        elif situation.step == self._silent_at:
            situation.tag(self.thing, "frequency", None)
            situation.tag(self.thing, "loudness", None)
