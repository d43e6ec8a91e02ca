"""Taking the projector's own light out of a picture of the board."""

import numpy as np

from ..arrays import Array
from .filters import BLOCK, block_means, dilated, per_pixel

_ASKEW = 0.008  # of the board's longer side, by which a projector may miss
_LAG = 0.75  # seconds that light may take to come back, through projector, camera and file


class Unlighter:
    """Light only brightens, so a pixel where an agent was lately shown is held to how bright it
    was when last unlit. It may still get darker: a line drawn under an agent is read.
    """

    def __init__(self, grey: Array, chalk: bool) -> None:
        self._unlit, self._chalk = grey, chalk
        self._lit_at = np.full((len(grey) // BLOCK, grey.shape[1] // BLOCK), -np.inf)

    def show(self, time: float, points: Array) -> None:
        """Agents are projected at these (n, 2) shares of the board."""
        last = np.array(self._lit_at.shape[::-1]) - 1
        near = points[(np.abs(points - 0.5) < 0.55).all(axis=1)]
        columns, rows = np.clip(near * (last + 1), 0, last).astype(np.int64).T
        self._lit_at[rows, columns] = time

    def clean(self, time: float, grey: Array, radius: float) -> Array:
        """`grey` has dark ink, and `radius` is that of an agent's spot in its pixels."""
        spots, reach = self._lit_at > time - _LAG, int(radius) // BLOCK + 1
        near = per_pixel(dilated(spots, reach + max(round(_ASKEW * max(spots.shape)), 1)))
        if self._chalk:
            held = np.maximum(grey, self._unlit)
        else:
            # Just round a spot, a wall may be wiped: people wait at the door that is being opened.
            bare = per_pixel(dilated(block_means(self._unlit), 3))
            held = np.minimum(grey, np.where(per_pixel(dilated(spots, reach)), self._unlit, bare))
        self._unlit = np.where(near, self._unlit, grey)
        return np.where(near, held, grey)
