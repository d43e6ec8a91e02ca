"""Tracks: the recording of the agents' bodies, with a row for each step."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from .clock import STEP

# What recorded values are whole multiples of, so that they pack well: metres, radians and strides.
GRAINS = {"root": 2**-13, "heading": 2**-11, "head": 2**-10, "phase": 2**-11, "gaze": 2**-11}


@dataclass(frozen=True, eq=False)
class Tracks:
    """float32 unless stated; fields mean what they do in `Bodies`.

    An absent agent's rows hold its last values, so only `posture` tells that it is absent.
    Where nobody ever looks at anything, `target` and `gaze` are read-only, and take no memory.
    """

    start: float  # seconds of the first row: up to two before the first frame, with a pre-roll
    origin: Array  # (3,) float64 metres, taken off `root` and `gaze` to keep them precise
    root: Array  # (s, a, 3)
    heading: Array  # (s, a)
    head: Array  # (s, a, 2)
    phase: Array  # (s, a)
    posture: Array  # (s, a) uint8
    target: Array  # (s, a) int32: the subject attended to, or -1
    gaze: Array  # (s, a, 3) the point looked at; NaN where there is none

    @property
    def times(self) -> Array:
        return self.start + STEP * np.arange(len(self.root))

    def rows(self, times: Array) -> Array:
        """The row in force at each time."""
        rows = np.floor((np.asarray(times) - self.start) / STEP + 1e-6).astype(np.int64)
        return np.clip(rows, 0, len(self.root) - 1)

    def sample(self, track: Array, times: Array) -> Array:
        """A continuous track at these (n,) times, interpolated linearly, as float64."""
        before = self.rows(times)
        after = np.minimum(before + 1, len(track) - 1)
        share = np.clip((np.asarray(times) - self.start) / STEP - before, 0, 1)
        share = share.reshape(-1, *[1] * (track.ndim - 1))
        return track[before] + (track[after] - track[before]) * share
