"""The activation functions: Equations 1 to 3 of Chan and Hoshino, and their settings."""

from dataclasses import dataclass
from math import radians
from typing import NamedTuple

import numpy as np

from ..arrays import Array


class Band(NamedTuple):
    """0 up to `least`, rising to 1 at `low`, 1 up to `high`, and falling to 0 at `most`."""

    least: float
    low: float
    high: float
    most: float

    @classmethod
    def of_degrees(cls, *angles: float) -> "Band":
        return cls(*map(radians, angles))

    def __call__(self, values: Array | float) -> Array:
        return np.interp(np.asarray(values), self, (0.0, 1.0, 1.0, 0.0))


@dataclass(frozen=True)
class Planning:
    """Metres and radians."""

    introduction: Band = Band.of_degrees(8, 20, 75, 130)  # noqa: RUF009
    detail: Band = Band.of_degrees(15, 45, 120, 170)  # noqa: RUF009
    easy_walk: float = 3.0
    longest_walk: float = 7.5
    alpha: float = 0.6  # the share of apparent size; the rest is walking distance
    decay: float = 0.8  # w(t) = decay ** (t - 1), up to t = look_ahead
    look_ahead: int = 10  # key locations
    candidates: int = 20  # the N best positions at each
    stand_off: float = 0.8  # from the object's box: room for a pointing arm
    least_radius: float = 0.25  # a coin is approached as if it were this large
    tie_break: float = 1e-4  # activation lost for each metre walked
    stages: bool = True  # prefer to stand where the viewer sees both speaker and object
    enabled: bool = True  # or else speakers go to key locations only, and nobody steps aside

    def weights(self, count: int) -> Array:
        """w(1) to w(count)."""
        steps = np.arange(count)
        return np.where(steps < self.look_ahead, self.decay**steps, 0.0)

    def walking(self, distance: Array) -> Array:
        """Equation 2: D is 1 up to an easy walk, and falls to 0 at the longest."""
        return np.interp(distance, (self.easy_walk, self.longest_walk), (1.0, 0.0))

    def term(self, activation: Array, distance: Array) -> Array:
        """A term of Equation 3 before its weight: alpha A + (1 - alpha) D."""
        return self.alpha * activation + (1 - self.alpha) * self.walking(distance)


_STABLE_GAZE = Band.of_degrees(30, 60, 120, 150)  # Equation 1
PAPER = Planning(
    _STABLE_GAZE,
    _STABLE_GAZE,
    alpha=0.5,
    stand_off=0.0,
    least_radius=0.0,
    tie_break=0.0,
    stages=False,
)


def view_angle(radius: float, distance: Array) -> Array:
    """What a sphere fills from this far off its centre: 2 asin(r / d), and half a turn inside."""
    return 2 * np.arcsin(np.minimum(radius / np.maximum(distance, 1e-9), 1.0))


def orientation(offsets: Array, front: Array, spread: float) -> Array:
    """1 within half the spread of the (2,) unit `front`, fading to 0 over 30 degrees more."""
    cosines = offsets[:, :2] @ front / np.maximum(np.hypot(offsets[:, 0], offsets[:, 1]), 1e-9)
    return np.interp(
        np.arccos(np.clip(cosines, -1, 1)), (spread / 2, spread / 2 + np.pi / 6), (1, 0)
    )
