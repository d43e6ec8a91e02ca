"""Guided tennis players: by an author's keys and clicks, or a remote mind's signals."""

from collections.abc import Iterable

import numpy as np

from ..actions.action import Control
from ..behaviour.directing.orders import Order
from ..behaviour.remote_messages import Handover, Signal, Task
from ..geometry import turned
from .athlete import TOP_SPEED
from .court import FENCE_X, Court
from .player import Duties, Player
from .tactics import Shot, swing_for

# By name, the count of its values. Places are in the world's metres.
_SIGNALS = {
    "ready": 0,  # take up the position that the referee calls for, and serve in its turn
    "run": 2,  # x, y
    "swing": 9,  # the time, the ball's x, y, z and velocity then, and the x, y to aim at
}
_FARTHEST_SWING = 1.0  # seconds ahead
_FASTEST_BALL = 100.0  # m/s


class Guide:
    """The guide has the feet. The eyes and the racket stay the agent's, until it takes them too."""

    def __init__(self, player: Player, court: Court) -> None:
        self._player, self._court = player, court
        self.has_eyes = self._has_racket = False
        self._ready = False  # to take up its position at each call, until it is sent elsewhere
        self._duties: Duties | None = None

    def step(self, messages: Iterable[object]) -> None:
        player = self._player
        situation, agent = player.actor.situation, player.actor.index
        for message in messages:
            self._receive(message)
        if not situation.in_charge(agent, Control.GUIDED):
            self.stop()
            return
        if self._duties is None and (self._ready or not self._has_racket):
            player.lent_feet = self._ready
            self._duties = player.openings() if self._ready else player.duties()
        if self._duties:
            player.carry_on(self._duties)

    def hear_call(self) -> None:
        if self._has_racket:
            self._player.athlete.let_go(halts=True)
        self.stop()

    def stop(self) -> None:
        if self._duties:
            self._player.break_off(self._duties)
        self._duties, self._player.lent_feet = None, False

    def _receive(self, message: object) -> None:
        actor, athlete = self._player.actor, self._player.athlete
        if isinstance(message, Order) and message.agent == actor.name:
            if message.verb in ("LOOK", "LOOK_AT", "HAND_BACK"):
                self.has_eyes = message.verb == "LOOK_AT" and message.target is not None
        elif not isinstance(message, Handover | Signal | Task) or message.agent != actor.index:
            return
        elif isinstance(message, Signal):
            self._signal(message)
        elif isinstance(message, Handover):
            if message.control == "autonomous" and "tasks" in message.parts:
                self.has_eyes = self._has_racket = self._ready = False
                athlete.let_go(halts=True)
        elif message.request["type"] == "look":
            self.has_eyes = message.request["at"] is not None
        elif message.request["type"] in ("walk", "stop", "use", "act") and self._has_racket:
            self._ready = False
            self.stop()
            athlete.let_go(halts=False)

    def _signal(self, signal: Signal) -> None:
        player, court, values = self._player, self._court, np.array(signal.values)
        situation, athlete = player.actor.situation, player.athlete
        if signal.name not in _SIGNALS:
            return
        if len(values) != _SIGNALS[signal.name]:
            situation.report(
                f"'{signal.by}' sent the signal '{signal.name}' with the wrong count of values. "
                f"It takes {_SIGNALS[signal.name]}."
            )
            return
        ready = self._ready if signal.name == "swing" else signal.name == "ready"
        if ready != self._ready or not self._has_racket:
            self.stop()
            athlete.let_go(halts=ready)
        self._has_racket, self._ready = True, ready
        if signal.name == "run":
            athlete.set_ready(True)
            athlete.run_to(court.local(np.array([*values, court.origin[2]])))
        elif signal.name == "swing":
            point, aim = court.local(values[1:4]), court.local(np.array([*values[7:], 0.0]))[:2]
            arriving = turned(np.clip(values[4:7], -_FASTEST_BALL, _FASTEST_BALL), -court.heading)
            near = athlete.shortfall(point, athlete.position) < TOP_SPEED * _FARTHEST_SWING
            if near and values[0] <= situation.time + _FARTHEST_SWING:
                shot = Shot(np.clip(aim, -FENCE_X, FENCE_X))
                athlete.begin_swing(swing_for(float(values[0]), point, arriving, shot))
