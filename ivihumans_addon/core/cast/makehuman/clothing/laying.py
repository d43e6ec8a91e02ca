"""Lay buttons, pockets and straps on the outermost cloth, so that they move with it."""

import numpy as np

from ....arrays import Array
from ....geometry import unit, vectors
from ...generated.cloth import Cloth
from ...model import Piece
from .figure import Figure, on_arm

_AFAR = 0.34  # metres from inside the trunk to beyond all clothes


class Outside:
    """The clothed trunk, as rays that come from outside meet it."""

    def __init__(self, figure: Figure, piece: Piece) -> None:
        self.figure, self.piece = figure, piece
        triangles = piece.corners[piece.triangles()[0]][:, ::-1]
        on_trunk = (on_arm(piece.weights) < 0.5) & (piece.points[:, 2] > figure.level(-0.3))
        self._cloth = Cloth(piece.points, triangles[on_trunk[triangles[:, 0]]], piece.weights)

    def cast(self, origins: Array, directions: Array, lift: float | Array) -> tuple[Array, Array]:
        """Points `lift` beyond where rays from inside last leave the cloth, and their weights."""
        ways = unit(directions)
        return self._cloth.cast(origins + _AFAR * ways, -ways, -np.asarray(lift))

    def facing(self, side: int, x: Array, share: Array, lift: float | Array) -> tuple[Array, Array]:
        """On the front (-1) or the back (1)."""
        inside = vectors(x, self.figure.axis[1], self.figure.level(share))
        return self.cast(inside, np.array([0.0, side, 0.0]), lift)
