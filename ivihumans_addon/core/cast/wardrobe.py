"""The looks that instanced people share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..random_streams import shares_of
from .look import Look
from .palettes import Paint
from .variety import draw_look

_DRAWN = 4
_FITS = 0.045  # the share by which a look is scaled, where there is a choice
# Odd heights come in sizes, one of which ends where people begin to be drawn as adults.
_GROWN, _SIZE_STEP = 1.42, 0.18
_SHARE_OF_ODD_SIZES = 5  # a size that few looks fit, such as a child's, gets this part of as many


class Outfit(NamedTuple):
    """One of the shared looks."""

    number: int  # stands for an agent's id, in drawing the look and the way of moving
    height: float  # metres, at which it is modelled

    def look(self, chosen: Mapping[str, Any]) -> Look:
        return draw_look(self.number, self.height, chosen)


def turns_of(ids: Array) -> Array:
    """From 0 to 1, and far apart for neighbours in a crowd's order, who may walk together."""
    number, crowd = np.divmod(np.asarray(ids, np.int64), 2**31)
    return (shares_of(crowd) + number * (np.sqrt(5) - 1) / 2) % 1


def _wardrobe(chosen: Mapping[str, Any], variety: int) -> list[Outfit]:
    """Twins are noticed by their tops, so each look is the least like the rest of a few drawn."""
    outfits, tops = [], np.full((1, 3), np.inf)
    for first in range(1, variety * _DRAWN + 1, _DRAWN):
        looks = [draw_look(number, None, chosen) for number in range(first, first + _DRAWN)]
        colours = np.sqrt([look.colours[Paint.TOP] for look in looks])
        best = int(np.abs(colours[:, None] - tops).sum(axis=2).min(axis=1).argmax())
        outfits.append(Outfit(first + best, looks[best].height))
        tops = np.vstack([tops, colours[best]])
    return outfits


def outfits_of(ids: Array, heights: Array, chosen: Mapping[str, Any], variety: int) -> list[Outfit]:
    """Each person's depends on nobody else, so a crowd keeps its looks when another changes."""
    usual = _wardrobe(chosen, variety)
    misfits = np.abs(np.log(heights[:, None] / [outfit.height for outfit in usual]))
    odd = max(1, variety // _SHARE_OF_ODD_SIZES)
    # Those at either end of the usual heights stretch a little further, to have a choice too.
    reach = np.maximum(np.sort(misfits, axis=1)[:, odd - 1], _FITS)
    fitting = np.cumsum(misfits <= reach[:, None], axis=1)
    shares = turns_of(ids)
    picks = (fitting > (shares * fitting[:, -1])[:, None]).argmax(axis=1)
    sizes = np.floor(np.log(heights / _GROWN) / _SIZE_STEP).astype(int)
    middles = (_GROWN * np.exp((sizes + 0.5) * _SIZE_STEP)).round(3)
    numbers = 1000 * (sizes + 100) + (shares * odd).astype(int)
    grown = np.array([outfit.height >= _GROWN for outfit in usual])
    fitted = (reach <= 2 * _FITS) & (grown[picks] == (sizes >= 0))
    return [
        usual[pick] if fits else Outfit(int(number), float(middle))
        for pick, fits, number, middle in zip(picks, fitted, numbers, middles, strict=True)
    ]
