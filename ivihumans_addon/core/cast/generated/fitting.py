"""Laying pockets, lapels and straps on the clothed trunk, so that they move with it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ...motion.skeleton import INDEX
from .cloth import Cloth
from .surface import SkinnedMesh, sheet, swept
from .trunk import Trunk


class Fitting:
    def __init__(self, trunk: Trunk, clothed: SkinnedMesh) -> None:
        self.trunk = trunk
        self._clothed = clothed

    @cached_property
    def _cloth(self) -> Cloth:
        """That of the trunk."""
        points, quads = self._clothed.points, self._clothed.quads
        x, _, z = points[quads[:, 0]].T
        reach = self.trunk.skeleton.joints[INDEX["left_upper_arm"], 0] * 1.3 + 0.06
        quads = quads[(np.abs(x) < reach) & (z > self.trunk.level(-0.15))]
        triangles = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
        return Cloth(points, triangles, self._clothed.weights)

    def cast(self, origins: Array, directions: Array, lift: float | Array) -> tuple[Array, Array]:
        return self._cloth.cast(origins, directions, lift)

    def on_front(
        self, x: float | Array, share: float | Array, lift: float | Array
    ) -> tuple[Array, Array]:
        return self.cast(vectors(x, 0.02, self.trunk.level(share)), np.array([0, -1.0, 0]), lift)

    def panel(
        self, outline: Sequence[tuple[float, float, float]], lift: float, paint: int
    ) -> SkinnedMesh:
        """A raised patch on the left front, from rows of (share, inner x, outer x) going up."""
        shares, inner, outer = np.array(outline).T
        light = self.trunk.look.light
        between = np.arange(shares[0], shares[-1], 0.12 if light else 0.045)
        share = np.unique(np.round([*shares, *between], 3))[:, None]
        inner, outer = np.interp(share, shares, inner), np.interp(share, shares, outer)
        across = np.array([0, 1] if light else [0, 0.03, 0.12, 0.5, 0.88, 0.97, 1])
        x = inner + (outer - inner) * across
        # The edges go down to the cloth, except where the patch meets its mirror image.
        edge = ((across == 0) | (across == 1)) & (x > 0) & (not light)
        points, weights = self.on_front(x, share, np.where(edge, -0.001, lift + 0.003 * light))
        return sheet(points, paint, weights)

    def band(self, origins: Array, directions: Array, width: float, paint: int) -> SkinnedMesh:
        """A strap, clear of any lapels, through the points that these rays find."""
        path, weights = self.cast(
            origins, directions, 0.009 if self.trunk.cut.trunk[-1].ease > 0.01 else 0.004
        )
        sides = 4 if self.trunk.look.light else 8
        return swept(
            path, width / 2, 0.0025, unit(directions), paint, weights[:, None], sides, 0.85
        )
