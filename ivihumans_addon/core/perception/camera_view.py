"""What the camera sees, frame by frame."""

from dataclasses import dataclass
from functools import cached_property
from math import floor

import numpy as np

from ..arrays import Array
from .caster import Caster

_REACH = 0.7  # metres from a body's axis to the tip of anything that it swings or carries
_TALLEST = 2.0
# Metres aside and shares of the height. So wide that nobody is lost behind a pillar.
_OUTLINE = np.array([(x, z) for x in (-0.9, -0.45, 0, 0.45, 0.9) for z in (0.08, 0.4, 0.7, 1.05)])


@dataclass(frozen=True, eq=False)
class Shot:
    """A row for each frame from the first. The last holds for ever, so a still camera has one."""

    fps: float
    eyes: Array  # (f, 3) metres
    planes: Array  # (f, 6, 4): a point p is in view where n . p + d >= 0 for all; |n| is 1 or 0
    parallel: Array  # (f, 3): from the set towards an orthographic camera; 0 for any other

    @cached_property
    def is_still(self) -> bool:
        return len(self.eyes) == 1

    def row(self, time: float) -> int:
        return min(max(floor(time * self.fps + 1e-6), 0), len(self.eyes) - 1)

    def shows(self, points: Array, heights: Array | None, time: float, caster: Caster) -> Array:
        """Whether any of a person standing at each point would be seen, in a frame near `time`."""
        seen = np.zeros(len(points), bool)
        if time < -0.2:
            return seen
        heights = np.full(len(points), _TALLEST) if heights is None else heights
        for row in range(self.row(time - 0.06), min(self.row(time + 0.06) + 2, len(self.eyes))):
            planes = self.planes[row]
            inside = points @ planes[:, :3].T + planes[:, 3]
            inside += np.maximum(np.outer(heights, planes[:, 2]), 0)
            framed = np.flatnonzero((inside > -_REACH).all(axis=1) & ~seen)
            if len(framed):
                seen[framed] = self._unhidden(points[framed], heights[framed], row, caster)
        return seen

    def _unhidden(self, points: Array, heights: Array, row: int, caster: Caster) -> Array:
        eye, parallel = self.eyes[row], self.parallel[row]
        towards = np.broadcast_to(parallel, points.shape) if parallel.any() else eye - points
        bearing = np.arctan2(towards[:, 1], towards[:, 0])
        left = np.column_stack([-np.sin(bearing), np.cos(bearing), 0 * bearing])
        starts = points[:, None] + left[:, None] * _OUTLINE[:, :1]
        starts[:, :, 2] += np.outer(heights, _OUTLINE[:, 1])
        starts = starts.reshape(-1, 3)
        ways = np.outer((eye - starts) @ parallel, parallel) if parallel.any() else eye - starts
        lengths = np.linalg.norm(ways, axis=1) + 1e-9
        ways /= lengths[:, None]
        # What is nearer to the lens than its clipping plane hides nothing.
        near = self.planes[row, 4]
        closing = np.maximum(-ways @ near[:3], 1e-9)
        lengths = np.clip((starts @ near[:3] + near[3]) / closing, 0, lengths)
        return (caster.cast(starts, ways, lengths).thing < 0).reshape(len(points), -1).any(axis=1)


def view_planes(projection: Array) -> Array:
    """(6, 4) from a matrix into clip space: left, right, bottom, top, near and far."""
    planes = np.array(
        [projection[3] + side * projection[axis] for axis in range(3) for side in (1, -1)]
    )
    return planes / np.maximum(np.linalg.norm(planes[:, :3], axis=1, keepdims=True), 1e-30)


ALL_ROUND = np.tile([0.0, 0.0, 0.0, 1e9], (6, 1))
