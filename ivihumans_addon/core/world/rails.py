"""Finding handrails in a set that does not say where they are, by rays from above."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Array

_OVER = 1.32  # metres above the floor from which the rays go down
_LOWEST, _HIGHEST = 0.62, 1.25  # metres over the floor
_NEAREST = 0.1  # metres to the side
BAR = 0.1  # metres across: anything wider is a ledge, which is not gripped


class Rails(NamedTuple):
    """A row for each place from which one was sought."""

    top: Array  # (n, 3) the middle of a bar's top, or near a ledge's edge; NaN for none
    width: Array  # (n,) metres


def rails_beside(
    heights: Callable[[Array], Array], floors: Array, sides: Array, far: float, grain: float = 0.008
) -> Rails:
    """The nearest to each of (n, 3) points of the floor, within `far` along level unit `sides`.

    `heights` gives the first surface under (..., 3) points, or NaN. Rays are `grain` apart.
    """
    aside = np.arange(_NEAREST, far + 0.36, grain)
    points = floors[:, None] + aside[:, None] * sides[:, None] + (0, 0, _OVER)
    over = np.nan_to_num(heights(points) - floors[:, 2:])
    high, rows = (over > _LOWEST) & (over < _HIGHEST), np.arange(len(floors))
    first = high.argmax(axis=1)
    # It ends at a gap, or at a step up or down to something else.
    level = high & (np.abs(over - over[rows, first, None]) < 0.045)
    beyond = np.append(~level & (np.arange(len(aside)) > first[:, None]), rows[:, None] >= 0, 1)
    count = beyond.argmax(axis=1) - first
    middle = first + np.where(count * grain > BAR, 0.045 / grain, (count - 1) / 2)
    top = floors + (_NEAREST + middle * grain)[:, None] * sides
    top[:, 2] += over[rows, np.minimum(middle.astype(np.int64), len(aside) - 1)]
    top[~high.any(axis=1) | (aside[first] > far)] = np.nan
    return Rails(top, count * grain)
