"""Reading one picture after another of a board that stays where it is."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..problems import AuthoringError
from .blobs import find_blobs
from .filters import BLOCK, block_means, dilated, eroded, per_pixel, shrunk
from .ink import contrast_of, find_ink, grey_of, is_chalk, threshold_alone
from .pens import PENS, Meaning, Pen, meanings_of, without_fringes
from .perspective import UNIT_SQUARE, homography, mapped, rectify, require_convex, true_aspect
from .thresholds import Method, regions_over

_GRAIN = 2 * BLOCK  # pixels, of which a board's sides are multiples
_COARSEST = 320  # pixels along the longer side
_BOLD = 70  # grey levels of contrast, from which the offset grows with the ink's
_LEAST_INK, _MOST_INK = 0.0002, 0.7  # of the board


@dataclass(frozen=True, eq=False)
class Recipe:
    corners: Array  # (4, 2) in shares of the picture's sides
    aspect: float | None = None  # the board's width over its height; None works it out
    resolution: int = 1280  # pixels along the board's longer side, at most
    chalk: bool | None = None  # light lines on a dark board; None works it out
    method: Method = Method.REGIONAL
    offset: float = 10.0  # grey levels
    tidy: bool = True  # false leaves the method's own result
    speck: float = 0.012  # of the board's longer side
    thinnest: int = 1  # pixels. A thinner line is no wall.
    pens: tuple[Pen, ...] = PENS


class Sketch(NamedTuple):
    grey: Array  # (rows, columns) uint8: the rectified board, with dark ink
    walls: Array  # a mask of the same shape
    marks: Array  # uint8 for each block: the `Meaning` of its coloured ink, or 0


class Reader:
    """All pictures must have the size of the first."""

    def __init__(self, recipe: Recipe, first: Array, shape: tuple[int, int] | None = None) -> None:
        """`shape` sets the board's rows and columns, which otherwise follow from the picture."""
        require_convex(recipe.corners)
        self.recipe, self.picture_shape = recipe, first.shape
        size = np.array(first.shape[1::-1], np.float64)
        corners = recipe.corners * size
        self.aspect = recipe.aspect or true_aspect(corners, size)
        drawn = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1).max()
        longer = min(max(drawn, _COARSEST), recipe.resolution)
        sides = np.array([1, self.aspect]) * longer / max(self.aspect, 1)
        rows, columns = shape or (max(round(side / _GRAIN), 4) * _GRAIN for side in sides.tolist())
        self.shape = (rows, columns)
        self._to_picture = homography(UNIT_SQUARE * (columns, rows), corners)
        # Interpolation alone would step over a thin line in a much finer picture.
        self._shrink = max(min(int(drawn / longer + 0.25), int(size.min()) // 2), 1)
        self._to_shrunk = np.diag([1, 1, self._shrink]) @ self._to_picture
        down, across = np.mgrid[BLOCK / 2 : rows : _GRAIN, BLOCK / 2 : columns : _GRAIN]
        self._samples = self._pixels_at(np.stack([across, down], axis=-1))
        self._speck = recipe.speck * max(self.shape)
        self.chalk = recipe.chalk
        if self.chalk is None:
            self.chalk = is_chalk(self._rectified(grey_of(first, False)))
        # So that the board itself has no colour. A dark one says little about the light.
        usual = np.median(first.reshape(-1, 3)[self._samples], axis=(0, 1)) + 30
        self._balance = usual.mean() / usual
        self._offset = recipe.offset
        if recipe.tidy:
            # Beside bold lines, faint ones are smudges, pencil guides or the edge of a paper.
            grey = self.rectify(first)
            self._offset *= max(contrast_of(grey, self.segment(first, grey)) / _BOLD, 1.0)

    def _pixels_at(self, points: Array) -> Array:
        """The flat index of the picture's pixel at each point of the board."""
        rows, columns, _ = self.picture_shape
        at = mapped(points, self._to_picture).astype(np.int64)
        return at[..., 1].clip(0, rows - 1) * columns + at[..., 0].clip(0, columns - 1)

    def _rectified(self, grey: Array) -> Array:
        return rectify(shrunk(grey, self._shrink), self._to_shrunk, self.shape)

    def rectify(self, picture: Array) -> Array:
        return self._rectified(grey_of(picture, bool(self.chalk)))

    def segment(self, picture: Array, grey: Array) -> Array:
        """The mask of all ink, whatever its colour."""
        method, offset = self.recipe.method, self._offset
        if not self.recipe.tidy:
            return threshold_alone(grey, method, offset)
        chroma = np.empty(self._samples.shape, np.uint8)
        _chroma(picture.reshape(-1, 3), self._samples.ravel(), self._balance, chroma.ravel())
        return find_ink(grey, chroma, bool(self.chalk), method, offset, self._speck)

    def read(self, picture: Array, grey: Array | None = None) -> Sketch:
        """`grey` stands in for the rectified picture."""
        grey = self.rectify(picture) if grey is None else grey
        walls = self.segment(picture, grey)
        inked = block_means(walls.view(np.uint8) * np.uint8(16)) > 0
        marks = np.zeros(inked.shape, np.uint8)
        if self.recipe.pens and inked.any():
            darkest = np.zeros(inked.shape, np.uint8)
            marks[inked], darkest[inked] = self._meanings(picture, grey, *inked.nonzero())
            marks = without_fringes(marks, inked, darkest, self._speck / BLOCK)
        if radius := self.recipe.thinnest // 2:
            walls = dilated(eroded(walls, radius), radius)
        if radius or marks.any():
            walls &= per_pixel(marks == Meaning.WALL)
            # What is left of lettering, or the pale rim of a coloured mark.
            rest = find_blobs(walls, 2)
            rest.paint(walls, rest.extents < 1.5 * self._speck, 0)
        return Sketch(grey, walls, marks)

    def _meanings(
        self, picture: Array, grey: Array, rows: Array, columns: Array
    ) -> tuple[Array, Array]:
        """Of these blocks, each by its darkest pixel; and that pixel's level."""
        blocks = grey.reshape(len(grey) // BLOCK, BLOCK, -1, BLOCK)[rows, :, columns]
        down, across = np.divmod(blocks.reshape(len(rows), -1).argmin(axis=1), BLOCK)
        points = np.column_stack([BLOCK * columns + across, BLOCK * rows + down]) + 0.5
        pixels, flip = picture.reshape(-1, 3), np.uint8(255 if self.chalk else 0)
        samples, regions = (
            pixels.take(self._samples, axis=0) ^ flip,
            regions_over(self._samples.shape),
        )
        bare = [dilated(samples[..., channel], 6) for channel in range(3)]
        bare = [regions.spread(regions.means(each))[rows // 2, columns // 2] for each in bare]
        board = np.abs(flip - np.column_stack(bare))
        ink = pixels.take(self._pixels_at(points), axis=0)
        levels = grey[BLOCK * rows + down, BLOCK * columns + across]
        return meanings_of(ink, board, bool(self.chalk), self.recipe.pens), levels


@lean_kernel
def _chroma(pixels: Array, samples: Array, balance: Array, chroma: Array) -> None:
    for index in range(len(samples)):
        at = samples[index]
        red, green = pixels[at, 0] * balance[0], pixels[at, 1] * balance[1]
        blue = pixels[at, 2] * balance[2]
        chroma[index] = min(max(red, green, blue) - min(red, green, blue), 255.0)


def require_walls(sketch: Sketch, name: str) -> None:
    share = np.count_nonzero(sketch.walls) / sketch.walls.size
    blank = share < _LEAST_INK
    if share > _MOST_INK:
        raise AuthoringError(
            f"Most of the board in '{name}' reads as ink. Uncover it, or check its corners and "
            "whether it is a whiteboard or a blackboard."
        )
    if blank and sketch.marks.any():
        meaning = Meaning(np.bincount(sketch.marks.ravel())[1:].argmax() + 1)
        raise AuthoringError(
            f"'{name}' has no walls: its ink has the colour that means {meaning.name.title()}. "
            "Draw walls in black, or turn Pens off."
        )
    if blank:
        raise AuthoringError(
            f"The board in '{name}' is blank. Draw on it, check its corners and its light, "
            "or lower Offset."
        )
