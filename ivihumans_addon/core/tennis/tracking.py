"""A belief about the ball, from blurred sightings: an extended Kalman filter over its flight."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from .flight import BOUNCE, GRIP, RADIUS, Impact, State, advance, state_of

# The spread of a sighting, as shares of its distance: across the line of sight, and along it.
ACROSS, ALONG = 0.002, 0.006
_LOST_AFTER = 30  # steps unseen
_STARTLING = 40.0  # squared spreads between a sighting and the belief, which then starts afresh
_LOW = 0.3  # metres
_SURE = 2.0  # m/s: the spread of the velocity below which the belief is acted on

_EYE = np.eye(3)
_ONWARD = np.eye(6) + STEP * np.eye(6, k=3)
_REBOUND = np.diag([1, 1, -BOUNCE, GRIP, GRIP, -BOUNCE])
_DRIFT = np.diag([1e-7] * 3 + [2e-4] * 3)
_UNEVEN = np.diag([1e-4] * 3 + [0.06] * 3)
_UNKNOWN = np.diag([1.0] * 3 + [400.0] * 3)


def stepped(state: State) -> tuple[State, State | None]:
    """A step later, with nothing but the ground in the way; and as it bounced, if it did."""
    state, gone, impact = advance(state, STEP, fixtures=False)
    bounce = state if impact else None
    return advance(state, STEP - gone, fixtures=False)[0] if gone < STEP else state, bounce


def _inverse(symmetric: Array) -> Array:
    """Of a 3 by 3. LAPACK's waits for its threads, for a millisecond on a busy machine."""
    (a, b, c), (_, d, e), (_, _, f) = symmetric.tolist()
    x, y, z, w = d * f - e * e, c * e - b * f, b * e - c * d, b * c - a * e
    adjugate = [[x, y, z], [y, a * f - c * c, w], [z, w, a * d - b * b]]
    return np.array(adjugate) / (a * x + b * y + c * z)


class Track:
    def __init__(self) -> None:
        self.state: State | None = None
        self.bounces = 0  # since it last changed course in another way
        self._spread, self._unseen = _UNKNOWN, 0
        self._bounce: tuple[State, int] | None = None  # the last, and how many steps ago

    @property
    def is_sure(self) -> bool:
        return self.state is not None and self._spread[3:, 3:].trace() < _SURE**2

    def step(self) -> None:
        self._unseen += 1
        if self.state is None or self._unseen > _LOST_AFTER:
            self.state = self._bounce = None
            return
        was_sure = self.is_sure
        self.state, bounce = stepped(self.state)
        self._spread = _ONWARD @ self._spread @ _ONWARD.T + _DRIFT
        self._bounce = self._bounce and (self._bounce[0], self._bounce[1] + 1)
        if bounce:
            self._spread = _REBOUND @ self._spread @ _REBOUND + _UNEVEN
            self._bounce, self.bounces = (bounce, 0) if was_sure else None, self.bounces + 1

    def hear(self, impact: Impact) -> None:
        if impact != Impact.GROUND:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._spread, self._bounce, self.bounces = _UNKNOWN, None, 0

    def see(self, point: Array, eyes: Array) -> None:
        self._unseen, way = 0, point - eyes
        blur = ACROSS**2 * (way @ way) * _EYE + (ALONG**2 - ACROSS**2) * (way[:, None] * way)
        blur += 1e-6 * _EYE
        if self.state is not None:
            surprise, weight = point - self.state[:3], _inverse(self._spread[:3, :3] + blur)
            if surprise @ weight @ surprise < _STARTLING:
                gain = self._spread[:, :3] @ weight
                mean = self.state + gain @ surprise
                mean[2] = max(mean[2], RADIUS)
                self.state = state_of(mean[:3], mean[3:])
                self._spread = self._spread - gain @ self._spread[:3]
                return
        self._start_afresh()
        self.state, self._spread = state_of(point, np.zeros(3)), _UNKNOWN.copy()
        self._spread[:3, :3] = blur

    def ahead(self, steps: int) -> Iterator[tuple[State, int]]:
        """Its state at each coming step, and its count of bounces by then."""
        state, bounces = self.state, self.bounces
        for _ in range(steps):
            assert state is not None
            state, bounce = stepped(state)
            bounces += bounce is not None
            yield state, bounces

    def bounce_heard(self) -> Array | None:
        """Where the bounce that is heard now must be: just behind the belief, or just ahead."""
        if self._bounce and self._bounce[1] <= 6:
            return np.array(self._bounce[0][:3])
        state = self.state if self.is_sure else None
        for _ in range(6 if state else 0):
            assert state is not None
            state, bounce = stepped(state)
            if bounce:
                return np.array(bounce[:3])
        # One that has just dropped out of the net has no course yet, but is seen at the ground.
        seen_low = self.state and self._unseen <= 2 and self.state[2] < _LOW
        return np.array(self.state[:3]) if self.state and seen_low else None


def blurred(point: Array, eyes: Array, random: np.random.Generator) -> Array:
    way, draw = point - eyes, random.normal(size=3)
    distance = max(float(np.linalg.norm(way)), 1e-9)
    return point + ACROSS * distance * draw + (ALONG - ACROSS) * (draw @ way) * way / distance
