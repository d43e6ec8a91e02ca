"""Telling ink from board in a rectified picture.

A threshold alone also takes the dark side of a shadow's edge and the surroundings of a glare, and
leaves anything broad hollow. So ink must also be a stroke, darker than the board on both its sides;
and what is far darker than any shadow, or coloured, is ink however broad.
"""

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from .blobs import BLOB, END, ROW, START, find_blobs
from .filters import BLOCK, block_means, closed, dilated, eroded
from .thresholds import Method, regions_over, thresholds

_STROKE = 0.025  # the broadest stroke, as a share of the board's longer side
# For ink, then for chalk: the share of the bare board's level under which nothing is a shadow or a
# glare, and the grey levels by which a level of chroma makes a thing count as darker.
_SOLID = ((0.5, 0.6), (0.25, 2.0))
_SOLID_EDGE = 0.78  # of the level round a solid thing, such as a hand
# In offsets: how far over the threshold a fading line is followed, and how faint it may get.
_FADING, _FAINT = 2.0, 0.5
# Of the board beside it: a line this dark is followed even where thick walls pull the mean down.
_PLAIN = 0.8
_NOISE_MARGIN = 3.0  # standard deviations
_SHARP = 0.3  # of the board's level: the least step across the edge of such a thing
_WHITE = 255
_RIM = 2  # pixels along the edge, in which the board's frame may show


def grey_of(picture: Array, chalk: bool) -> Array:
    """(rows, columns) uint8 in which ink of any colour is dark: each pixel's darkest channel."""
    grey = np.empty(picture.shape[:2], np.uint8)
    _darkest(picture.reshape(-1), 255 if chalk else 0, grey.reshape(-1))
    return grey


@lean_kernel
def _darkest(channels: Array, flip: int, grey: Array) -> None:
    byte = np.uint8
    for pixel in range(len(grey)):
        red, green = byte(channels[3 * pixel] ^ flip), byte(channels[3 * pixel + 1] ^ flip)
        grey[pixel] = min(red, green, byte(channels[3 * pixel + 2] ^ flip))


def is_chalk(brightness: Array) -> bool:
    """Whether the board is dark, and its fine detail lighter than what lies round it."""
    usual = np.median(brightness[::3, ::3])
    if not 50 < usual < 150:
        return bool(usual <= 50)
    side = min(max(max(brightness.shape) // 64, 16), *brightness.shape)
    rows, columns = (length // side for length in brightness.shape)
    squares = brightness[: rows * side, : columns * side].reshape(rows, side, columns, side)
    detail = squares - np.median(squares, axis=(1, 3), keepdims=True)
    # With next to no detail, it goes by how dark the board is.
    return bool((detail * detail * detail).mean() > usual - 80)


@lean_kernel
def _median_step(grey: Array, counts: Array) -> int:
    """Between pixels two apart, along a few rows. For plain grain it is its standard deviation."""
    left = 0
    for row in range(len(grey) // 16, len(grey), len(grey) // 8 + 1):
        for column in range(0, grey.shape[1] - 2, 2):
            counts[abs(np.int64(grey[row, column]) - np.int64(grey[row, column + 2]))] += 2
            left += 1
    for step in range(len(counts)):
        left -= counts[step]
        if left <= 0:
            return step
    return 0


def contrast_of(grey: Array, ink: Array) -> float:
    """The grey levels by which most lines are darker than the board, at their middles."""
    edges = ink > eroded(ink, 1)
    contrasts = (dilated(grey, 4) - eroded(grey, 3))[edges]
    return float(np.quantile(contrasts, 0.25)) if len(contrasts) else 0.0


def threshold_alone(grey: Array, method: Method, offset: float) -> Array:
    """The mask of all that a method takes for ink. `offset` is in grey levels."""
    levels = thresholds(grey, block_means(grey), method, offset)
    return grey < levels.repeat(BLOCK, axis=0).repeat(BLOCK, axis=1)


def find_ink(
    grey: Array, chroma: Array, chalk: bool, method: Method, offset: float, speck: float
) -> Array:
    """The mask of ink, without blobs under `speck` pixels across.

    `chroma` is uint8, and says how coloured every other block is.
    """
    noise = _NOISE_MARGIN * _median_step(grey, np.zeros(256, np.int64))
    offset, means = float(max(offset, noise)), block_means(grey)
    # The board on both sides of a stroke. Eroding first takes sparkles of glare away, and the
    # blocks on a shadow's edge, which are lighter than the shadow in them.
    darkest = eroded(means, 1)
    sides = closed(darkest, max(round(_STROKE * max(means.shape) / 2), 1) + 1)
    solid = _solid_levels(np.ascontiguousarray(means[::2, ::2]), chroma, chalk)
    chosen = thresholds(grey, means, method, offset)
    levels, mask = np.empty(means.shape, np.uint32), np.empty(grey.shape, bool)
    # A line is followed where it fades, if it is well under the threshold somewhere.
    least = max(_FAINT * offset, noise)
    _set_levels(chosen, sides, dilated(means, 1), solid, offset, least, levels)
    if noise and sides.max() == _WHITE:
        # Where glare burns the board white, it burns the grain away too. What is left is a line,
        # however faint; half the depth of what is near keeps a bold one's JPEG ringing out.
        burnt = sides == _WHITE
        faintest = (darkest[burnt].astype(np.uint32) + _WHITE - 1) // 2
        levels[burnt] = np.maximum(levels[burnt], faintest * 0x01010101)
    _compare(grey, levels.view(np.uint8), mask)
    blobs = find_blobs(mask, 2)
    sure = np.zeros(len(blobs.boxes), bool)
    _find_sure(grey, chosen, sides, solid, offset, blobs.runs, sure)
    blobs.paint(mask, ~sure | (blobs.extents < speck), 0)
    return mask


def _soft_edged(deep: Array, sharp: Array) -> Array:
    """The broad parts of a mask that fade out, as glare on a blackboard does, unlike a hand."""
    broad = dilated(eroded(deep, 1), 1)
    blobs, rim = find_blobs(broad), broad > eroded(broad, 1)
    soft = [
        sharp[rim & blobs.mask_of(blob, deep.shape)].mean() < 0.5
        for blob in range(len(blobs.boxes))
    ]
    glare = np.zeros_like(deep)
    blobs.paint(glare, np.array(soft), 1)
    return dilated(glare, 2)


def _solid_levels(coarse: Array, chroma: Array, chalk: bool) -> Array:
    """float32: the levels under which a pixel is ink even where it is no stroke."""
    share, tint = _SOLID[chalk]
    regions, around = regions_over(coarse.shape), dilated(coarse, 1)
    board = regions.spread(closed(regions.means(around).astype(np.uint8), 2))
    levels = np.float32(share) * board
    deep = coarse - np.float32(tint) * chroma < levels
    if chalk and np.count_nonzero(eroded(deep, 1)):
        glare = _soft_edged(deep, around - eroded(coarse, 1) > np.float32(_SHARP) * board)
        deep[glare], levels[glare] = False, 0
    cores = eroded(deep, 1)
    if not np.count_nonzero(cores):
        return levels
    # Its narrower parts, such as fingers, are solid too.
    solid = deep & dilated(cores, max(coarse.shape) // 12)
    beside = np.where(solid, board, np.minimum(dilated(around, 1), board) * dilated(solid, 1))
    return np.maximum(levels, np.float32(_SOLID_EDGE) * beside)


@lean_kernel
def _set_levels(
    chosen: Array,
    sides: Array,
    near: Array,
    solid: Array,
    offset: float,
    least: float,
    levels: Array,
) -> None:
    """Each block's level, in all four bytes of a word. `solid` is half as fine.

    Glare washes a line out. So there a thin one need only be `least` darker than what is `near`.
    """
    single = np.float32
    for row in range(len(levels)):
        for pair in range(solid.shape[1]):
            for half in range(2):
                column = 2 * pair + half
                threshold, board = chosen[row, column], single(sides[row, column])
                glare = max(board - threshold - single(offset), single(0))
                margin = max(single(offset) - glare, single(least))
                stroke = max(board - single(offset), min(board, single(near[row, column])) - margin)
                faded = max(threshold + single(_FADING * offset), single(_PLAIN) * board)
                stroke = min(faded, stroke)
                level = np.int32(max(stroke, solid[row // 2, pair]))
                levels[row, column] = level * 0x01010101


@lean_kernel
def _compare(grey: Array, levels: Array, mask: Array) -> None:
    for row in range(len(grey)):
        for column in range(grey.shape[1]):
            mask[row, column] = grey[row, column] < levels[row // BLOCK, column]
        for column in range(grey.shape[1] if min(row, len(grey) - 1 - row) < _RIM else _RIM):
            mask[row, column] = mask[row, grey.shape[1] - 1 - column] = False


@lean_kernel
def _find_sure(
    grey: Array, chosen: Array, sides: Array, solid: Array, offset: float, runs: Array, sure: Array
) -> None:
    """Flag each blob in which a run is ink by a whole offset more, at its middle or a quarter."""
    for run in range(len(runs)):
        if sure[runs[run, BLOB]]:
            continue
        y, start, end = runs[run, ROW], runs[run, START], runs[run, END]
        for quarter in range(1, 4):
            x = start + (end - start) * quarter // 4
            row, column = y // BLOCK, x // BLOCK
            stroke = min(chosen[row, column], sides[row, column] - offset)
            if grey[y, x] + offset <= max(stroke, solid[row // 2, column // 2]):
                sure[runs[run, BLOB]] = True
