"""Find coloured marks, and room for people."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .blobs import AREA, BOTTOM, LEFT, RIGHT, TOP, find_blobs
from .filters import closed, dilated
from .outlines import Outlines, trace
from .pens import Meaning
from .perspective import signed_area


class Mark(NamedTuple):
    """In shares of the board's sides. A ring counts as the patch that it covers."""

    meaning: Meaning
    outlines: Outlines
    middle: Array  # (2,) on or in it
    area: float


def marks_of(meanings: Array, most: int) -> list[Mark]:
    """From a `Sketch.marks`."""
    size, marks = np.array(meanings.shape[::-1]), []
    for meaning in list(Meaning)[1:]:
        blobs = find_blobs(closed(meanings == meaning, 1), 2)
        for blob in range(min(len(blobs.boxes), most - len(marks))):
            mask = blobs.mask_of(blob, meanings.shape)
            outlines = trace(mask, 0.8) or trace(mask, 0.0)
            outlines = [each / size for each in outlines if signed_area(each) > 0]
            middle = (np.argwhere(mask).mean(axis=0)[::-1] + 0.5) / size
            marks.append(Mark(meaning, outlines, middle, float(sum(map(signed_area, outlines)))))
    return marks


def free_spots(walls: Array, clearance: int, spacing: int, near: Array | None) -> Array:
    """(n, 2) shares: points `spacing` pixels apart with room to stand, all in one part of the maze.

    That is the part nearest a point, and they are in order of their distance from it. With no
    point it is the largest, and better one that does not run round the outside.
    """
    size, taken = np.array(walls.shape[::-1]), dilated(walls, clearance)
    for edge in (np.s_[:clearance], np.s_[-clearance:]):
        taken[edge] = taken[:, edge] = True
    parts = find_blobs(~taken)
    if not len(parts.boxes):
        return np.empty((0, 2))
    grid = np.s_[spacing // 2 :: spacing, spacing // 2 :: spacing]
    if near is None:
        boxes = parts.boxes
        spans = boxes[:, [RIGHT, BOTTOM]] - boxes[:, [LEFT, TOP]]
        outside = (spans >= size - 2 * clearance).all(axis=1)
        part = int((boxes[:, AREA] * np.where(outside, 0.25, 1)).argmax())
    else:
        rows, starts, ends, owners = parts.runs.T
        x, y = near * size
        part = int(owners[np.hypot(np.clip(x, starts, ends) - x, rows - y).argmin()])
    spots = np.argwhere(parts.mask_of(part, walls.shape)[grid])[:, ::-1] * spacing + spacing // 2
    if near is not None:
        spots = spots[np.argsort(np.linalg.norm(spots - near * size, axis=1), kind="stable")]
    return (spots + 0.5) / size
