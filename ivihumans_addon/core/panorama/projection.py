"""A panorama's geometry: from spots in the picture to rays, the floor and back.

A spot is (u, v): shares of the picture's width from the left and of its height from the bottom.
Points are in metres, with the camera straight above the origin and the picture's middle along +X.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array

_AROUND = 192  # columns of a mesh
_RING_GROWTH = 1.06  # from one of the floor's rings to the next, so that the picture lies true
_INNERMOST = 0.05  # metres
_STEEPEST = np.radians(89.9)


@dataclass(frozen=True)
class LinearDepth:
    """Depth in proportion to the row: z = (far - near) (v - v_near) / (v_far - v_near) + near.

    The height is then wherever the spot's ray is at that depth, so the floor need not be level.
    """

    near: float  # metres
    far: float
    near_row: float
    far_row: float


@dataclass(frozen=True)
class Projection:
    """The pixels are square, so the picture's shape gives how far up and down it sees."""

    aspect: float  # width over height
    camera_height: float
    radius: float  # of the floor, where the rest of the picture stands as a wall
    cylindrical: bool = False
    span: float = 2 * np.pi  # radians from its left edge to its right
    horizon: float = 0.5  # v
    linear: LinearDepth | None = None  # none for the true ground plane

    @property
    def eye(self) -> Array:
        return np.array([0.0, 0.0, self.camera_height])

    @property
    def reach(self) -> float:
        """Metres to the wall."""
        return self.linear.far if self.linear else self.radius

    def _slope(self, v: Array) -> Array:
        """The rise of a row's rays for each level metre."""
        rise = (v - self.horizon) * self.span / self.aspect
        return rise if self.cylindrical else np.tan(np.clip(rise, -_STEEPEST, _STEEPEST))

    def at(self, spots: Array, distance: Array | float) -> Array:
        """(..., 3) on the rays of (..., 2) spots, at a level distance from the camera."""
        azimuth = (0.5 - spots[..., 0]) * self.span
        ray = np.stack([np.cos(azimuth), np.sin(azimuth), self._slope(spots[..., 1])], -1)
        return self.eye + ray * np.asarray(distance)[..., None]

    def spots(self, points: Array) -> Array:
        """(..., 2) where (..., 3) points show, which may be outside the picture."""
        x, y, z = np.moveaxis(points - self.eye, -1, 0)
        level = np.maximum(np.hypot(x, y), 1e-9)
        rise = z / level if self.cylindrical else np.arctan2(z, level)
        u = 0.5 - np.arctan2(y, x) / self.span
        return np.stack([u, self.horizon + rise * self.aspect / self.span], -1)

    def floor_distance(self, v: Array) -> Array:
        """Level metres to the floor that rows show. Infinite for those that show none."""
        slope = np.minimum(self._slope(v), -1e-9)
        if linear := self.linear:
            share = (v - linear.near_row) / (linear.far_row - linear.near_row)
            first = self._slope(np.array(linear.near_row))
            nearer = linear.near * first / slope if first < 0 else linear.near
            distance = np.where(share < 0, nearer, linear.near + share * (linear.far - linear.near))
        else:
            distance = -self.camera_height / slope
        return np.where(distance <= self.reach * (1 + 1e-6), distance, np.inf)

    def floor_height(self, distance: Array) -> Array:
        if not (linear := self.linear):
            return np.zeros(np.shape(distance))
        ends = (linear.near, linear.far)
        row = np.interp(distance, ends, [linear.near_row, linear.far_row])
        return self.camera_height + self._slope(row) * np.clip(distance, *ends)

    def on_floor(self, spots: Array) -> Array:
        """(..., 3). A spot that shows no floor gives the foot of the wall under it."""
        distance = np.minimum(self.floor_distance(spots[..., 1]), self.reach)
        points = self.at(spots, distance)
        points[..., 2] = self.floor_height(distance)
        return points

    def floor_grid(self) -> tuple[Array, Array]:
        """(rings, columns, 3) points from the middle outwards, and their spots."""
        count = int(np.log(self.reach / _INNERMOST) / np.log(_RING_GROWTH))
        radii = np.append(1e-4, np.geomspace(_INNERMOST, self.reach, count))
        return self._turned(radii, self.floor_height(radii))

    def dome_grid(self) -> tuple[Array, Array]:
        """As `floor_grid`, for a wall that rises from the floor's edge, and a roof."""
        foot = float(self.floor_height(np.array(self.reach))) - self.camera_height
        slopes = np.tan(np.linspace(np.arctan2(foot, self.reach), _STEEPEST, 64))
        radii = self.reach / np.maximum(slopes, 1)
        return self._turned(radii, self.camera_height + slopes * radii)

    def _turned(self, radii: Array, heights: Array) -> tuple[Array, Array]:
        # Just short of half a turn each way, so that each end takes its own edge of the picture.
        turn = radii[:, None] * np.exp(1j * np.linspace(-1, 1, _AROUND + 1) * (np.pi - 1e-9))
        points = np.stack([turn.real, turn.imag, heights[:, None] + 0 * turn.real], -1)
        return points, self.spots(points)
