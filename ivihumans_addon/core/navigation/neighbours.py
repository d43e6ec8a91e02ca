"""The nearest few people to each agent."""

import numpy as np

from ..arrays import Array
from ..kernels import kernel, lean_kernel
from .walkers import STANDING

RANGE = 4.0  # metres
_MOST = 8
_STOREY = 1.3  # people further apart in height do not meet


@lean_kernel
def _bucket(column: int, row: int, count: int) -> int:
    return (column + row * 7919) & (count - 1)


@kernel
def find_neighbours(walkers: Array, position: Array) -> Array:
    """(a, 8) indices, nearest first, then -1."""
    count = 32768
    while count < 2 * len(walkers):
        count *= 2
    first, following = np.empty(count, np.int32), np.empty(len(walkers), np.int32)
    first[:] = -1
    for i in range(len(walkers)):
        if walkers[i]["mode"] >= STANDING:
            column, row = np.floor(position[i, 0] / RANGE), np.floor(position[i, 1] / RANGE)
            bucket = _bucket(int(column), int(row), count)
            following[i], first[bucket] = first[bucket], i
    found, squares = np.empty((len(walkers), _MOST), np.int32), np.empty(_MOST)
    for i in range(len(walkers)):
        for slot in range(_MOST):
            found[i, slot], squares[slot] = -1, RANGE * RANGE
        x, y, z = position[i, 0], position[i, 1], position[i, 2]
        column, row = int(np.floor(x / RANGE)), int(np.floor(y / RANGE))
        for k in range(9 if walkers[i]["mode"] >= STANDING else 0):
            j = first[_bucket(column + k % 3 - 1, row + k // 3 - 1, count)]
            while j >= 0:
                squared = (position[j, 0] - x) ** 2 + (position[j, 1] - y) ** 2
                if squared < squares[_MOST - 1] and j != i and abs(position[j, 2] - z) < _STOREY:
                    slot = _MOST - 1
                    while slot and squares[slot - 1] > squared:
                        found[i, slot], squares[slot] = found[i, slot - 1], squares[slot - 1]
                        slot -= 1
                    found[i, slot], squares[slot] = j, squared
                j = following[j]
    return found
