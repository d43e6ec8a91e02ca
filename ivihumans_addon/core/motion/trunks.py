"""A trunk and a head as a stack of convex slices, by which two bodies are kept apart."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..geometry import ahead, unit, vectors
from .pose import SHOULDERS, UPPER_LEGS, Physique, Placement, Poses
from .rotations import to_matrix
from .skeleton import INDEX

_HEAD = INDEX["head"]
_SLICES, _LEAST_POINTS = 30, 24
_SIDES = ahead(np.arange(16) * np.pi / 8)[:, :2]  # the normals of a slice's outline
# For a body with no skin, in shares of its height: up, half the width, and half the depth.
_USUAL = np.array(
    [
        (0.45, 0.1, 0.055),
        (0.74, 0.095, 0.07),
        (0.82, 0.1, 0.05),
        (0.86, 0.035, 0.035),
        (0.92, 0.045, 0.055),
    ]
).T


@dataclass(frozen=True, eq=False)
class Trunk:
    """A row for each slice, from the thighs up. Metres."""

    joints: Array  # (k,) that each goes with
    levels: Array  # (k,) their heights in the zero pose
    extents: Array  # (k, 16) from the centre to each of `_SIDES`
    centres: Array  # (k, 3)
    axes: Array  # (k, 3, 3)

    @classmethod
    def of(cls, physique: Physique) -> "Trunk":
        """In the zero pose, with whatever it wears."""
        skeleton, flesh, height = physique.skeleton, physique.flesh, physique.skeleton.height
        levels = np.linspace(0.85 * skeleton.joints[0, 2], 0.99 * height, _SLICES)
        halves = vectors(*(height * np.interp(levels / height, _USUAL[0], u) for u in _USUAL[1:]))
        extents, centres = np.sqrt(halves**2 @ _SIDES.T**2), vectors(0.0, 0.0, levels)
        if flesh and len(flesh.skin) > 10 * _LEAST_POINTS:
            points, owners = flesh.owned
            points = points[(owners <= _HEAD) | np.isin(owners, (*SHOULDERS, *UPPER_LEGS))]
            points = points - flesh.pivots[0] + skeleton.joints[0]
            for row, level in enumerate(levels):
                off = np.abs(points[:, 2] - level)
                within = max(0.7 * (levels[1] - levels[0]), np.sort(off)[:_LEAST_POINTS][-1])
                outline = points[off <= within, :2]
                centres[row, :2] = (outline.min(axis=0) + outline.max(axis=0)) / 2
                extents[row] = ((outline - centres[row, :2]) @ _SIDES.T).max(axis=0)
        joints = np.maximum(np.searchsorted(skeleton.joints[: _HEAD + 1, 2], levels) - 1, 0)
        return cls(joints, levels, extents, centres, np.tile(np.eye(3), (_SLICES, 1, 1)))

    def posed(self, physique: Physique, pose: Poses) -> "Trunk":
        """In a pose of one row."""
        placement, joints = Placement(physique, pose), range(_HEAD + 1)
        places = np.array([placement.position(joint)[0] for joint in joints])[self.joints]
        axes = to_matrix(np.array([placement.rotation(joint)[0] for joint in joints]))[self.joints]
        offsets = self.centres - physique.skeleton.joints[self.joints]
        return replace(self, centres=places + np.einsum("kij,kj->ki", axes, offsets), axes=axes)

    def moved(self, turn: Array, shift: Array) -> "Trunk":
        """By a (3, 3) rotation, and then a shift."""
        return replace(self, centres=self.centres @ turn.T + shift, axes=turn @ self.axes)

    def surface(self, slices: Array, angles: Array) -> tuple[Array, Array]:
        """(n, 3) points and normals, at radians from the left side round towards the back."""
        extents = np.maximum(self.extents[slices], 1e-3)
        ways = vectors(extents[:, 0] * np.cos(angles), extents[:, 4] * np.sin(angles))
        nearness = np.maximum(ways @ _SIDES.T, 0) / extents
        on, out = ways / nearness.max(axis=1, keepdims=True), unit(nearness**12 @ _SIDES)
        on, out = (np.einsum("nij,nj->ni", self.axes[slices, :, :2], each) for each in (on, out))
        return self.centres[slices] + on, out

    def clearance(self, points: Array) -> Array:
        """About how far outside it (..., 3) points are; under 0 for those inside."""
        local = ((points.reshape(-1, 3) - self.centres[:, None]) @ self.axes).astype(np.float32)
        above = np.maximum(np.abs(local[..., 2]) - 0.65 * (self.levels[1] - self.levels[0]), 0)
        near, gaps = np.nonzero(above < 0.08), np.full(above.shape, 0.08)
        aside = (local[near][:, :2] @ _SIDES.T - self.extents[near[0]]).max(axis=1)
        gaps[near] = np.where(above[near] > 0, np.hypot(np.maximum(aside, 0), above[near]), aside)
        return gaps.min(axis=0).reshape(points.shape[:-1])

    def gap_to(self, other: "Trunk") -> float:
        """From its front to another trunk."""
        slices, angles = np.meshgrid(np.arange(_SLICES), np.linspace(-np.pi, 0, 11))
        return float(other.clearance(self.surface(slices.ravel(), angles.ravel())[0]).min())
