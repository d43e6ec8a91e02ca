"""Where the automatic camera stands, and when it cuts."""

import numpy as np

from ..arrays import Array
from .setting import Setting
from .vantages import vantage_of
from .viewing import EYE_HEIGHT, eyes_at, level_distance

_SHORTEST = 1.5  # seconds of a shot that still shows the speaker
_CLOSEST, _FARTHEST = 1.5, 9.0  # metres from the speaker


class Shots:
    def __init__(self, setting: Setting) -> None:
        self._setting, self._situation = setting, setting.situation
        self.cuts: list[tuple[float, Array]] = []
        self._next: tuple[Array, Array] | None = None  # an eye, and the spot that it awaits

    @property
    def eye(self) -> Array | None:
        return self.cuts[-1][1] if self.cuts else None

    def prepare(self, eye: Array, spot: Array, at_once: bool) -> None:
        self._next = eye, spot
        if at_once:
            self.settle()

    def settle(self) -> None:
        """The speaker has arrived."""
        if self._next:
            self._cut(self._next[0])
            self._next = None

    def step(self, speaker: int) -> None:
        """Cut ahead when the speaker comes into the next shot, or elsewhere if this one loses it."""
        situation, here = self._situation, self._situation.bodies.position[speaker]
        way = situation.journeys.planned(speaker)
        along = np.append(0, np.cumsum(np.linalg.norm(np.diff(way, axis=0), axis=1)))
        ahead = np.column_stack([np.interp((0, 0.6, 1.5, 3, 4.5), along, axis) for axis in way.T])
        holds = self.eye is not None and self._shows(self.eye, ahead[:2])
        is_young = bool(self.cuts) and situation.time - self.cuts[-1][0] < _SHORTEST
        if self._next and not (holds and is_young):
            eye, spot = self._next
            if self._shows(eye, ahead) and (not holds or level_distance(here, spot) < 3):
                self.settle()
                return
        if not holds and not (is_young and situation.time - self.cuts[-1][0] < _SHORTEST / 2):
            near = here if self.eye is None else self.eye - (0, 0, EYE_HEIGHT)
            heading = float(situation.bodies.heading[speaker])
            options = [
                eyes_at(vantage_of(self._setting, ahead[row], heading + turn, near))
                for row, turn in ((3, 0.0), (2, 0.9), (2, -0.9), (1, np.pi))
            ]
            best = max(options, key=lambda eye: sum(self._shows(eye, ahead[:n]) for n in (2, 3, 5)))
            self._cut(best)

    def _shows(self, eye: Array, feet: Array) -> bool:
        distances = level_distance(feet, eye)
        in_range = distances.min() >= _CLOSEST and distances.max() <= _FARTHEST
        return bool(in_range and self._setting.sees(eye, eyes_at(feet)).all())

    def _cut(self, eye: Array) -> None:
        if self.eye is None or np.linalg.norm(eye - self.eye) > 0.01:
            self.cuts.append((self._situation.time, eye))
