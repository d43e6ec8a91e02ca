"""The court's measures, in its own metres: X runs along it, and the net stands on x = 0.

An end is -1 or 1, the sign of x. Whoever plays from it has the Y of that sign on their right.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import turned

BASELINE, SERVICE_LINE = 11.885, 6.4  # from the net, to the lines' outer edges
SIDELINE, DOUBLES_LINE = 4.115, 5.485  # from the middle
POST, NET_MIDDLE, NET_POST = 6.4, 0.914, 1.07  # the posts' y, and the net's two heights
FENCE_X, FENCE_Y = 18.3, 9.15
END_FENCE, SIDE_FENCE = 1.8, 0.9  # heights
MARK = 0.02  # the radius of a ball's mark, which need only touch the line
RANGE = 40.0  # of senses that cover the court from anywhere on it
STAND = (0.0, 7.5, 1.1)  # where the referee's feet are


@dataclass(frozen=True, eq=False)
class Court:
    """Where it lies in the world."""

    origin: Array  # (3,) metres
    heading: float

    @cached_property
    def axes(self) -> Array:
        """(3, 3): a row for each of its own, in the world."""
        return turned(np.eye(3), self.heading)

    def local(self, points: Array) -> Array:
        return (points - self.origin) @ self.axes.T

    def world(self, points: Array) -> Array:
        return points @ self.axes + self.origin

    def facing(self, end: int) -> float:
        """The world's heading towards the net from an end."""
        return self.heading + (np.pi if end > 0 else 0.0)


class Service(NamedTuple):
    """Who serves next, and from where."""

    server: int  # player 0 or 1
    end: int
    side: int  # 1 from the right of the centre mark, -1 from the left
    second: bool = False

    def end_of(self, player: int) -> int:
        return self.end if player == self.server else -self.end

    def position_of(self, player: int) -> Array:
        """(3,) where each waits for it."""
        back, across = (0.35, 0.9) if player == self.server else (0.5, 2.7)
        return self.end_of(player) * np.array([BASELINE + back, self.side * across, 0.0])


def net_height(y: float) -> float:
    return NET_MIDDLE + (NET_POST - NET_MIDDLE) * abs(y) / POST


def within_half(point: Array, end: int) -> float:
    """Metres by which a bounce is good in the half at an end; negative if it is not."""
    depth = end * point[0]
    return float(min(depth, BASELINE + MARK - depth, SIDELINE + MARK - abs(point[1])))


def within_box(point: Array, service: Service) -> float:
    """The same, for the box that a serve must land in."""
    depth, across = -service.end * point[0], -service.end * service.side * point[1]
    middle = across + 0.025 + MARK  # the centre line belongs to both boxes
    return float(min(depth, SERVICE_LINE + MARK - depth, SIDELINE + MARK - across, middle))
