"""A track as a few small arrays, and back, with no loss.

A recorded value is a whole number of grains, and the change in its change from step to step nearly
always fits a byte. The rest, and values that an edit left between grains, are listed apart.
"""

import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from ..arrays import Array

_BLOCK = 2**17  # values worked on at a time, so that they stay in the cache
_JUMP = -128  # in place of a change that is listed in `jumps`
_NOTHING = np.float32(-(2**31))  # grains that stand for NaN


def _blocks(rows: int, width: int) -> Iterator[slice]:
    size = max(_BLOCK // max(width, 1), 1)
    return (slice(start, start + size) for start in range(0, rows, size))


def _values(grains: Array, grain: float) -> Array:
    values = grains.astype(np.float32)
    values[values == _NOTHING] = np.nan
    return values * np.float32(grain)


def pack(track: Array, grain: float) -> dict[str, Array]:
    """`track` is float32, with a row for each step; `grain` is a power of two."""
    rows = track.reshape(len(track), -1)
    deflater = zlib.compressobj(1, strategy=zlib.Z_RLE)
    before = np.zeros((2, rows.shape[1]), np.int32)
    changes, jumps, odd = [], [], []
    for block in _blocks(*rows.shape):
        scaled = rows[block] * np.float32(1 / grain)
        whole = np.rint(scaled)
        if not (plain := np.abs(whole) < 2**30).all():
            whole[~plain] = _NOTHING
        strays = np.flatnonzero(((whole != scaled) | ~plain) & ~np.isnan(scaled))
        odd.append(strays + block.start * rows.shape[1])
        grains = np.concatenate([before, whole.astype(np.int32)])
        change, before = np.diff(grains, 2, axis=0).ravel(), grains[-2:]
        small = change.astype(np.int8)
        large = np.flatnonzero((small != change) | (small == _JUMP))
        small[large] = _JUMP
        jumps.append(change[large])
        changes.append(deflater.compress(small.data))
    places = np.concatenate(odd)
    return {
        "shape": np.array(track.shape),
        "changes": np.frombuffer(b"".join([*changes, deflater.flush()]), np.uint8),
        "jumps": np.concatenate(jumps),
        "odd_gaps": np.diff(places, prepend=0),
        "odd_values": rows[np.divmod(places, rows.shape[1])],
    }


def unpack(parts: Mapping[str, Array], grain: float) -> Array:
    shape, jumps, used = parts["shape"], parts["jumps"], 0
    changes = np.frombuffer(zlib.decompress(parts["changes"].data), np.int8).reshape(shape[0], -1)
    rows = np.empty(changes.shape, np.float32)
    rate, grains = np.zeros((2, changes.shape[1]), np.int32)
    for block in _blocks(*rows.shape):
        sums = changes[block].astype(np.int32)
        large = np.flatnonzero(sums == _JUMP)
        sums.flat[large], used = jumps[used : used + len(large)], used + len(large)
        for row in sums:
            rate += row
            grains += rate
            row[:] = grains
        rows[block] = _values(sums, grain)
    rows.put(np.cumsum(parts["odd_gaps"]), parts["odd_values"])
    return rows.reshape(shape)


PARTS = ("shape", "changes", "jumps", "odd_gaps", "odd_values")
