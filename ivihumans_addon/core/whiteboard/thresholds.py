"""The five ways to choose the grey level under which a pixel is ink (Househam and le Roux, 5.1)."""

from enum import IntEnum
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from .filters import BLOCK

_REGIONS = 12  # along the board's longer side
_EDGE_SHARE = 0.1  # of a region's pixels, which count as its edges
_LEVELS = np.arange(256)


class Method(IntEnum):
    REGIONAL = 0
    GLOBAL = 1
    MOVING_AVERAGE = 2
    TWO_PEAKS = 3
    ITERATIVE = 4


def thresholds(grey: Array, means: Array, method: Method, offset: float) -> Array:
    """float32, with a threshold for each of the blocks whose `means` are given."""
    if method == Method.GLOBAL:
        return np.full(means.shape, means.mean() - offset, np.float32)
    if method == Method.MOVING_AVERAGE:
        return _moving_average(means) - np.float32(offset)
    regions = regions_over(means.shape)
    if method == Method.REGIONAL:
        return regions.spread(regions.means(means) - np.float32(offset))
    choose = two_peaks if method == Method.TWO_PEAKS else iterative_selection
    levels = [[choose(_edge_histogram(part)) for part in band] for band in regions.parts(grey)]
    return regions.spread(np.array(levels, np.float32))


class Regions:
    """A grid of nearly square regions over the blocks."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._counts = tuple(max(round(_REGIONS * side / max(shape)), 1) for side in shape)
        places = (np.arange(shape[1]) + 0.5) * self._counts[1] / shape[1]
        numbers = np.arange(self._counts[1])
        inside = places.astype(np.int64)[:, None] == numbers
        self._averaging = (inside / inside.sum(axis=0)).astype(np.float32)
        away = np.clip(places - 0.5, 0, numbers[-1]) - numbers[:, None]
        self._tents = np.maximum(1 - np.abs(away), 0).astype(np.float32)

    # Down the rows these are kernels: for so large a product, numpy would wait for a second core.
    def means(self, blocks: Array) -> Array:
        bands = np.zeros((self._counts[0], self._shape[1]), np.float32)
        _average_rows(blocks, bands)
        return bands @ self._averaging

    def spread(self, values: Array) -> Array:
        """A value for each block, interpolated between the regions' middles."""
        blocks = np.empty(self._shape, np.float32)
        _interpolate_rows(values @ self._tents, blocks)
        return blocks

    def parts(self, grey: Array) -> list[list[Array]]:
        bands = np.array_split(grey, self._counts[0])
        return [np.array_split(band, self._counts[1], axis=1) for band in bands]


regions_over = lru_cache(maxsize=8)(Regions)


@lean_kernel
def _average_rows(blocks: Array, bands: Array) -> None:
    for band in range(len(bands)):
        first, end = band * len(blocks) // len(bands), (band + 1) * len(blocks) // len(bands)
        weight = np.float32(1 / (end - first))
        for row in range(first, end):
            for column in range(blocks.shape[1]):
                bands[band, column] += np.float32(blocks[row, column]) * weight


@lean_kernel
def _interpolate_rows(bands: Array, blocks: Array) -> None:
    for row in range(len(blocks)):
        place = max((row + 0.5) * len(bands) / len(blocks) - 0.5, 0.0)
        above, below = bands[int(place)], bands[min(int(place) + 1, len(bands) - 1)]
        share = np.float32(place - int(place))
        for column in range(blocks.shape[1]):
            blocks[row, column] = above[column] + (below[column] - above[column]) * share


def _moving_average(means: Array) -> Array:
    """Of the last n blocks, scanning to and fro: along the rows, and then along the columns."""
    count = max(max(means.shape) // _REGIONS, 2)

    def scanned(values: Array) -> Array:
        path = values.astype(np.float64)
        path[1::2] = path[1::2, ::-1]
        sums = np.cumsum(np.concatenate([np.full(count, path[0].mean()), path.ravel()]))
        average = ((sums[count:] - sums[:-count]) / count).reshape(values.shape)
        average[1::2] = average[1::2, ::-1]
        return average

    return ((scanned(means) + scanned(means.T).T) / 2).astype(np.float32)


def _edge_histogram(region: Array) -> Array:
    """Of the pixels with the strongest Laplacian, among which ink is as common as board."""
    if min(region.shape) < BLOCK:
        return np.bincount(region.ravel(), minlength=256)
    wide = region.astype(np.int16)
    around = wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]
    strength = np.abs(4 * wide[1:-1, 1:-1] - around)
    edges = strength >= max(np.quantile(strength, 1 - _EDGE_SHARE), min(strength.max(), 1))
    return np.bincount(region[1:-1, 1:-1][edges], minlength=256)


def two_peaks(histogram: Array) -> float:
    """Midway between the highest bar j and the bar k with the greatest (k - j)² h[k]."""
    first = histogram.argmax()
    scores = (_LEVELS - first) ** 2 * histogram
    return float(first + (scores.argmax() if scores.any() else first)) / 2


def iterative_selection(histogram: Array) -> float:
    """The level that lies midway between the mean of what is under it and the mean of the rest."""
    level = float(np.average(_LEVELS, weights=histogram))
    for _ in _LEVELS:
        sides = [histogram * (level > _LEVELS), histogram * (level <= _LEVELS)]
        if not all(side.any() for side in sides):
            break
        last, level = level, sum(float(np.average(_LEVELS, weights=s)) for s in sides) / 2
        if last == level:
            break
    return level
