"""Steady the walls of a changing board against picture noise.

The board is cut into patches, each with outlines of its own, so that a change in one leaves the
others, and the ground under them, exactly as they were.
"""

from itertools import product

import numpy as np

from ..arrays import Array
from .blobs import BOTTOM, LEFT, RIGHT, TOP, find_blobs
from .filters import dilated
from .outlines import Masonry, Outlines, trace

PATCH = 64  # pixels along a side
_ROW = 1000  # between the numbers of two patches, one above the other
_LEAST_CHANGE = 0.01  # of the board's longer side. Less is a speck that comes and goes.
_JITTER = 2  # pixels by which a line's edge may waver and not count as changed

# By the number of each patch, in shares of the board's sides.
Patches = dict[int, Outlines]


class SteadyWalls:
    def __init__(self, ink: Array, masonry: Masonry, patience: int) -> None:
        """A change counts once it has lasted for `patience` steps."""
        self._masonry, self._patience = masonry, min(max(patience, 1), 250)
        self._held, self._seen = ink.copy(), ink
        self._walls, self._differing = np.zeros_like(ink), np.zeros_like(ink)
        self._age = np.zeros(ink.shape, np.uint8)  # steps for which each pixel has differed
        self._steps_left = 0  # in which the last ink seen can still ripen
        self._aged = False  # since the last `changes`
        self.patches: Patches = {}
        self._retrace(np.zeros(2, np.int64), np.array(ink.shape[::-1]))

    def see(self, ink: Array) -> None:
        held = self._held
        self._seen, self._steps_left = ink, self._patience
        self._differing = (ink > dilated(held, _JITTER)) | (held > dilated(ink, _JITTER))

    def step(self) -> None:
        """Let a step pass with the last ink seen."""
        if self._steps_left:
            self._steps_left, self._aged = self._steps_left - 1, True
            self._age += self._age < self._patience
            self._age *= self._differing

    def changes(self) -> Patches:
        """Take on what has lasted long enough. Returns the patches that it changes."""
        if not self._aged:
            return {}
        self._aged = False
        ripe = self._age >= self._patience
        blobs = find_blobs(ripe, 2)
        least = max(_LEAST_CHANGE * max(ripe.shape), 6)
        large = blobs.extents >= least
        if not large.any():
            return {}
        blobs.paint(ripe, ~large, 0)
        taken = dilated(ripe, _JITTER + 1)
        self._held ^= (self._held ^ self._seen) & taken
        self._differing &= ~taken
        self._age *= self._differing
        # A moving hand leaves crumbs, each too small a change ever to be taken away.
        held = find_blobs(self._held, 2)
        crumbs = held.extents < least
        held.paint(self._held, crumbs, 0)
        boxes = np.concatenate([blobs.boxes[large], held.boxes[crumbs]])
        reach = self._masonry.reach + _JITTER + 1
        low, high = boxes[:, [LEFT, TOP]].min(axis=0), boxes[:, [RIGHT, BOTTOM]].max(axis=0)
        return self._retrace(low - reach, high + reach)

    def _retrace(self, low: Array, high: Array) -> Patches:
        """The patches between two (x, y) corners."""
        size, changed = np.array(self._held.shape[::-1]), {}
        low, high = np.maximum(low, 0) // PATCH, -(-np.minimum(high, size) // PATCH)
        left, top = np.maximum(low * PATCH - self._masonry.reach, 0).tolist()
        right, bottom = (high * PATCH + self._masonry.reach).tolist()
        walls = self._masonry.walls(self._held[top:bottom, left:right])
        for row, column in product(range(low[1], high[1]), range(low[0], high[0])):
            x, y = column * PATCH, row * PATCH
            old, new = (
                self._walls[y:, x:][:PATCH, :PATCH],
                walls[y - top :, x - left :][:PATCH, :PATCH],
            )
            if not np.array_equal(old, new):
                old[:] = new
                outlines = trace(new, self._masonry.tolerance)
                changed[row * _ROW + column] = [np.add(each, (x, y)) / size for each in outlines]
        self.patches |= changed
        return changed


def places_changed(before: Patches, changed: Patches) -> Array:
    """(n, 2) points along the sides of walls that have come or gone."""

    def sides(outlines: Outlines) -> set[tuple[float, ...]]:
        pairs = (np.hstack([each, np.roll(each, 1, axis=0)]).tolist() for each in outlines)
        return {tuple(side) for each in pairs for side in each}

    differing = [sides(now) ^ sides(before.get(patch, [])) for patch, now in changed.items()]
    ends = np.array([side for each in differing for side in sorted(each)]).reshape(-1, 1, 2, 2)
    along = np.linspace(0.1, 0.9, 5)[:, None]
    return (ends[:, :, 0] * along + ends[:, :, 1] * (1 - along)).reshape(-1, 2)
