"""Place the automatic camera, and time its cuts."""

import numpy as np

from ..arrays import Array
from ..geometry import angle_between, level_distance, points_along
from .company import Company
from .setting import Setting
from .vantages import vantage_of
from .viewing import eyes_at, feet_under

_SHORTEST = 1.5  # seconds of a shot that still shows the speaker
_WIDEST_PAN = 0.8  # radians
_AHEAD = (0, 0.6, 1.5, 3, 4.5, 6, 7.5)  # metres along the speaker's way
_CLOSEST, _FARTHEST = 1.5, 9.0  # metres from the speaker


class Shots:
    def __init__(self, setting: Setting, company: Company) -> None:
        self._setting, self._situation, self._company = setting, setting.situation, company
        self.cuts: list[tuple[float, Array]] = []
        self._speaker = -1
        self._framed: Array | None = None  # the spot that this shot was planned for
        self._next: tuple[Array, Array] | None = None  # an eye, and the spot that it awaits

    @property
    def eye(self) -> Array | None:
        return self.cuts[-1][1] if self.cuts else None

    def prepare(self, eye: Array, spot: Array, at_once: bool) -> None:
        self._next = eye, spot
        if at_once:
            self.settle()

    def call_off(self) -> None:
        self._next = None

    def settle(self) -> None:
        """The speaker has arrived."""
        if self._next:
            self._cut(self._next[0])
            self._framed, self._next = self._next[1], None

    def turn_to(self, speaker: int) -> None:
        """Another speaker who stands well aside is cut to, where a pan would whip round."""
        last, self._speaker = self._speaker, speaker
        if self.eye is not None and last >= 0:
            offsets = self._situation.bodies.position[[last, speaker]] - self.eye
            if angle_between(*offsets) > _WIDEST_PAN:
                self.cuts.append((self._situation.time, self.eye))

    def step(self, speaker: int) -> None:
        """Cut ahead as the speaker comes into the next shot, or elsewhere if this loses it."""
        situation, here = self._situation, self._situation.bodies.position[speaker]
        ahead = points_along(situation.journeys.planned(speaker), _AHEAD)
        holds = self.eye is not None and self._shows(self.eye, ahead[:2])
        # The planned shot of something large is farther off than any other may be.
        holds |= self._framed is not None and bool(
            level_distance(ahead[:2], self._framed).max() < 0.5
        )
        is_young = bool(self.cuts) and situation.time - self.cuts[-1][0] < _SHORTEST
        if self._next and not (holds and is_young):
            eye, spot = self._next
            is_time = level_distance(here, spot) < 3 and not self._is_crowded(eye)
            if self._shows(eye, ahead[:5]) and (is_time or not holds):
                self.settle()
                return
        if not holds and not (is_young and situation.time - self.cuts[-1][0] < _SHORTEST / 2):
            near = here if self.eye is None else feet_under(self.eye)
            heading = float(situation.bodies.heading[speaker])
            options = [
                eyes_at(vantage_of(self._setting, ahead[row], heading + turn, near))
                for row, turn in ((3, 0.9), (3, -0.9), (4, 1.4), (4, -1.4), (2, 0.0), (1, np.pi))
            ]
            self._cut(max(options, key=lambda eye: self._merit(eye, ahead)))

    def _merit(self, eye: Array, ahead: Array) -> float:
        """How long it would keep the speaker in view."""
        lasts = sum(self._shows(eye, ahead[:count]) for count in range(2, len(ahead) + 1))
        return lasts - 1.5 * self._is_crowded(eye)

    def _shows(self, eye: Array, feet: Array) -> bool:
        distances = level_distance(feet, eye)
        in_range = distances.min() >= _CLOSEST and distances.max() <= _FARTHEST
        return bool(in_range and self._setting.sees(eye, eyes_at(feet)).all())

    def _is_crowded(self, eye: Array) -> bool:
        """Whether one of the company is at the lens, or has yet to pass it."""
        ways = map(self._company.ahead, self._company.members)
        return any(level_distance(way, eye).min() < 1.0 for way in ways)

    def _cut(self, eye: Array) -> None:
        if self.eye is None or np.linalg.norm(eye - self.eye) > 0.01:
            self._framed = None
            self.cuts.append((self._situation.time, eye))
