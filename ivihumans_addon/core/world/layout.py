"""The layout for walking, as data: paint, key locations, links and their settings."""

from dataclasses import dataclass
from enum import IntEnum

from ..arrays import Array


class Paint(IntEnum):
    WALK = 0
    BLOCK = 1
    AVOID = 2
    ERASE = 3
    ONE_WAY = 4
    CROSSING = 5


@dataclass(frozen=True)
class Timer:
    """Open for `open` seconds, then closed for `closed`, from `offset` seconds on and for ever."""

    open: float = 10.0
    closed: float = 10.0
    offset: float = 0.0


@dataclass(frozen=True, eq=False)
class Stroke:
    """A line of paint. A later stroke covers an earlier one."""

    kind: Paint
    points: Array  # (n, 3) float64, metres, on the ground
    radius: float
    cost: float = 4.0  # AVOID: a metre here counts as this many
    timer: Timer | None = None  # CROSSING


@dataclass(frozen=True, eq=False)
class KeyLocation:
    name: str
    position: Array  # (3,) metres
    radius: float = 0.5
    exit: bool = False
    facing: float | None = None  # radians; None keeps the heading of arrival
    duration: float = 0.0  # seconds spent standing here
    candidates: tuple[Array, ...] = ()  # (3,) each: the places to stand, where the author gave any


@dataclass(frozen=True, eq=False)
class Link:
    """A ride from one piece of ground to another."""

    name: str
    start: Array  # (3,) metres
    end: Array
    lift: bool = False  # a lift goes both ways and is waited for; an escalator goes one way
    speed: float = 0.65  # m/s
    dwell: float = 3.0  # seconds for which a lift stays at each end


@dataclass(frozen=True)
class GroundSettings:
    """Who must fit. Metres and radians."""

    agent_radius: float = 0.2
    agent_height: float = 1.8
    max_step: float = 0.3
    max_slope: float = 0.7854
    cell_size: float = 0.05


class Search(IntEnum):
    A_STAR = 0
    DIJKSTRA = 1
    BREADTH_FIRST = 2
    BOUNDED = 3


@dataclass(frozen=True)
class RouteSettings:
    search: Search = Search.A_STAR
    wall_distance: float = 0.35  # metres kept between body and wall where there is room
    bound: int = 100  # BOUNDED: points examined before obstacles are ignored
