"""Filters over grey pictures and masks."""

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel

BLOCK = 4  # pixels along the side of a block. What varies slowly is worked out once for each.


def dilated(values: Array, radius: int) -> Array:
    """Of bytes or a mask: the greatest within a square round each."""
    return _swept(values, radius, 0)


def eroded(values: Array, radius: int) -> Array:
    return _swept(values, radius, 255)


def _swept(values: Array, radius: int, flip: int) -> Array:
    result = np.empty(values.shape, values.dtype)
    work = np.zeros((2, (len(values) + 2 * radius + 1) * (values.shape[1] + 2 * radius)), np.uint8)
    _sweep(np.ascontiguousarray(values).view(np.uint8), radius, flip, work, result.view(np.uint8))
    return result


@lean_kernel
def _sweep(values: Array, radius: int, flip: int, work: Array, result: Array) -> None:
    """By windows that double, over the padded picture as one long row. `flip` 255 inverts it."""
    rows, columns = values.shape
    stride, span = columns + 2 * radius, 1
    for row in range(rows):
        line = work[0, (row + radius) * stride + radius :]
        for column in range(columns):
            line[column] = values[row, column] ^ flip
    while span <= 2 * radius:
        step = min(span, 2 * radius + 1 - span)
        for turn in range(2):
            source, target = work[turn], work[1 - turn]
            beyond = source[step * stride if turn else step :]
            for index in range(len(beyond)):
                target[index] = max(source[index], beyond[index])
        span += step
    for row in range(rows):
        line = work[0, row * stride :]
        for column in range(columns):
            result[row, column] = line[column] ^ flip


def closed(values: Array, radius: int) -> Array:
    """Without what is dark and at most `2 * radius` wide. A step stays, even by the edge."""
    rows, columns = values.shape
    wider = np.empty((rows + 2 * radius, columns + 2 * radius), values.dtype)
    middle = wider[radius : radius + rows]
    middle[:, radius : radius + columns] = values
    middle[:, :radius], middle[:, radius + columns :] = values[:, :1], values[:, -1:]
    wider[:radius], wider[radius + rows :] = middle[0], middle[-1]
    shut = eroded(dilated(wider, radius), radius)
    return shut[radius : radius + rows, radius : radius + columns].copy()


def shrunk(values: Array, factor: int) -> Array:
    """The means of squares of uint8 pixels. What is left over at the right and below is dropped."""
    if factor == 1:
        return values
    rows, columns = len(values) // factor, values.shape[1] // factor
    bands = values[: rows * factor, : columns * factor].reshape(rows, factor, -1)
    sums = bands.sum(axis=1, dtype=np.uint32).reshape(rows, columns, factor, *values.shape[2:])
    total = sum(sums[:, :, part] for part in range(factor))
    return np.asarray((total + factor**2 // 2) // factor**2, np.uint8)


def block_means(grey: Array) -> Array:
    """As `shrunk` by `BLOCK`, which must divide both sides, but fast enough for every picture."""
    means = np.empty((len(grey) // BLOCK, grey.shape[1] // BLOCK), np.uint8)
    _average_blocks(grey.view(np.uint32), means)
    return means


@lean_kernel
def _average_blocks(words: Array, means: Array) -> None:
    for row in range(len(means)):
        for column in range(means.shape[1]):
            pairs = 0
            for line in range(BLOCK):
                four = words[BLOCK * row + line, column]
                pairs += (four & 0xFF00FF) + (four >> 8 & 0xFF00FF)
            means[row, column] = ((pairs & 0xFFFF) + (pairs >> 16) + 8) >> 4


def per_pixel(blocks: Array) -> Array:
    """A byte for each block, repeated over its pixels."""
    words = blocks.view(np.uint8).astype(np.uint32) * np.uint32(0x01010101)
    return words.view(blocks.dtype).repeat(BLOCK, axis=0)


def sampled(grey: Array, points: Array) -> Array:
    """Interpolated at (..., 2) points; NaN outside the picture."""
    last = np.array(grey.shape[::-1]) - 1
    places = np.clip(points - 0.5, 0, last - 1e-6)
    x, y = np.moveaxis(places.astype(np.int64), -1, 0)
    right, down = np.moveaxis(places % 1, -1, 0)
    upper = grey[y, x] * (1 - right) + grey[y, x + 1] * right
    lower = grey[y + 1, x] * (1 - right) + grey[y + 1, x + 1] * right
    inside = ((points >= 0) & (points <= last + 1)).all(axis=-1)
    return np.where(inside, upper * (1 - down) + lower * down, np.nan)
