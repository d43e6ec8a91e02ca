"""A trunk and a head as a stack of rounded slices, by which two bodies are kept apart."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import length, vectors
from .pose import SHOULDERS, UPPER_LEGS, Physique, Placement, Poses
from .rotations import to_matrix
from .skeleton import INDEX

_HEAD = INDEX["head"]
_SLICES, _LEAST_POINTS = 30, 24
_POWER = 2.4  # of a slice's superellipse: a chest is squarer than an ellipse
# For a body with no skin, in shares of its height: up, half the width, the front and the back.
_USUAL = np.array(
    [
        (0.45, 0.1, -0.05, 0.055),
        (0.62, 0.085, -0.065, 0.055),
        (0.74, 0.095, -0.07, 0.07),
        (0.82, 0.1, -0.04, 0.055),
        (0.86, 0.035, -0.03, 0.04),
        (0.9, 0.045, -0.055, 0.05),
        (1.0, 0.04, -0.04, 0.05),
    ]
)


@dataclass(frozen=True, eq=False)
class Trunk:
    """A row for each slice, from the thighs up. Metres."""

    joints: Array  # (k,) that each goes with
    levels: Array  # (k,) their heights in the zero pose
    halves: Array  # (k, 3) half the width, the depth and the thickness
    centres: Array  # (k, 3)
    axes: Array  # (k, 3, 3)

    @classmethod
    def of(cls, physique: Physique) -> "Trunk":
        """In the zero pose."""
        skeleton, flesh = physique.skeleton, physique.flesh
        levels = np.linspace(0.85 * skeleton.joints[0, 2], 0.99 * skeleton.height, _SLICES)
        half, shares = (levels[1] - levels[0]) / 2, levels / skeleton.height
        wide, front, back = (
            skeleton.height * np.interp(shares, _USUAL[:, 0], c) for c in _USUAL.T[1:]
        )
        if flesh and len(flesh.skin) > 10 * _LEAST_POINTS:
            points, owners = flesh.owned
            points = points[(owners <= _HEAD) | np.isin(owners, (*SHOULDERS, *UPPER_LEGS))]
            points = points - flesh.pivots[0] + skeleton.joints[0]
            for row, level in enumerate(levels):
                off = np.abs(points[:, 2] - level)
                x, y, _ = points[off <= max(1.2 * half, np.sort(off)[:_LEAST_POINTS][-1])].T
                wide[row], front[row], back[row] = np.abs(x).max(), y.min(), y.max()
        joints = np.maximum(np.searchsorted(skeleton.joints[: _HEAD + 1, 2], levels) - 1, 0)
        halves = np.maximum(vectors(wide, (back - front) / 2, half), 1e-3)
        axes = np.tile(np.eye(3), (_SLICES, 1, 1))
        return cls(joints, levels, halves, vectors(0.0, (front + back) / 2, levels), axes)

    def posed(self, physique: Physique, pose: Poses) -> "Trunk":
        """In a pose of one row."""
        placement, joints = Placement(physique, pose), range(_HEAD + 1)
        places = np.array([placement.position(joint)[0] for joint in joints])[self.joints]
        axes = to_matrix(np.array([placement.rotation(joint)[0] for joint in joints]))[self.joints]
        offsets = self.centres - physique.skeleton.joints[self.joints]
        centres = places + np.einsum("kij,kj->ki", axes, offsets)
        return Trunk(self.joints, self.levels, self.halves, centres, axes)

    def moved(self, turn: Array, shift: Array) -> "Trunk":
        """By a (3, 3) rotation, and then a shift."""
        centres = self.centres @ turn.T + shift
        return Trunk(self.joints, self.levels, self.halves, centres, turn @ self.axes)

    def surface(self, slices: Array, angles: Array) -> tuple[Array, Array]:
        """(n, 3) points and normals, at radians from the left side round towards the back."""
        round_it = vectors(np.cos(angles), np.sin(angles), 0.0)
        on, out = (np.sign(round_it) * np.abs(round_it) ** p for p in (2 / _POWER, 2 - 2 / _POWER))
        halves, axes = self.halves[slices], self.axes[slices]
        on, out = (np.einsum("nij,nj->ni", axes, each) for each in (on * halves, out / halves))
        return self.centres[slices] + on, out / length(out)[:, None]

    def clearance(self, points: Array) -> Array:
        """About how far outside it (..., 3) points are; under 0 for those inside."""
        flat = points.reshape(-1, 3)
        local = np.abs((flat - self.centres[:, None]) @ self.axes)
        across = (local[..., :2] / self.halves[:, None, :2]) ** _POWER
        size = np.maximum(across.sum(axis=-1), 1e-9) ** (1 / _POWER)
        aside = np.hypot(local[..., 0], local[..., 1]) * (1 - 1 / size)
        above = np.maximum(local[..., 2] - 1.3 * self.halves[:, 2:], 0)
        gaps = np.where(above > 0, np.hypot(np.maximum(aside, 0), above), aside)
        return gaps.min(axis=0).reshape(points.shape[:-1])

    def gap_to(self, other: "Trunk") -> float:
        """From its front to another trunk."""
        slices, angles = np.meshgrid(np.arange(_SLICES), np.linspace(-np.pi, 0, 11))
        return float(other.clearance(self.surface(slices.ravel(), angles.ravel())[0]).min())
