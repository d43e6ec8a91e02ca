"""The 52 face shapes on the base mesh: MakeHuman's face units, adapted to one person's face."""

import numpy as np

from ...arrays import Array
from ...geometry import length
from ...motion.face_names import SHAPES
from ...motion.signals import ease
from ...motion.skeleton import INDEX, SIDES
from .library import Library
from .shape import Shaped

# The rims of the left lids, from the nose outwards.
UPPER_LID = np.array([7769, 7768, 7772, 7767, 7766, 7765, 7748, 7747, 7749, 7750, 7751, 7752, 7754])
LOWER_LID = np.array([7770, 7771, 7764, 7763, 7762, 7761, 7760, 7759, 7758, 7757, 7756, 7755])
_OVERLAP = 0.001  # metres by which a shut upper lid passes the lower
_STILL = 2.5e-4  # metres: the units are rounded to 0.1 mm, and less than this is their noise


class Expressions:
    """Displacements of the base points, of which only those in the face are stored."""

    def __init__(self, library: Library, shaped: Shaped) -> None:
        rows, units = library.kept("face units", lambda: _units(library))
        self._places = np.full(len(shaped.points), len(rows))  # the last row is still
        self._places[rows] = np.arange(len(rows))
        size = np.ptp(shaped.points[rows], axis=0) / np.ptp(library.base.points[rows], axis=0)
        self._moves = units * np.float32(size[[0, 2]].mean())  # (rows + 1, `SHAPES`, 3)
        for side in SIDES:
            # The face at rest has the rest of a smile already.
            self._moves[:, SHAPES.index(f"mouthSmile{side.title()}")] *= 0.82
            self._fit_eye(library, shaped, rows, side)

    def moves(self, points: Array) -> Array:
        """Whether each of these base points moves in any shape."""
        return self._places[points] < len(self._moves) - 1

    def at(self, points: Array) -> Array:
        """(`SHAPES`, n, 3) of these base points."""
        return self._moves[self._places[points]].swapaxes(0, 1)

    def blended(self, anchors: Array, shares: Array) -> Array:
        """(`SHAPES`, n, 3) of points that are (n, 3) shares of base points."""
        moves = self._moves.reshape(len(self._moves), -1)[self._places[anchors]]
        blend = shares.astype(np.float32)[:, None] @ moves
        return blend.reshape(len(anchors), len(SHAPES), 3).swapaxes(0, 1)

    def _fit_eye(self, library: Library, shaped: Shaped, rows: Array, side: str) -> None:
        """Make the blink as long as this eye is open, and keep its lid outside the eyeball."""
        sign = 1 if side == "left" else -1
        upper, lower = (lid if sign > 0 else library.mirror[lid] for lid in (UPPER_LID, LOWER_LID))
        blink = self._moves[:, SHAPES.index(f"eyeBlink{side.title()}")]
        points, centre = shaped.points, shaped.skeleton.joints[INDEX[f"{side}_eye"]]
        across = sign * points[:, 0]
        floor = points[lower] + blink[self._places[lower]]
        drop = blink[self._places[upper]]
        under = np.interp(across[upper] + sign * drop[:, 0], sign * floor[:, 0], floor[:, 2])
        gap = points[upper, 2] - under
        factors = ((gap + _OVERLAP) / np.maximum(-drop[:, 2], 1e-3)).clip(0.5, 2.5)
        factor = np.interp(across[rows], across[upper], factors)
        blink[:-1] *= (1 + (factor - 1) * ease(-blink[:-1, 2], 0, 0.001))[:, None]

        ball = library.groups[f"helper-{side[0]}-eye"]
        radius = 1.1 * float(length(points[ball] - centre).mean())
        before = points[rows] - centre
        after = before + blink[:-1]
        least = np.minimum(length(before), radius)
        blink[:-1] += after * np.maximum(least / length(after) - 1, 0)[:, None]


def _units(library: Library) -> tuple[Array, Array]:
    """The base points that move, and their (those + 1, `SHAPES`, 3) displacements."""
    units = np.zeros((len(library.base.points), len(SHAPES), 3), np.float32)
    for shape, name in enumerate(SHAPES):
        if target := library.target(name):
            units[target.indices, shape] = target.offsets
    rows = np.flatnonzero(np.abs(units).max((1, 2)) > _STILL)
    return rows, np.concatenate([units[rows], np.zeros_like(units[:1])])
