"""The changing walls as a take records them: each patch's outlines, whenever they changed."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from math import inf

import numpy as np

from ..arrays import Array
from .outlines import Outlines
from .steadying import Patches

RECORD = "sketch/walls"
# A row for each corner, in shares of the board. A wiped patch has one row, of outline -1.
FIELDS = [("patch", "i4"), ("outline", "i4"), ("x", "f4"), ("y", "f4")]


def rows_of(patches: Patches) -> Iterator[tuple[int, int, float, float]]:
    """The record's rows for one change, without their time."""
    for patch, outlines in patches.items():
        if not outlines:
            yield patch, -1, 0.0, 0.0
        for number, outline in enumerate(outlines):
            yield from ((patch, number, x, y) for x, y in outline.tolist())


class History:
    """The first change holds all the walls. Until then, those that were built stand."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.changes: list[Patches] = []

    def add(self, time: float, patches: Patches) -> None:
        self.times.append(time)
        self.changes.append(patches)

    def at(self, time: float) -> Patches:
        changes = self.changes[: bisect_right(self.times, time + 1e-6)]
        return {patch: outlines for each in changes for patch, outlines in each.items()}

    def spans(self) -> Iterator[tuple[float, float, Outlines]]:
        """Each state of each patch, with when it came and went. What is there at 0 always was."""
        ends: dict[int, float] = {}
        for time, patches in zip(self.times[::-1], self.changes[::-1], strict=True):
            start = time if time > 0 else -inf
            for patch, outlines in patches.items():
                if outlines and ends.get(patch, inf) > start:
                    yield start, ends.get(patch, inf), outlines
                ends[patch] = start

    @classmethod
    def of(cls, record: Array) -> "History":
        history, heads = cls(), record[["time", "patch", "outline"]]
        starts = np.flatnonzero(np.append(True, heads[1:] != heads[:-1]))
        corners = np.split(np.column_stack([record["x"], record["y"]]).astype(float), starts[1:])
        rows = zip(heads[starts].tolist(), corners, strict=True)
        for time, group in groupby(rows, lambda row: row[0][0]):
            patches: Patches = {}
            for (_, patch, number), outline in group:
                patches[patch] = [*patches.get(patch, [])[:number], outline] if number >= 0 else []
            history.add(time, patches)
        return history
