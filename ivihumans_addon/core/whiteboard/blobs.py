"""The connected blobs of a mask, held as runs of pixels along its rows."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel

ROW, START, END, BLOB = range(4)  # of a run, whose END is past its last pixel
LEFT, TOP, RIGHT, BOTTOM, AREA = range(5)  # of a blob


class Blobs(NamedTuple):
    runs: Array  # (r, 4) int32, in reading order
    boxes: Array  # (b, 5) int32

    @property
    def extents(self) -> Array:
        """(b,) the diagonal of each blob's box."""
        boxes = self.boxes
        return np.hypot(boxes[:, RIGHT] - boxes[:, LEFT], boxes[:, BOTTOM] - boxes[:, TOP])

    def paint(self, target: Array, chosen: Array, value: int) -> None:
        """Write a value over the blobs of a (b,) mask, in a contiguous array of bytes."""
        _paint(self.runs, chosen, target.view(np.uint8), value)

    def mask_of(self, blob: int, shape: tuple[int, ...]) -> Array:
        mask = np.zeros(shape, bool)
        self.paint(mask, np.arange(len(self.boxes)) == blob, 1)
        return mask


def find_blobs(mask: Array, reach: int = 1) -> Blobs:
    """Pixels up to `reach` apart are of one blob."""
    spare = -mask.shape[1] % 4
    pixels = np.ascontiguousarray(np.pad(mask, ((0, 0), (0, spare))) if spare else mask)
    firsts, runs = np.empty(len(mask) + 1, np.int64), np.empty((mask.size // 32, 4), np.int32)
    views = pixels.view(np.uint8), pixels.view(np.uint32)
    while (count := _find_runs(*views, runs, firsts)) > len(runs):
        runs = np.empty((count, 4), np.int32)
    runs, boxes = runs[:count], np.empty((count, 5), np.int32)
    return Blobs(runs, boxes[: _join_runs(runs, firsts, reach, boxes)])


@lean_kernel
def _find_runs(pixels: Array, words: Array, runs: Array, firsts: Array) -> int:
    """`firsts` gets each row's first run. Returns how many there are, even past the room."""
    count, width = 0, pixels.shape[1]
    for row in range(len(pixels)):
        firsts[row], start, same = count, 0, 0
        for word in range(words.shape[1] + 1):
            if word < words.shape[1] and words[row, word] == same:
                continue
            for column in range(4 * word, min(4 * word + 4, width + 1)):
                inked = column < width and pixels[row, np.uint64(column)] != 0
                if inked and same == 0:
                    start, same = column, 0x01010101
                elif same != 0 and not inked:
                    if count < len(runs):
                        runs[count, ROW], runs[count, BLOB] = row, count
                        runs[count, START], runs[count, END] = start, column
                    count, same = count + 1, 0
    firsts[len(pixels)] = count
    return count


@lean_kernel
def _join_runs(runs: Array, firsts: Array, reach: int, boxes: Array) -> int:
    """By union and find, where each run points to an earlier one. Returns the count of blobs."""
    for row in range(len(firsts) - 1):
        for earlier in range(max(row - reach, 0), row + 1):
            first = firsts[earlier]
            for run in range(firsts[row], firsts[row + 1]):
                last = min(firsts[earlier + 1], run)
                while first < last and runs[first, END] + reach <= runs[run, START]:
                    first += 1
                for other in range(first, last):
                    if runs[other, START] >= runs[run, END] + reach:
                        break
                    one, two = runs[run, BLOB], runs[other, BLOB]
                    while runs[one, BLOB] != one:
                        one = runs[one, BLOB]
                    while runs[two, BLOB] != two:
                        two = runs[two, BLOB]
                    root = min(one, two)
                    runs[one, BLOB] = runs[two, BLOB] = runs[run, BLOB] = runs[other, BLOB] = root
    count = 0
    for run in range(len(runs)):
        row, start, end = runs[run, ROW], runs[run, START], runs[run, END]
        if runs[run, BLOB] == run:
            blob, count = count, count + 1
            boxes[blob, LEFT], boxes[blob, TOP], boxes[blob, RIGHT] = start, row, end
            boxes[blob, AREA] = 0
        else:
            blob = runs[runs[run, BLOB], BLOB]
        runs[run, BLOB], boxes[blob, BOTTOM] = blob, row + 1
        boxes[blob, LEFT] = min(boxes[blob, LEFT], start)
        boxes[blob, RIGHT] = max(boxes[blob, RIGHT], end)
        boxes[blob, AREA] += end - start
    return count


@lean_kernel
def _paint(runs: Array, chosen: Array, target: Array, value: int) -> None:
    for run in range(len(runs)):
        if chosen[runs[run, BLOB]]:
            for column in range(runs[run, START], runs[run, END]):
                target[runs[run, ROW], column] = value
