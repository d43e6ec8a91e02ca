"""Agents' ways through a window of a take: as recorded, and smoothed for posing.

Arrays have a row for each time and then a column for each agent. Feet are planned in a space that
holds only the agent's own steps and turns. Rides and cuts carry that space about the set, whose
metres are from the tracks' origin. The root's frame has the body's axes: it faces -Y.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..geometry import length, turned
from ..world.bodies import Posture
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.tracks import Tracks
from .gait_phase import FASTEST_TURN, TELEPORT
from .signals import limit_rate, sampled, smooth

LOOK_AHEAD = 1.0  # seconds: the most of the future that a pose depends on
RUN_UP = 2.0  # seconds of the past that are read, or made up so that a take opens in mid-stride
_UNDER_WAY = 0.25  # m/s
_SMOOTHING = 0.15  # seconds


@dataclass(frozen=True, eq=False)
class Trail:
    """A row for each step of the simulation. While someone is absent, they keep on as they were."""

    stamps: Array  # (s,) seconds
    position: Array  # (s, a, 3) where the agent's own steps take it
    yaw: Array  # (s, a) of the root about Z, turned no faster than feet can follow
    ridden: Array  # (s, a, 4) as `carried`: what escalators and lifts do
    placed: Array  # (s, a, 4) likewise: what entering and cuts do
    steps: Array  # (s, a) twice the gait phase
    level: Array  # (s, a) bool: the feet keep to the height of the root, whatever the set holds

    @cached_property
    def carried(self) -> Array:
        """(s, a, 4) x, y, z and radians, for `in_set`."""
        return self.ridden + self.placed

    @cached_property
    def velocity(self) -> Array:
        """(s, a, 3) over the step before each row."""
        moves = np.diff(self.position, axis=0)
        return np.concatenate([moves[:1], moves]) / STEP

    @cached_property
    def speed(self) -> Array:
        return length(self.velocity[..., :2])

    def sample(self, signal: Array, times: Array) -> Array:
        return sampled(signal, (times - self.stamps[0]) / STEP)

    def rows(self, times: Array) -> Array:
        """The row in force at each time."""
        rows = np.floor((times - self.stamps[0]) / STEP + 1e-3).astype(np.int64)
        return np.clip(rows, 0, len(self.stamps) - 1)


@dataclass(frozen=True, eq=False)
class Path:
    """A trail at the times that are posed. One agent's has no axis for agents."""

    times: Array  # (n,) evenly spaced seconds
    rate: float  # rows a second
    position: Array  # (n, a, 3) where the agent's own steps take it
    carried: Array  # (n, a, 4) as in `Trail`
    yaw: Array  # (n, a)
    level: Array  # (n, a)

    def agent(self, index: int) -> "Path":
        own = (each[:, index] for each in (self.position, self.carried, self.yaw, self.level))
        return Path(self.times, self.rate, *own)

    @cached_property
    def root(self) -> Array:
        """(n, a, 3) `position` in the set."""
        return in_set(self.position, self.carried)

    @cached_property
    def facing(self) -> Array:
        """(n, a) `yaw` in the set: the heading and a quarter turn."""
        return self.yaw + self.carried[..., 3]

    @cached_property
    def velocity(self) -> Array:
        """(n, a, 3) in the root's frame."""
        return turned(np.gradient(self.position, axis=0) * self.rate, -self.yaw)

    @cached_property
    def speed(self) -> Array:
        return length(self.velocity[..., :2])

    def at(self, signal: Array, times: Array | float, agents: Array | None = None) -> Array:
        """A signal of this path between its rows: everyone's, or one agent's for each time."""
        return sampled(signal, (np.asarray(times) - self.times[0]) * self.rate, agents)

    def row(self, time: float) -> int:
        return int(np.clip(round((time - self.times[0]) * self.rate), 0, len(self.times) - 1))

    def during(self, start: float, end: float) -> tuple[slice, Array]:
        """The rows between two times, and their times."""
        rows = slice(*np.searchsorted(self.times, [start, end]).tolist())
        return rows, self.times[rows]

    def local(self, points: Array, rows: slice | int = slice(None)) -> Array:
        """Points of the set, in the root's frame."""
        return turned(points - self.root[rows], -self.facing[rows])


def in_set(points: Array, carried: Array) -> Array:
    """From the space of an agent's own steps."""
    return turned(points, carried[..., 3]) + carried[..., :3]


def window_of(tracks: Tracks, columns: Array, start: float, end: float) -> Tracks:
    """All that is read to pose these agents between two times. Off the tracks they are absent."""
    first, last = (np.array([start - RUN_UP, end + LOOK_AHEAD]) - tracks.start) / STEP
    wanted = np.arange(np.floor(first + 1e-6), np.floor(last + 1e-6) + 1).astype(np.int64)
    rows = np.clip(wanted, 0, len(tracks.root) - 1)
    names = ("root", "heading", "head", "phase", "posture", "target", "gaze")
    cut = {name: getattr(tracks, name)[rows[:, None], columns] for name in names}
    cut["posture"][rows != wanted] = Posture.ABSENT
    return Tracks(tracks.start + int(wanted[0]) * STEP, tracks.origin, **cut)


def trail_of(window: Tracks) -> Trail:
    root, steps = window.root.astype(np.float64), 2 * window.phase.astype(np.float64)
    heading = np.unwrap(window.heading.astype(np.float64), axis=0) + np.pi / 2
    present = window.posture != Posture.ABSENT
    rows, agents = np.arange(len(root))[:, None], np.arange(root.shape[1])
    moves, turns, counts = (
        np.diff(each, axis=0, prepend=each[:1]) for each in (root, heading, steps)
    )
    stayed = present & np.insert(present[:-1], 0, False, axis=0)
    known = stayed & (length(moves) < TELEPORT * STEP)

    # A gap belongs to the stay before it for as long as that can look ahead, and then to the next.
    last, following = _latest(present), len(rows) - 1 - _latest(present[::-1])[::-1]
    previous = np.insert(last[:-1], 0, -1, axis=0)
    entering = (previous < 0) | (rows - previous > LOOK_AHEAD * STEPS_PER_SECOND)
    entering &= following < len(rows)
    anchor = np.where(present, rows, np.where(entering, following, last)).clip(0)
    source = np.where(entering, following + 1, _latest(known)).clip(0, len(rows) - 1)
    going = known[source, agents] & (np.abs(rows - anchor) <= RUN_UP * STEPS_PER_SECOND)

    moves = moves[source, agents] * going[..., None]
    slow = length(moves) < _UNDER_WAY * STEP
    moves[~known & slow] = 0
    riding = going & (window.posture[source, agents] == Posture.RIDING)
    yaw = np.cumsum(turns * known, axis=0)
    yaw += (heading - yaw)[anchor[0], agents]
    spin = (heading - yaw)[anchor, agents]
    own = np.cumsum(turned(moves * ~riding[..., None], -spin), axis=0)
    ridden = np.cumsum(moves * riding[..., None], axis=0)
    counts = np.cumsum(np.where(stayed, counts, counts[source, agents] * going), axis=0)
    return Trail(
        window.times,
        own,
        limit_rate(yaw, FASTEST_TURN * STEP),
        np.dstack([ridden, 0 * spin]),
        np.dstack([(root - ridden - turned(own, spin))[anchor, agents], spin]),
        counts + (steps - counts)[anchor, agents],
        # The made-up way before and after a stay may lead through furniture.
        riding | (~known & ~slow & (np.abs(moves[..., 2]) < 0.02 * STEP)),
    )


def path_of(trail: Trail, times: Array, rate: float) -> Path:
    def smoothed(signal: Array) -> Array:
        return smooth(trail.sample(signal, times), _SMOOTHING * rate)

    # A story's cut puts someone elsewhere between two steps, which smoothing would make a slide.
    rows = trail.rows(times)
    carried = trail.placed[rows] + (smoothed(trail.ridden) if trail.ridden.any() else 0)
    position, yaw = smoothed(trail.position), smoothed(trail.yaw)
    return Path(times, rate, position, carried, yaw, trail.level[rows])


def _latest(mask: Array) -> Array:
    """For each row, the last so far that is True, or -1."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask))[:, None], -1), axis=0)
