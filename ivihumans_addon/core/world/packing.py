"""A track as a few small arrays, and back, with no loss.

A recorded value is a whole number of grains, and the change in its change from step to step is
often none, and nearly always fits a byte. Deflating those bytes would halve them again, but would
take a fifth as long as simulating did.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel

# `changed` has a bit for each value, and `changes` a byte for each bit that is set. `jumps` has
# the changes that fit no byte. Values that are no whole number of grains are listed by place.
PARTS = ("shape", "changed", "changes", "jumps", "odd_gaps", "odd_values")
_BLOCK = 2**18  # values worked on at a time, so that they stay in the cache
_JUMP = -128
_NOTHING = -(2**31)  # grains that stand for NaN


def _blocks(rows: int, width: int) -> Iterator[slice]:
    size = max(_BLOCK // max(width, 1), 1)
    return (slice(start, start + size) for start in range(0, rows, size))


@lean_kernel
def _encode(
    rows: Array, scale: float, state: Array, changed: Array, changes: Array, rare: Array
) -> tuple[int, int, int]:
    """`state` has each column's grains and their rate. `rare` takes jumps, and odd places."""
    width, count, jumps, odd = rows.shape[1], 0, 0, 0
    for row in range(len(rows)):
        for column in range(width):
            scaled = rows[row, column] * scale
            grains = int(scaled) if abs(scaled) < 2**30 else _NOTHING
            if (grains != scaled or grains == _NOTHING) and not np.isnan(scaled):
                rare[1, odd] = row * width + column
                odd += 1
            rate = grains - state[0, column]
            change = rate - state[1, column]
            state[0, column], state[1, column] = grains, rate
            if abs(change) > 127:
                rare[0, jumps], change = change, _JUMP
                jumps += 1
            changed[row, column], changes[np.uint64(count)] = change != 0, change
            count += change != 0
    return count, jumps, odd


def pack(track: Array, grain: float) -> dict[str, Array]:
    """`track` has a row for each step, and `grain` is a power of two."""
    rows = np.require(track, np.float32, ("C", "W")).reshape(len(track), -1)
    state, size = np.zeros((2, rows.shape[1]), np.int64), max(_BLOCK, rows.shape[1])
    changes, rare = np.empty(size, np.int8), np.empty((2, size), np.int64)
    pieces = []
    for block in _blocks(*rows.shape):
        changed = np.empty(rows[block].shape, bool)
        count, jumps, odd = _encode(rows[block], 1 / grain, state, changed, changes, rare)
        kept = (changes[:count].copy(), rare[0, :jumps].astype(np.int32))
        pieces.append((np.packbits(changed, 1), *kept, rare[1, :odd] + block.start * rows.shape[1]))
    *arrays, places = map(np.concatenate, zip(*pieces, strict=True))
    odd_parts = (np.diff(places, prepend=0), rows.take(places))
    return dict(zip(PARTS, (np.array(track.shape), *arrays, *odd_parts), strict=True))


def unpack(parts: Mapping[str, Array], grain: float) -> Array:
    """With no kernel, so that opening a file compiles nothing."""
    shape, changes, jumps = parts["shape"], parts["changes"], parts["jumps"]
    width = math.prod(shape[1:].tolist())
    if parts["changed"].shape != (shape[0], (width + 7) // 8):
        raise ValueError("there is not a bit for each value")
    rows = np.empty((shape[0], width), np.float32)
    rate, grains = np.zeros((2, rows.shape[1]), np.int32)
    for block in _blocks(*rows.shape):
        changed = np.flatnonzero(
            np.unpackbits(parts["changed"][block], 1, rows.shape[1]).view(bool)
        )
        values, changes = changes[: len(changed)].astype(np.int32), changes[len(changed) :]
        large = np.flatnonzero(values == _JUMP)
        values[large], jumps = jumps[: len(large)], jumps[len(large) :]
        sums = np.zeros(rows[block].shape, np.int32)
        sums.ravel()[changed] = values
        for row in sums:
            rate += row
            grains += rate
            row[:] = grains
        rows[block] = np.where(sums == _NOTHING, np.nan, sums * grain)
    rows.put(np.cumsum(parts["odd_gaps"]), parts["odd_values"])
    return rows.reshape(shape)
