"""`Figure`: the body that is being dressed, and places on it."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ....arrays import Array
from ....geometry import unit
from ....motion.signals import ease
from ....motion.skeleton import (
    BIND_ANGLES,
    INDEX,
    MIRROR,
    PARTS,
    REFERENCE_HEIGHT,
    SIDES,
    SPINE,
    Part,
)
from ...generated.surface import along_chain, blend, bound_to
from ...look import Look
from ...model import Piece
from ..fitting import carried, fitted
from ..library import SKIN_POINTS, Asset, Library
from ..shape import Shaped
from .polygons import nearest

_ARMS = ((PARTS >= Part.LEFT_ARM) & (PARTS <= Part.RIGHT_HAND)).astype(np.float32)
_ARMS[[INDEX["left_shoulder"], INDEX["right_shoulder"]]] = 0


def on_arm(weights: Array) -> Array:
    """(n,) 0 on the trunk and the legs, and 1 on an arm."""
    return weights @ _ARMS


def on_left(points: Array) -> Array:
    """Those on the right mirrored."""
    return np.concatenate([np.abs(points[..., :1]), points[..., 1:]], -1)


class Figure:
    """Scaled to the reference height, so that one set of measures cuts clothes for everyone."""

    def __init__(self, library: Library, look: Look, shaped: Shaped) -> None:
        self.library, self.look, self._shaped = library, look, shaped
        self.scale = look.height / REFERENCE_HEIGHT
        own = shaped.skeleton
        self.skeleton = replace(own, joints=own.joints / self.scale, tips=own.tips / self.scale)
        self._joints = self.skeleton.posed(BIND_ANGLES)[0]
        self.points = shaped.points[:SKIN_POINTS] / self.scale
        self.weights = shaped.weights[:SKIN_POINTS]
        self.normals = shaped.normals[:SKIN_POINTS]
        self.arm = on_arm(self.weights)
        self.hip, self.knee, self.ankle, self.neck = (
            float(self.joint(name)[2])
            for name in ("left_upper_leg", "left_lower_leg", "left_foot", "neck")
        )

    def joint(self, name: str) -> Array:
        return self._joints[INDEX[name]]

    def level(self, share: float | Array) -> Array:
        """The height at which 0 is the hip joints and 1 the base of the neck."""
        return self.hip + np.asarray(share) * (self.neck - self.hip)

    def share(self, points: Array) -> Array:
        """The inverse of `level`."""
        return (points[..., 2] - self.hip) / (self.neck - self.hip)

    def down_arm(self, points: Array) -> Array:
        """0 at the shoulder, 1 at the wrist, and 0 on the trunk below the armpit."""
        shoulder = self.joint("left_upper_arm")
        arm, offsets = self.joint("left_hand") - shoulder, on_left(points) - shoulder
        return offsets @ arm / (arm @ arm)

    def fit(self, asset: Asset, slim: float = 0.0) -> Array:
        """`slim` takes in the sleeves and the shoulders by a share of their ease."""
        points = fitted(asset, self._shaped) / self.scale
        if slim:
            shoulders = ease(np.abs(points[:, 0]), 0.09, 0.16) * (points[:, 2] > self.level(0.7))
            share = slim * np.maximum(on_arm(asset.weights), shoulders)
            points = blend(points, carried(asset, self._shaped.points) / self.scale, share)
        return points

    @cached_property
    def trunk(self) -> Piece:
        """The skin of the trunk and the legs."""
        return self.skin((self.arm < 0.22) & (self.points[:, 2] < self.neck))

    @cached_property
    def head(self) -> Piece:
        return self.skin(self.weights[:, INDEX["head"]] > 0.5)

    def skin(self, within: Array) -> Piece:
        mesh, used = self.library.skin.only(self.library.skin.faces_within(within))
        slots = np.zeros(len(mesh.sizes), np.int64)
        points, weights = self.points[used], self.weights[used]
        return Piece(
            "", points, mesh.corners, mesh.sizes, slots, (), (), weights, mesh.uvs, grain=mesh.uvs
        )

    @cached_property
    def axis(self) -> Array:
        """(2,) where a plumb line runs inside the trunk."""
        points = self.trunk.points
        waist = points[np.abs(self.share(points) - 0.2) < 0.2, 1]
        return np.array([0, (waist.min() + waist.max()) / 2 + 0.01])

    @cached_property
    def _below_the_face(self) -> Array:
        bulk = self.weights[:, (PARTS != Part.LEFT_HAND) & (PARTS != Part.RIGHT_HAND)].sum(1)
        return np.flatnonzero((bulk > 0.95) & (self.weights[:, INDEX["head"]] < 0.5))

    def beneath(self, points: Array) -> tuple[Array, Array]:
        """The nearest places just under the skin, and their weights."""
        near = self._below_the_face[nearest(points, self.points[self._below_the_face])]
        normals = self.normals[near]
        height = np.sum((points - self.points[near]) * normals, 1, keepdims=True)
        return points - normals * np.maximum(height + 0.003, 0), self.weights[near]

    def cleared(self, points: Array, chosen: Array, gap: float) -> Array:
        """With those of an (n,) mask no nearer to the skin than a gap."""
        near = self._below_the_face[nearest(points[chosen], self.points[self._below_the_face])]
        height = np.sum((points[chosen] - self.points[near]) * self.normals[near], 1, keepdims=True)
        moved = points.copy()
        # What is inside keeps some of its depth, or the two sides of a collar would meet.
        moved[chosen] += self.normals[near] * 0.85 * np.maximum(1.5 * gap - height, 0)
        return moved

    def hanging(self, points: Array) -> Array:
        """Weights for cloth round the hips. Every layer has the same, so none crosses another.

        Below the hips it goes with the thighs, which lays a skirt on the lap.
        """
        x, y, z = np.moveaxis(points, -1, 0)
        spine = [self.joint(name)[2] for name in SPINE[:3]]
        upper = along_chain(z, ("hips", *SPINE[:3]), [(at - 0.06, at + 0.06) for at in spine])
        behind = ease(y - self.joint("left_upper_leg")[1], -0.06, 0.08)
        down = ease(self.hip - z, -0.07 + 0.05 * behind, 0.08 + 0.09 * behind)
        # Seated, the shins tuck the back of a skirt under the knees, and it sags between them.
        low = ease(z, self.knee + 0.3, self.knee - 0.05)
        shin = np.maximum(
            ease(z, self.knee + 0.04, self.knee - 0.08), 0.6 * low * ease(y, 0.04, 0.14)
        )
        down *= 1 - 0.09 * low * (1 - behind) * (1 - shin) * ease(np.abs(x), 0.025, 0)
        left, right = (
            blend(bound_to(f"{side}_upper_leg"), bound_to(f"{side}_lower_leg"), shin)
            for side in SIDES
        )
        return blend(
            upper, blend(right, left, ease(x / (0.055 - 0.028 * low), -1, 1)), down
        ).astype(np.float32)

    def shod(self, points: Array) -> Array:
        """Weights for shoes, and for the hems that lie on them."""
        ball, (x, y, z) = -self.joint("left_toes")[1], np.moveaxis(points, -1, 0)
        foot = along_chain(-y, ("left_foot", "left_toes"), [(ball - 0.03, ball + 0.02)])
        shin = ease(z + 0.3 * np.minimum(y + 0.03, 0), self.ankle - 0.015, self.ankle + 0.05)
        left = blend(foot, bound_to("left_lower_leg"), shin).astype(np.float32)
        return np.where(x[..., None] > 0, left, left[..., MIRROR])

    def hung(self, piece: Piece, share: float | Array = 1.0) -> Piece:
        """With `hanging` weights from the waist down."""
        taken = ease(self.share(piece.points), 0.45, 0.25) * ease(on_arm(piece.weights), 0.3, 0.1)
        taken *= share
        rows, weights = np.flatnonzero(taken), piece.weights.copy()
        weights[rows] = blend(weights[rows], self.hanging(piece.points[rows]), taken[rows])
        return replace(piece, weights=weights)

    def outwards(self, points: Array) -> Array:
        """Level directions from the trunk's axis."""
        return unit((points - (*self.axis, 0)) * (1, 1, 0))
