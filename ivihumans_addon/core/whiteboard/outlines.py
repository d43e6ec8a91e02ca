"""From a mask of ink to the outlines of walls."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from .filters import closed, dilated

# (n, 2) closed polygons. Seen as a picture is, a solid's goes clockwise and a hole's the other way.
Outlines = list[Array]


class Masonry(NamedTuple):
    """How ink is made into walls, in pixels."""

    spread: int  # added on both sides of a line
    gap: int  # the widest that is closed
    tolerance: float  # by which an outline may stray from the ink

    @classmethod
    def of(cls, ink: Array, thickness: float, gap: float) -> "Masonry":
        """For walls of at least this thickness, judged by the usual width of a line."""
        edges = np.count_nonzero(ink[1:] ^ ink[:-1]) + np.count_nonzero(ink[:, 1:] ^ ink[:, :-1])
        width = 2 * np.count_nonzero(ink) / max(edges, 1)
        most = max(ink.shape) // 16
        spread = min(max(round((thickness - width) / 2), int(width < 4)), most)
        tolerance = float(np.clip((width + 2 * spread) / 4, 1.3, max(max(ink.shape) / 400, 1.3)))
        return cls(spread, min(round(gap), most), tolerance)

    @property
    def reach(self) -> int:
        """How far from a pixel of ink the walls can depend on it."""
        return 2 * self.gap + self.spread + 8

    def walls(self, ink: Array) -> Array:
        """The mask of walls: the ink, thickened and with its small gaps closed."""
        first = min(self.spread, 1)
        bridged = _bridged(dilated(ink, first), max(self.gap - 2 * first, 0))
        left = max(self.gap - 2 * self.spread, 2)
        return closed(dilated(bridged, self.spread - first), (left + 1) // 2)


def _bridged(mask: Array, gap: int) -> Array:
    """With the gaps in slanting lines closed, as a square cannot do. Corners are left sharp."""
    margin = gap + 4
    padded = np.pad(mask, margin)
    flat, stride = padded.ravel(), padded.shape[1]

    def swept(values: Array, step: int, count: int, pick: np.ufunc) -> Array:
        """Over each pixel and the `count` that follow it; shorter by as many steps."""
        span = 1
        while span <= count:
            more = min(span, count + 1 - span)
            values, span = pick(values[: -more * step], values[more * step :]), span + more
        return values

    result = flat.copy()
    for dx, dy in ((1, 1), (2, 1), (1, 2)):
        count, steps = int(gap / np.hypot(dx, dy)), (dy * stride + dx, dx * stride - dy)
        for along, across in (steps, steps[::-1]) if count else ():
            gaps = swept(swept(flat, along, count, np.logical_or), along, count, np.logical_and)
            beside = swept(flat, across, 2 * count + 2, np.logical_or)
            result |= np.pad(gaps, count * along) > np.pad(beside, (count + 1) * across)
    return result.reshape(padded.shape)[margin:-margin, margin:-margin]


def trace(mask: Array, tolerance: float) -> Outlines:
    """Simplified, but exact where they meet the mask's edge, so that neighbouring masks join."""
    padded = np.zeros((len(mask) + 2, mask.shape[1] + 2), np.uint8)
    padded[1:-1, 1:-1] = mask
    room = np.count_nonzero(padded[1:] != padded[:-1])
    corners, ends = np.empty((2 * room, 2), np.int64), np.empty(room, np.int64)
    ends = ends[: _follow_edges(padded, corners, ends)].tolist()
    outlines = []
    for start, end in zip([0, *ends], ends, strict=False):
        outline = corners[start:end]
        kept = (outline % mask.shape[::-1] == 0).any(axis=1)
        _simplify(outline, tolerance, kept)
        if np.count_nonzero(kept) > 2:
            outlines.append(outline[kept].astype(np.float64))
    return outlines


@lean_kernel
def _follow_edges(mask: Array, corners: Array, ends: Array) -> int:
    """Walk between the pixels with ink on the right. A pixel whose top is passed becomes 2."""
    count = outlines = 0
    for row in range(1, len(mask) - 1):
        for column in range(1, mask.shape[1] - 1):
            if mask[row, column] != 1 or mask[row - 1, column]:
                continue
            x, y, dx, dy = column, row, 1, 0
            while True:
                if dx == 1:
                    mask[y, x] = 2
                x, y = x + dx, y + dy
                left = mask[y + (dy - dx - 1) // 2, x + (dx + dy - 1) // 2]
                if left or not mask[y + (dy + dx - 1) // 2, x + (dx - dy - 1) // 2]:
                    dx, dy = (dy, -dx) if left else (-dy, dx)
                    corners[count, 0], corners[count, 1] = x - 1, y - 1
                    count += 1
                if x == column and y == row and dx == 1:
                    break
            ends[outlines] = count
            outlines += 1
    return outlines


@lean_kernel
def _simplify(outline: Array, tolerance: float, kept: Array) -> None:
    """Douglas and Peucker's method, from the corners kept already and the top left one."""
    count, first = len(outline), 0
    for index in range(count):
        if outline[index, 0] + outline[index, 1] < outline[first, 0] + outline[first, 1]:
            first = index
    kept[first] = True
    start = first
    while start < first + count:
        end = start + 1
        while not kept[end % count]:
            end += 1
        x, y = outline[start % count, 0], outline[start % count, 1]
        dx, dy = outline[end % count, 0] - x, outline[end % count, 1] - y
        farthest, most = -1, tolerance * tolerance
        for index in range(start + 1, end):
            px, py = outline[index % count, 0] - x, outline[index % count, 1] - y
            share = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-9), 0.0), 1.0)
            away = (px - share * dx) ** 2 + (py - share * dy) ** 2
            if away > most:
                farthest, most = index, away
        if farthest < 0:
            start = end
        else:
            kept[farthest % count] = True


def encloses(sides: Array, points: Array) -> Array:
    """Whether each of (n, 2) points is in a solid, given the (s, 2, 2) ends of all sides."""
    windings = np.zeros(len(points), np.int64)
    _wind(sides, points, windings)
    return windings > 0


@lean_kernel
def _wind(sides: Array, points: Array, windings: Array) -> None:
    for side in range(len(sides)):
        x0, y0, x1, y1 = sides[side, 0, 0], sides[side, 0, 1], sides[side, 1, 0], sides[side, 1, 1]
        for point in range(len(points)):
            x, y = points[point, 0], points[point, 1]
            if (y0 <= y) != (y1 <= y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0):
                windings[point] += 1 if y1 > y0 else -1
