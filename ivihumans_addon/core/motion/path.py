"""One agent's way through a take, smoothed and resampled for animation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..geometry import interpolated, turned
from ..world.bodies import Posture
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.tracks import Tracks
from .signals import limit_rate, smooth

RUN_UP = 2.0  # seconds made up before and after, so that a take opens and ends in mid-stride
_FASTEST_TURN = 2.8  # radians a second that feet can keep up with
TELEPORT = 15.0  # m/s, from which a move is a cut
_UNDER_WAY = 0.25  # m/s


@dataclass(frozen=True, eq=False)
class Path:
    """Metres from the tracks' origin. The root's frame has the body's axes: it faces -Y."""

    times: Array  # (n,) evenly spaced seconds
    position: Array  # (n, 3) where the agent's own steps take it
    carried: Array  # (n, 3) what escalators and lifts add to that
    yaw: Array  # (n,) of the root about Z: the heading and a quarter turn
    level: Array  # (n,) bool: the feet keep to the height of the root, whatever the set holds

    @property
    def rate(self) -> float:
        return 1 / float(self.times[1] - self.times[0])

    @cached_property
    def velocity(self) -> Array:
        """(n, 3) in the root's frame."""
        return turned(np.gradient(self.position, axis=0) * self.rate, -self.yaw)

    @cached_property
    def speed(self) -> Array:
        return np.hypot(self.velocity[:, 0], self.velocity[:, 1])

    def at(self, signal: Array, times: Array | float) -> Array:
        """A signal of this path, between its samples."""
        place = np.clip((np.asarray(times) - self.times[0]) * self.rate, 0, len(signal) - 1.000001)
        row = place.astype(np.int64)
        share = (place - row).reshape(place.shape + (1,) * (signal.ndim - 1))
        return signal[row] * (1 - share) + signal[row + 1] * share

    def row(self, time: float) -> int:
        return int(np.clip(round((time - self.times[0]) * self.rate), 0, len(self.times) - 1))

    def local(self, points: Array, rows: slice | int = slice(None)) -> Array:
        """Points of the set, in the root's frame."""
        return turned(points - self.position[rows] - self.carried[rows], -self.yaw[rows])


def path_of(tracks: Tracks, agent: int, times: Array) -> Path:
    """`times` should reach `RUN_UP` past what is to be shown."""
    pad = round(RUN_UP * STEPS_PER_SECOND)
    posture = np.pad(tracks.posture[:, agent], pad)
    root = np.pad(tracks.root[:, agent].astype(np.float64), ((pad, pad), (0, 0)), "edge")
    heading = np.pad(tracks.heading[:, agent].astype(np.float64), pad, "edge")
    rows = np.arange(len(posture))
    present = posture != Posture.ABSENT
    if not present.any():
        present[pad] = True

    moves = np.diff(root, axis=0, append=root[-1:])
    known = present & np.roll(present, -1) & (np.linalg.norm(moves, axis=1) < TELEPORT * STEP)
    nearest = _nearest(present)
    # Where nothing is known, someone who was under way keeps going.
    source = _nearest(known) if known.any() else rows
    moves = moves[source] * known.any()
    slow = np.linalg.norm(moves, axis=1) < _UNDER_WAY * STEP
    moves[~known & slow] = 0
    root = root[nearest] + moves * np.clip(rows - nearest, -pad, pad)[:, None]
    riding = posture[source] == Posture.RIDING
    # The made-up way before and after a take may lead through furniture.
    level = riding | (~known & ~slow & (np.abs(moves[:, 2]) < 0.02 * STEP))
    moves[riding | (np.abs(rows - nearest) > pad)] = 0
    own = np.cumsum(moves, axis=0) - moves

    stamps = tracks.start + (rows - pad) * STEP
    rate = 1 / (times[1] - times[0])

    # A story's cut puts someone elsewhere between two steps, which smoothing would make a slide.
    leaps = np.diff(np.column_stack([root, np.unwrap(heading[nearest])]), axis=0)
    is_cut = present[:-1] & present[1:] & ~known[:-1]
    cuts = np.cumsum(np.insert(leaps * is_cut[:, None], 0, 0, axis=0), axis=0)
    cut = cuts[np.maximum(np.searchsorted(stamps, times + 1e-4) - 1, 0)]
    yaw = np.interp(times, stamps, np.unwrap(heading[nearest]) - cuts[:, 3]) + np.pi / 2
    return Path(
        times,
        position=smooth(interpolated(times, stamps, own), 0.2 * rate),
        carried=smooth(interpolated(times, stamps, root - own - cuts[:, :3]), 0.2 * rate)
        + cut[:, :3],
        yaw=smooth(limit_rate(yaw, _FASTEST_TURN / rate), 0.25 * rate) + cut[:, 3],
        level=np.interp(times, stamps, level) > 0.5,
    )


def _nearest(mask: Array) -> Array:
    """For each row, the nearest that is True."""
    rows = np.flatnonzero(mask)
    return rows[np.searchsorted((rows[1:] + rows[:-1]) / 2, np.arange(len(mask)))]
