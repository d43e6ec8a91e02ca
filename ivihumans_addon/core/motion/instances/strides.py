"""Choose the loop that keeps an instance's feet planted while it steps on the gait phase.

In a loop, the foot that is down is `stride * (k - phase)` ahead of the root, where k is the nearest
half. It stays put if the phase follows the distance, and the stride changes only at k. So the
beats are the recorded ones, each step has one stride, and between beats the phase goes by distance.
"""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ..loops import FASTEST_WALK, PACES
from ..stride import cadence, gear_of

_CREEP = 0.01  # metres that a step counts for at least, so that a turn on the spot has steps
_SHORTEST = 0.28  # metres
_RUNS_FROM = 2.15  # m/s


class Walkers(NamedTuple):
    """A row for each person."""

    column: Array  # of the take
    size: Array  # the legs against the usual length
    strides: Array  # (n, gaits + 1) metres
    height: Array  # metres, in the simulation
    seat: Array | None = None  # (n, k) metres: what heights their loops sit at, if anyone sits
    ids: Array | None = None
    life: Array | None = None  # as `idle_channels` takes it, if the loops have idle poses

    def rows(self, rows: slice) -> "Walkers":
        own: list[Any] = [None if each is None else each[rows] for each in self]
        return Walkers(*own)


def paced(
    walkers: Walkers, recorded: Array, ahead: Array, speed: Array, turning: Array
) -> tuple[Array, Array]:
    """(n, s) the phase and the gait at each sample, from the (n, s) recorded phase.

    The others are (n, s - 1), for the intervals: metres forwards, m/s, and radians a second.
    """
    strides, beat = np.maximum.accumulate(walkers.strides, axis=1), np.sqrt(walkers.size)[:, None]
    gaits, pace = np.arange(strides.shape[1]), speed / beat
    # A character's legs or clips may ask for another cadence, as they do of a rig.
    usual = min(gaits[-1], FASTEST_WALK - 1)
    amble = PACES[usual] * beat
    gear = gear_of(2 * amble / strides[:, usual, None], cadence(amble, walkers.height[:, None]))
    steps = 2 * np.diff(recorded) * gear
    moving = steps > 0

    # A walk that is under way when the take opens or closes has part of a step made up there.
    # One more interval, of standing, parts each person from the next.
    made_up = (1 + 2 * recorded[:, [0, -1]] * (1, -1) % 1) * moving[:, [0, -1]]
    lengths = made_up * ahead[:, [0, -1]] / np.maximum(steps[:, [0, -1]], 1e-9)
    steps, ahead = (
        np.column_stack([ends[:, 0], inner * moving, ends[:, 1], 0 * beat]).ravel()
        for inner, ends in ((steps, made_up), (ahead, lengths))
    )
    # Whatever the gear, a spell of walking ends with the feet together.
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
    # The loops cannot lift a foot for a very short step. The last of a walk is left to the step
    # before it, and the first borrows from the one after.
    middles = np.searchsorted(count, whole[1:] - 0.5).clip(1, len(spell)) - 1
    joined = spell[middles[1:]] == spell[middles[:-1]]
    firsts, lasts = np.append(True, ~joined), np.append(~joined, True)
    short = np.flatnonzero(lasts & ~firsts & (lengths > _CREEP) & (lengths < _SHORTEST / 2))
    knots[short] = knots[short + 1] - _CREEP / 2
    lengths[short - 1], lengths[short] = lengths[short - 1] + lengths[short], 0
    short = np.flatnonzero(firsts & ~lasts & (lengths > _CREEP) & (lengths < _SHORTEST))
    lent = np.clip((lengths[short + 1] - lengths[short]) / 2, 0, _SHORTEST - lengths[short])
    knots[short + 1] += lent
    lengths[short], lengths[short + 1] = lengths[short] + lent, lengths[short + 1] - lent
    progress = progress[:-1].reshape(len(beat), -1)
    phase = np.interp(progress, knots, halves)
    phase = phase - phase[:, :1] + np.round(2 * recorded[:, :1] - made_up[:, :1]) % 2 / 2

    # The stride changes between the two samples that are nearest the beat, while one foot is up.
    place = np.interp(progress, knots, whole)
    step = ((place[:, :-2] + place[:, 2:]) / 2).astype(np.int64)
    step[:, [0, -1]] = place[:, [1, -2]]
    step = step.clip(0, len(lengths) - 1)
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
