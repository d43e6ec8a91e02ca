"""`Skull`: the base mesh's head as a radius in each direction, on which hair is styled."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from .library import Library

# Metres on the unshaped base mesh.
CENTRE = np.array([0.0, -0.06, 0.745])
BROW, EAR, CHIN = 0.752, 0.71, 0.615  # heights
_SHARPNESS = 160.0  # a landmark's say falls to a third at 6 degrees from it
_NEAREST = 6


class Near(NamedTuple):
    """The landmarks that lie under some points."""

    landmarks: Array  # (n, `_NEAREST`)
    shares: Array  # (n, `_NEAREST`)

    def of(self, values: Array) -> Array:
        """(n, ...) from (landmarks, ...) values."""
        return np.einsum("nk,nk...->n...", self.shares, values[self.landmarks])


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

    def near(self, points: Array) -> Near:
        cosines = unit(points - CENTRE).astype(np.float32) @ unit(self._places).T.astype(np.float32)
        nearest = np.empty((len(points), _NEAREST), np.int64)
        shares, rows = np.empty(nearest.shape), np.arange(len(points))
        for rank in range(_NEAREST):
            nearest[:, rank] = best = cosines.argmax(1)
            shares[:, rank], cosines[rows, best] = cosines[rows, best], -1
        shares = np.exp(_SHARPNESS * (shares - shares[:, :1]))
        return Near(nearest, shares / shares.sum(1, keepdims=True))

    def heights(self, points: Array, near: Near | None = None) -> Array:
        """(n,) metres above the skin."""
        return length(points - CENTRE) - (near or self.near(points)).of(length(self._places))

    def onto(self, body: Array, points: Array, near: Near) -> Array:
        """The same places about the head of these shaped base points."""
        theirs = body[self.landmarks]
        scale = theirs.std(0) / self._places.std(0)
        misses = theirs - self._places * scale
        return (points - CENTRE) * scale + near.of(misses)
