"""The meaning of each colour of ink."""

from colorsys import rgb_to_hsv
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .blobs import find_blobs

_COLOURED = 0.28  # chroma over depth, from which ink is not black
_HUE_TOLERANCE = 40.0  # degrees
_SKIN = (12.0, 48.0)  # its hues. An orange pen is told from it by its chroma.
_VIVID = 0.6
_WASHED_OUT = 225  # the level of a pixel's darkest channel, from which its hue is only grain


class Meaning(IntEnum):
    WALL = 0
    FOOD = 1
    DANGER = 2
    START = 3
    EXIT = 4


class Pen(NamedTuple):
    meaning: Meaning
    colour: tuple[float, float, float]  # sRGB from 0 to 1. Only its hue counts.


PENS = (
    Pen(Meaning.FOOD, (0.1, 0.6, 0.25)),
    Pen(Meaning.DANGER, (0.85, 0.1, 0.15)),
    Pen(Meaning.START, (0.1, 0.3, 0.85)),
    Pen(Meaning.EXIT, (0.6, 0.15, 0.7)),
)


def meanings_of(ink: Array, board: Array, chalk: bool, pens: tuple[Pen, ...]) -> Array:
    """(n,) uint8 for (n, 3) colours of ink, and of the bare board round each.

    A pen filters the board's light and chalk adds to it. Either way, chroma over depth does not
    depend on how much of a pixel a thin line covers.
    """
    ink, board = ink.astype(np.float32), board.astype(np.float32)
    red, green, blue = (ink - board if chalk else ink / np.maximum(board, 1)).T
    most, least = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    chroma, depth = most - least, np.maximum(most if chalk else 1 - least, 1e-3)
    hue = np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue))
    skin = (_SKIN[0] < hue) & (hue < _SKIN[1]) & (chroma < _VIVID * (depth if chalk else 1))
    hues = np.array([360 * rgb_to_hsv(*pen.colour)[0] for pen in pens])
    away = np.abs((hue - hues[:, None] + 180) % 360 - 180)
    coloured = (chroma > _COLOURED * depth) & (away.min(axis=0) < _HUE_TOLERANCE) & ~skin
    nearest = np.array([pen.meaning for pen in pens], np.uint8)[away.argmin(axis=0)]
    return nearest * coloured


def without_fringes(meanings: Array, inked: Array, darkest: Array, least: float) -> Array:
    """Blocks' meanings, where a colour counts only in a blob `least` blocks across.

    It must also outweigh the plain ink that touches it, or it is only a cast on a black line;
    and not be all washed out by glare, which `darkest` tells: the least level in each block.
    """
    result, plain = np.zeros_like(meanings), inked & (meanings == Meaning.WALL)
    for meaning in np.flatnonzero(np.bincount(meanings[inked], minlength=1)[1:]) + 1:
        blobs = find_blobs(meanings == meaning)
        kept = blobs.extents >= least
        for blob in np.flatnonzero(kept).tolist():
            left, top, right, bottom, area = blobs.boxes[blob].tolist()
            around = np.s_[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
            own = darkest[around][meanings[around] == meaning]
            kept[blob] = area > plain[around].sum() and own.min() < _WASHED_OUT
        blobs.paint(result, kept, int(meaning))
    return result
