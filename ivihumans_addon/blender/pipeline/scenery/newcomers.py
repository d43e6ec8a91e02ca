"""Follow instances that appear during a run, such as particles as they are born.

A run has a fixed number of pieces, so an instancer is given some spare ones.
"""

from collections import deque
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.world.scenery import Shape, transformed

SPARES = 33  # the last of which holds, as one mesh, all that the others have no room for
SPECK = 0.08  # metres: an instance that is nowhere longer is left out
_MERGE_EVERY = 12  # steps
_MOST_VERTICES = 200_000  # of that mesh, past which each instance is its box
_SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
_BOX = np.array(_SIDES, np.int32)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

Placed = tuple[Shape, Array]


class Newcomers:
    """Of one instancer."""

    def __init__(self, pieces: list[int]) -> None:
        *own, self._rest = pieces
        self._free, self._given, self._steps = deque(own), dict[Any, int](), 0
        self._merged: Placed | None = None
        self._parts: list[Placed] = []

    def place(self, instances: dict[Any, Placed]) -> dict[int, Placed]:
        """By piece. One that falls free stays empty for a step, lest it seem to have moved."""
        others = []
        for key, placed in instances.items():
            if key not in self._given and self._free:
                self._given[key] = self._free.popleft()
            if key not in self._given:
                others.append(placed)
        self._free += [self._given.pop(key) for key in list(self._given) if key not in instances]
        if self._steps % _MERGE_EVERY == 0 and not _same(others, self._parts):
            self._parts, self._merged = others, _merged(others) if others else None
        self._steps += 1
        shown = {index: instances[key] for key, index in self._given.items()}
        return shown | ({self._rest: self._merged} if self._merged else {})


def _same(one: list[Placed], other: list[Placed]) -> bool:
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(a is b and (m == n).all() for (a, m), (b, n) in pairs)


def _merged(parts: list[Placed]) -> Placed:
    boxed = sum(len(shape.vertices) for shape, _ in parts) > _MOST_VERTICES
    vertices, triangles, count = [], [], 0
    for shape, matrix in parts:
        vertices.append(transformed(shape.box if boxed else shape.vertices, matrix))
        triangles.append((_BOX if boxed else shape.triangles) + count)
        count += len(vertices[-1])
    return Shape(np.concatenate(vertices, dtype=np.float32), np.concatenate(triangles)), np.eye(4)
