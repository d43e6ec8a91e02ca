"""The shape of a piece of furniture, as presets need it: its sides, and its heights from above."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array
from ...geometry import ahead, triangle_normals

_SAMPLES = 20_000
_CELLS = 14  # along each side


def spread_over(triangles: Array, count: int) -> Array:
    """(count, 3) points, evenly over (t, 3, 3) corners, and the same each time."""
    random = np.random.default_rng(0)
    areas = np.linalg.norm(triangle_normals(triangles), axis=1) + 1e-12
    chosen = triangles[random.choice(len(areas), count, p=areas / areas.sum())]
    return np.einsum("nc,ncx->nx", random.dirichlet(np.ones(3), count), chosen)


@dataclass(frozen=True, eq=False)
class Form:
    """The upright box of least area round some triangles. Metres."""

    triangles: Array  # (t, 3, 3)
    points: Array  # (n, 3) spread evenly over the surface
    foot: Array  # (3,) the middle of the box's underside
    axes: Array  # (2, 3) level unit vectors; the first is along the longer side
    size: Array  # (3,) along those, and up

    @classmethod
    def of(cls, triangles: Array, grain: float = 0.0) -> "Form":
        """From (t, 3, 3) corners. A round shape takes its sides from the heading `grain`."""
        spread = spread_over(triangles, _SAMPLES)
        corners = triangles.reshape(-1, 3)
        outline = np.concatenate([corners[:: max(1, len(corners) // 5000)], spread[:2000]])
        angles = grain + np.radians(np.arange(180))
        ways = ahead(angles)
        widths = np.ptp(outline @ ways.T, axis=0)
        plan_areas = widths[:90] * widths[90:]
        best = int(np.argmin(plan_areas)) if plan_areas.min() < 0.95 * plan_areas[0] else 0
        axes = ways[[best, best + 90] if widths[best] >= widths[best + 90] else [best + 90, best]]
        frame = np.vstack([axes, (0, 0, 1)])
        low, high = (corners @ frame.T).min(axis=0), (corners @ frame.T).max(axis=0)
        foot = np.append((low + high)[:2] / 2, low[2]) @ frame
        return cls(triangles, spread, foot, axes, high - low)

    @property
    def sides(self) -> Array:
        """(4, 3) the unit vectors out of its sides; the long sides first."""
        return np.array([self.axes[1], -self.axes[1], self.axes[0], -self.axes[0]])

    def extent(self, way: Array) -> float:
        """Its width along one of its `sides`."""
        return float(np.abs(self.axes @ way) @ self.size[:2])

    @cached_property
    def tops(self) -> Array:
        """(n, 3) the highest point of each cell of a grid on it, from its foot."""
        points = self.points - self.foot
        shares = points @ self.axes.T / np.maximum(self.size[:2], 1e-6) + 0.5
        cells = np.clip((shares * _CELLS).astype(np.int64), 0, _CELLS - 1) @ (_CELLS, 1)
        order = np.lexsort((points[:, 2], cells))
        return points[order[np.flatnonzero(np.diff(cells[order], append=-1))]]

    @cached_property
    def level(self) -> float:
        """The commonest height from above: that of a table top."""
        heights = self.tops[:, 2]
        alike = np.abs(heights[:, None] - heights) < 0.03 * self.size[2]
        return float(np.median(heights[alike[np.argmax(alike.sum(axis=1))]]))
