"""Find where to stand in order to lean on the nearest wall or rail."""

import numpy as np

from ..arrays import Array
from ..geometry import ahead
from .overhead import Reach

_GAP = 0.19  # of the height, from it to the feet
_LEVELS = np.arange(0.47, 0.85, 0.012)  # of the height; the last is above any rail
_BEARINGS = np.linspace(-np.pi, np.pi, 72, endpoint=False)


def leaning_spot(
    reach: Reach, at: Array, height: float, within: float
) -> tuple[Array, float] | None:
    """A (3,) place and a heading: with the back to a wall, or facing a rail."""
    starts = np.repeat(at + np.outer(height * _LEVELS, (0, 0, 1)), len(_BEARINGS), axis=0)
    ways = np.tile(ahead(_BEARINGS), (len(_LEVELS), 1))
    free = reach(starts, ways, np.full(len(ways), within)).reshape(len(_LEVELS), -1)
    nearest = int(free.min(axis=0).argmin())
    if (away := float(free[:, nearest].min())) > within - 1e-4:
        return None
    is_wall, bearing = free[-1, nearest] < min(away + 0.1, within - 1e-4), float(_BEARINGS[nearest])
    return at + (away - _GAP * height) * ahead(bearing), bearing + np.pi * bool(is_wall)
