"""Footprints: the ground that someone takes with a pram or a suitcase, or lying down."""

from dataclasses import dataclass
from math import ceil, dist, isfinite

import numpy as np

from ..arrays import Record
from ..kernels import inline_kernel, lean_kernel

WIDEST = 0.7  # metres of radius; two who were wider would touch before they saw each other
_LONGEST = 2.5  # metres
_APART = 1.2  # radii between the discs that stand for a footprint in avoidance
_MOST_DISCS = 6


@dataclass(frozen=True)
class Footprint:
    """All within `radius` of a line. Its ends are metres ahead of the root and to its left."""

    start: tuple[float, float]
    end: tuple[float, float]
    radius: float

    def __post_init__(self) -> None:
        length = dist(self.start, self.end)
        if not (isfinite(length) and length <= _LONGEST and 0 < self.radius <= WIDEST):
            raise ValueError(
                f"A footprint is at most {_LONGEST} m long, and its radius is above 0 and at most "
                f"{WIDEST} m: {self}."
            )

    @property
    def discs(self) -> int:
        apart = _APART * self.radius
        return min(max(ceil(dist(self.start, self.end) / apart) + 1, 2), _MOST_DISCS)


@inline_kernel
def lay_footprint(seen: Record, walker: Record) -> None:
    """Turn its line from the body's frame to the world's."""
    cosine, sine = np.cos(1.0 * seen["bearing"]), np.sin(1.0 * seen["bearing"])
    ahead, left = walker["middle_ahead"], walker["middle_left"]
    seen["middle_x"], seen["middle_y"] = ahead * cosine - left * sine, ahead * sine + left * cosine
    ahead, left = walker["half_ahead"], walker["half_left"]
    seen["half_x"], seen["half_y"] = ahead * cosine - left * sine, ahead * sine + left * cosine


@inline_kernel
def _share(dx: float, dy: float, line: Record) -> float:
    """From -1 to 1: where a line is nearest to the point that is so far from its middle."""
    x, y = 1.0 * line["half_x"], 1.0 * line["half_y"]
    return min(max((dx * x + dy * y) / (x * x + y * y + 1e-12), -1.0), 1.0)


@lean_kernel
def nearest_offset(me: Record, other: Record, dx: float, dy: float) -> tuple[float, float]:
    """From my line to the other's where they are nearest, given the offset between the roots."""
    dx, dy = dx + other["middle_x"] - me["middle_x"], dy + other["middle_y"] - me["middle_y"]
    ax, ay, bx, by = me["half_x"], me["half_y"], other["half_x"], other["half_y"]
    cross = 1.0 * (ax * by - ay * bx)
    mine = min(max((dx * by - dy * bx) / cross, -1.0), 1.0) if abs(cross) > 1e-6 else 0.0
    theirs = _share(mine * ax - dx, mine * ay - dy, other)
    mine = _share(dx + theirs * bx, dy + theirs * by, me)
    x, y = dx + theirs * bx - mine * ax, dy + theirs * by - mine * ay
    # Lines that cross are parted the way that their middles lie.
    return (x, y) if x * x + y * y > 1e-8 else (1e-3 * dx, 1e-3 * dy)


@inline_kernel
def disc_offset(seen: Record, disc: int) -> tuple[float, float]:
    """From the root to the middle of one of its discs."""
    share = 2 * disc / max(seen["discs"] - 1, 1) - 1
    return seen["middle_x"] + share * seen["half_x"], seen["middle_y"] + share * seen["half_y"]
