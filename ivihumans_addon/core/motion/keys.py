"""Reducing sampled channels to few Bézier keys."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel


@dataclass(frozen=True, eq=False)
class Keys:
    """One curve. Between two keys it is the cubic that has their values and slopes."""

    frames: Array  # (k,) float32
    values: Array  # (k,) float32
    slopes: Array | None = None  # (k,) float32, a frame; none for a curve that steps

    @classmethod
    def constant(cls, frame: float, value: float) -> "Keys":
        return cls(np.array([frame], np.float32), np.array([value], np.float32))

    @classmethod
    def steps(cls, frames: Array, values: Array) -> "Keys":
        changes = np.append(True, values[1:] != values[:-1])
        return cls(frames[changes].astype(np.float32), values[changes].astype(np.float32))


def reduce_channels(
    frames: Array, channels: Array, tolerance: Array | float, per_frame: int
) -> list[Keys]:
    """Keys for (c, n) channels that stay within `tolerance`, one number or (n,), at each sample.

    There are `per_frame` samples to a frame. A key falls between frames only where two
    neighbouring frames cannot hold the curve.
    """
    channels = np.ascontiguousarray(channels, np.float64)
    tolerance = np.full(len(frames), tolerance, np.float64)
    low, high = channels.min(axis=1), channels.max(axis=1)
    slopes, kept = np.empty(len(frames)), np.empty(len(frames), np.int64)
    frames = frames.astype(np.float32)
    curves = []
    for channel, least, most in zip(channels, low, high, strict=True):
        if most - least <= tolerance.min():
            curves.append(Keys.constant(frames[0], (least + most) / 2))
            continue
        rows = kept[: _choose_keys(channel, tolerance, per_frame, slopes, kept)]
        values, rates = channel[rows], slopes[rows] * per_frame
        curves.append(Keys(frames[rows], values.astype(np.float32), rates.astype(np.float32)))
    return curves


@lean_kernel
def _choose_keys(
    values: Array, tolerance: Array, per_frame: int, slopes: Array, kept: Array
) -> int:
    """Fill `slopes`, and `kept` with rows, each as far from the last as the tolerance allows."""
    last = len(values) - 1
    for row in range(last + 1):
        before, after = max(row - 1, 0), min(row + 1, last)
        slopes[row] = (values[after] - values[before]) / (after - before)
        if 2 <= row <= last - 2:
            slopes[row] += (slopes[row] - (values[row + 2] - values[row - 2]) / 4) / 3
    if last >= 2:
        slopes[0], slopes[last] = 2 * slopes[0] - slopes[1], 2 * slopes[last] - slopes[last - 1]
    kept[0] = start = 0
    count = 1
    while start < last:
        best, end, misses = start + 1, start + 1, 0
        # A longer piece may fit where a shorter did not, so look on past a few misses.
        while end < last and misses < 4:
            end += 1 + (end - start) // 12
            if end - start > per_frame:
                end += -end % per_frame
            end = min(end, last)
            span = end - start
            rise = values[end] - values[start]
            first, second = slopes[start] * span, slopes[end] * span
            square, cube = 3 * rise - 2 * first - second, first + second - 2 * rise
            fits = True
            for row in range(start + 1, end):
                share = (row - start) / span
                curve = values[start] + share * (first + share * (square + share * cube))
                if abs(curve - values[row]) > tolerance[row]:
                    fits = False
                    break
            if not fits:
                misses += 1
            elif end % per_frame == 0 or best % per_frame != 0 or end == last:
                best, misses = end, 0
        kept[count] = start = best
        count += 1
    return count
