"""Finding a head against a still background, by what differs from a picture of that alone."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...motion.signals import spans

_WIDTH = 160  # cells across, at most, in which pictures are compared
_CHANGE = 22  # of 255, in any colour
_NARROWEST = 5  # cells across a head
_EYES_DOWN = 0.72  # from the top of the hair to the eyes, in widths of the head there
_SIDE = 1.42  # of the square, in the same
_SIDE_BY_SKIN = 2.1  # in widths of the skin that shows
_RED, _LEAST_RED = np.array([0.5, -0.4187, -0.0813]), 5.0  # the chroma Cr


class Square(NamedTuple):
    """Pixels. Its middle is between the eyes, and it reaches from the crown to the chin."""

    x: float
    y: float
    side: float
    roll: float = 0.0  # radians, clockwise in the picture


def _cells(picture: Array, size: int) -> Array:
    rows, columns = picture.shape[0] // size, picture.shape[1] // size
    blocks = picture[: rows * size, : columns * size].reshape(rows, size, columns, size, 3)
    return blocks.sum(axis=1, dtype=np.float32).sum(axis=2) / size**2


class Background:
    def __init__(self, picture: Array) -> None:
        """(rows, columns, 3) bytes, with nobody in it."""
        self._size = -(-picture.shape[1] // _WIDTH)
        self._empty = _cells(picture, self._size)

    def head_in(self, picture: Array) -> Square | None:
        """The top of the largest thing that has come into view, if it is shaped as a head is."""
        cells = _cells(picture, self._size)
        # A camera changes its exposure when someone sits down before it.
        gain = np.median((self._empty + 1) / (cells + 1), axis=(0, 1))
        outline = _outline(np.abs(cells * gain - self._empty).max(axis=2) > _CHANGE)
        if not outline:
            return None
        rows, starts, ends = np.array(outline).T
        widths = ends - starts
        level = np.flatnonzero((rows - rows[0] >= _EYES_DOWN * widths) & (widths >= _NARROWEST))
        if not len(level) or level[0] < 3:
            return None
        near = slice(level[0] - 2, level[0] + 2)
        x, width = (starts + ends)[near].mean() / 2, widths[near].mean()
        y = rows[0] + _EYES_DOWN * width
        square = _by_skin(cells * gain, outline[: round(_SIDE * width)]) or (x, y, _SIDE * width)
        return Square(*(self._size * float(each) for each in square))


def _by_skin(cells: Array, head: list[tuple[int, int, int]]) -> tuple[float, float, float] | None:
    """Hair widens an outline and hides which way it faces. Skin of any tone is redder than most."""
    rows, starts, ends = np.array(head).T[:, :, None]
    columns, colours = np.arange(cells.shape[1]), cells[rows[:, 0]]
    redness = np.where((columns >= starts) & (columns < ends), colours @ _RED, 0)
    skin = redness > max(_LEAST_RED, 0.55 * np.sort(redness, axis=None)[-len(head)])
    widths = skin.sum(axis=1)
    if widths.max() < max(_NARROWEST, 0.2 * len(head)):
        return None
    hairline = int(np.argmax(widths > 0.3 * widths.max()))
    face = slice(hairline, hairline + widths.max())
    side = np.clip(_SIDE_BY_SKIN * widths[face].max(), 0.7 * len(head), 1.1 * len(head))
    eyes = np.clip(hairline + 0.24 * side, 0.36 * side, 0.5 * side)
    return np.nonzero(skin[face])[1].mean() + 0.5, rows[0, 0] + eyes, side


def _outline(changed: Array) -> list[tuple[int, int, int]]:
    """The row, first and last column of the largest shape's rows, from its top down."""
    shapes: list[list[tuple[int, int, int]]] = []
    for row in np.flatnonzero(changed.any(axis=1)).tolist():
        runs = [run for run in spans(changed[row]).tolist() if run[1] - run[0] > 1]
        for shape in (each for each in shapes if each[-1][0] == row - 1):
            # Skin may be the colour of the wall, so all that lies below a shape is one row of it.
            if below := [run for run in runs if run[0] < shape[-1][2] and run[1] > shape[-1][1]]:
                shape.append((row, below[0][0], below[-1][1]))
                runs = [run for run in runs if run not in below]
        shapes += [[(row, *run)] for run in runs]
    return max(shapes, key=lambda shape: sum(end - start for _, start, end in shape), default=[])
