"""Dividing each person's way into steps, so that a looped gait keeps its feet planted.

In a loop, the foot that is down is `stride * (k - phase)` ahead of the root, where k is the nearest
half. It stays put if the phase follows the distance, and the stride changes only at k. So every
spell of walking gets a whole number of steps, from one mid-stance to the next, each with a stride.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from .loops import FASTEST_WALK, PACES

_STILL, _STILL_TURN = 0.04, 0.35  # m/s, and radians a second
_LEAST_PACE = 0.6  # m/s: slower people take shorter steps, at this pace's rate
_CREEP = 0.01  # metres that a step counts for at least, so that a turn on the spot has steps
_RUNS_FROM = 2.15  # m/s


class Walkers(NamedTuple):
    """A row for each person."""

    column: Array  # of the take
    size: Array  # the legs against the usual length
    strides: Array  # (n, gaits + 1) metres
    chance: Array  # (n, 2) from 0 to 1, so that people are not in step
    seat: Array | None = None  # metres: the height that their loops sit at, if anyone sits

    def rows(self, rows: slice) -> "Walkers":
        seat = None if self.seat is None else self.seat[rows]
        return Walkers(*(each[rows] for each in self[:4]), seat=seat)


def _between(values: Array, places: Array) -> Array:
    """Each row of (n, k) values at its (n, s) places."""
    lower = np.minimum(places.astype(int), values.shape[1] - 2)
    below, above = (np.take_along_axis(values, lower + more, axis=1) for more in (0, 1))
    return below + (above - below) * (places - lower)


def paced(
    walkers: Walkers, interval: float, ahead: Array, speed: Array, turning: Array
) -> tuple[Array, Array]:
    """(n, s) the phase and the gait at each sample.

    From (n, s - 1) for the intervals between: metres forwards, m/s, and radians a second.
    """
    strides, beat = np.maximum.accumulate(walkers.strides, axis=1), np.sqrt(walkers.size)[:, None]
    gaits, pace = np.arange(strides.shape[1]), speed / beat
    moving = (pace > _STILL) | (turning > _STILL_TURN)
    # The first step of a walk is as quick as those that follow.
    padded = np.pad(pace, ((0, 0), (1, 1)), "edge")
    brisk = np.maximum(np.maximum(padded[:, 2:], padded[:, :-2]), _LEAST_PACE)
    brisk = np.minimum(brisk, PACES[gaits[-1]])
    usual = _between(strides, np.interp(brisk, PACES[: len(gaits)], gaits))
    steps = 2 * interval * np.maximum(brisk, pace) * beat / usual * moving

    # A walk that is under way when the take opens or closes has part of a step made up there.
    # One more interval, of standing, parts each person from the next.
    made_up = (1 + walkers.chance) * moving[:, [0, -1]]
    lengths = made_up * ahead[:, [0, -1]] / np.maximum(steps[:, [0, -1]], 1e-9)
    steps, ahead = (
        np.column_stack([ends[:, 0], inner * moving, ends[:, 1], 0 * beat]).ravel()
        for inner, ends in ((steps, made_up), (ahead, lengths))
    )
    spell = np.cumsum((steps > 0) & (np.roll(steps, 1) == 0))
    totals = np.maximum(np.bincount(spell, steps), 1e-9)
    steps = steps * (np.maximum(np.round(totals), 1) / totals)[spell]

    count, way, progress = (
        np.append(0, np.cumsum(each)) for each in (steps, ahead, np.abs(ahead) + _CREEP * steps)
    )
    whole = np.arange(max(round(count[-1]), 1) + 1)
    lengths = np.diff(np.interp(whole, count, way))
    halves = np.append(0, np.cumsum(np.where(lengths < -_CREEP, -0.5, 0.5)))
    knots = np.interp(whole, count, progress)
    progress = progress[:-1].reshape(len(beat), -1)
    phase = np.interp(progress, knots, halves)
    phase = phase - phase[:, :1] + np.round(1000 * walkers.chance[:, :1]) % 2 / 2

    step = (np.searchsorted(knots, progress[:, 1:-1]) - 1).clip(0, len(lengths) - 1)
    beyond = 2 * np.abs(lengths[step])[..., None] - strides[:, None, :-1]
    gait = (beyond / np.maximum(np.diff(strides), 1e-6)[:, None]).clip(0, 1).sum(axis=2)
    # The longest walk and the shortest run have much the same stride, so speed tells them apart.
    pace, turning = (_at_samples(each) for each in (pace, turning))
    runs = np.interp(pace, (_RUNS_FROM - 0.15, _RUNS_FROM + 0.15), (0, 1))
    gait = gait.clip(
        FASTEST_WALK * (runs > 0) + runs, FASTEST_WALK + runs + len(gaits) * (runs == 1)
    )
    gait = np.maximum(gait, np.minimum(0.4 * turning, 0.5))
    return phase[:, 1:-1], np.minimum(gait, gaits[-1]) * (_at_samples(1.0 * moving) == 1)


def _at_samples(intervals: Array) -> Array:
    padded = np.pad(intervals, ((0, 0), (1, 1)), "edge")
    return (padded[:, 1:] + padded[:, :-1]) / 2
