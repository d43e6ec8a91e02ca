"""`Skull`: the base mesh's head as a radius in each direction, on which hair is styled."""

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from .library import Library

# Metres on the unshaped base mesh.
CENTRE = np.array([0.0, -0.06, 0.745])
BROW, EAR, CHIN = 0.752, 0.71, 0.615  # heights
_SHARPNESS = 160.0  # a landmark's say falls to a third at 6 degrees from it


class Skull:
    def __init__(self, library: Library) -> None:
        points = library.skin.points
        x, y, z = points.T
        ear = (np.abs(x) > 0.069) & (np.abs(y + 0.052) < 0.03) & (np.abs(z - EAR) < 0.036)
        rows = np.flatnonzero((z > CHIN - 0.015) & ~ear)
        # The outermost point in each direction, which leaves out the mouth and the sockets.
        rows = rows[np.argsort(-length(points[rows] - CENTRE), kind="stable")]
        cells = np.round(unit(points[rows] - CENTRE) * 6).astype(np.int64)
        rows = rows[np.unique(cells, axis=0, return_index=True)[1]]
        inside = (length(points[rows] - CENTRE) < 0.085) & (points[rows, 1] < -0.11)
        self.landmarks = rows[~inside]  # base points
        self._places = points[self.landmarks] - CENTRE

    def near(self, points: Array) -> Array:
        """(n, landmarks) float32 shares, by which values at the landmarks spread to these."""
        cosines = unit(points - CENTRE).astype(np.float32) @ unit(self._places).T.astype(np.float32)
        cosines -= cosines.max(1, keepdims=True)
        shares = np.exp(np.maximum(_SHARPNESS * cosines, -30))
        return shares / shares.sum(1, keepdims=True)

    def heights(self, points: Array, near: Array) -> Array:
        """(n,) metres above the skin."""
        return length(points - CENTRE) - near @ length(self._places).astype(np.float32)

    def onto(self, body: Array, points: Array, near: Array) -> Array:
        """The same places about the head of these shaped base points."""
        theirs = body[self.landmarks]
        scale = theirs.std(0) / self._places.std(0)
        misses = theirs - self._places * scale
        shift = misses.mean(0)
        return (points - CENTRE) * scale + shift + near @ (misses - shift).astype(np.float32)
