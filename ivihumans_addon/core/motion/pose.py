"""Poses of the canonical skeleton over time, in the frame of the agent's root."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..geometry import length
from . import rotations
from .flesh import Flesh
from .signals import mix
from .skeleton import INDEX, JOINTS, LIMITS, PARENTS, REFERENCE_HEIGHT, SIDES, Skeleton

Each = Any  # a float for one agent, or an (a,) array for several

SIGNS = (1.0, -1.0)  # by `SIDES`: the direction of X in which that side lies
_LEG_SHARE = 0.83 / REFERENCE_HEIGHT  # hip to ankle, of the height
# A degree inside the limits, which is room for the error of reduced keys.
_WITHIN = (LIMITS + np.minimum(np.radians(1.0), np.diff(LIMITS) / 2) * (1, -1)).tolist()


def pair(name: str) -> tuple[int, int]:
    """The indices of a joint on the left and on the right."""
    left, right = (INDEX[f"{side}_{name}"] for side in SIDES)
    return left, right


EYES, SHOULDERS, UPPER_ARMS, LOWER_ARMS, HANDS = map(
    pair, ("eye", "shoulder", "upper_arm", "lower_arm", "hand")
)
UPPER_LEGS, LOWER_LEGS, FEET, TOES = map(pair, ("upper_leg", "lower_leg", "foot", "toes"))
_KNUCKLES = pair("middle_proximal")


def mirrored(angles: Array | tuple[float, float, float], side: int) -> Array:
    """Angles stated for the left, as they are on this side."""
    return np.asarray(angles) * (1.0, SIGNS[side], SIGNS[side])


@dataclass(frozen=True, eq=False)
class Physique:
    """What motion needs to know of a body. Metres.

    That of several bodies has an axis for them just before x, y and z, and broadcasts.
    """

    skeleton: Skeleton
    girth: Each = 0.0  # half the width at the hips, which the hands must clear; 0 if unknown
    flesh: Flesh | None = None

    @classmethod
    def together(cls, bodies: Sequence["Physique"]) -> "Physique":
        own = [vars(body.skeleton) for body in bodies]
        arrays = (np.stack([each[n] for each in own], -2) for n in ("joints", "tips", "contacts"))
        heights: Each = np.array([each["height"] for each in own])
        return cls(Skeleton(heights, *arrays), np.array([body.girth for body in bodies]))

    def bone(self, joint: int) -> Array:
        """(3,) from a joint's parent to it, in the zero pose."""
        return self.skeleton.joints[joint] - self.skeleton.joints[PARENTS[joint]]

    def span(self, joint: int) -> Each:
        return length(self.bone(joint))

    @cached_property
    def leg(self) -> Each:
        return self.span(LOWER_LEGS[0]) + self.span(FEET[0])

    @cached_property
    def arm(self) -> Each:
        return self.span(LOWER_ARMS[0]) + self.span(HANDS[0])

    @property
    def gait_height(self) -> Each:
        """The height of an average person with these legs."""
        return self.leg / _LEG_SHARE

    @property
    def size(self) -> Each:
        """The legs against those of a person of 1.75 m."""
        return self.gait_height / REFERENCE_HEIGHT

    def palm(self, side: int) -> Array:
        """(3,) from the wrist to the middle of what the hand holds, in the zero pose."""
        hand = np.clip(self.span(_KNUCKLES[side]), 0.1 * self.arm, 0.4 * self.arm)
        return np.multiply.outer(hand, [-0.333 * SIGNS[side], 0.0, -0.887])


@dataclass(frozen=True, eq=False)
class Poses:
    """The arrays are changed in place. Those of several agents have (n, a) in place of n."""

    angles: Array  # (j, n, 3) radians, as the skeleton defines them
    shift: Array  # (n, 3) metres from where the hips are in the zero pose

    @classmethod
    def zero(cls, *shape: int) -> "Poses":
        return cls(np.zeros((len(JOINTS), *shape, 3)), np.zeros((*shape, 3)))

    def agent(self, index: int) -> "Poses":
        return Poses(self.angles[:, :, index], self.shift[:, index])

    def rows(self, rows: slice | Array) -> "Poses":
        return Poses(self.angles[:, rows], self.shift[rows])

    @classmethod
    def joined(cls, parts: Sequence["Poses"]) -> "Poses":
        """One after another."""
        angles = np.concatenate([part.angles for part in parts], axis=1)
        return cls(angles, np.concatenate([part.shift for part in parts]))

    def at(self, places: Array) -> "Poses":
        """Between the rows, at (n,) places from 0 up to the last row's number."""
        rows = np.minimum(places.astype(np.int64), len(self.shift) - 2)
        before, after, share = self.rows(rows), self.rows(rows + 1), (places - rows)[:, None]
        return Poses(mix(before.angles, after.angles, share), mix(before.shift, after.shift, share))

    def closed(self) -> "Poses":
        """A loop: any difference between the first row and the last is spread through them all."""
        ramp, angles, shift = (
            np.linspace(-0.5, 0.5, len(self.shift))[:, None],
            self.angles,
            self.shift,
        )
        return Poses(
            angles - ramp * (angles[:, -1:] - angles[:, :1]), shift - ramp * (shift[-1] - shift[0])
        )

    def limit(self, joints: slice | list[int] = slice(None)) -> None:
        for joint in np.arange(len(JOINTS))[joints].tolist():
            for axis, (least, most) in enumerate(_WITHIN[joint]):
                angles = self.angles[joint, ..., axis]
                np.minimum(np.maximum(angles, least, out=angles), most, out=angles)


class Placement:
    """Forward kinematics, worked out for each joint when it is first asked for."""

    def __init__(self, physique: Physique, poses: Poses) -> None:
        self._physique, self._poses = physique, poses
        self._rotations = {0: rotations.from_angles(poses.angles[0])}
        self._positions = {0: physique.skeleton.joints[0] + poses.shift}

    def rotation(self, joint: int) -> Array:
        if joint not in self._rotations:
            own = rotations.from_angles(self._poses.angles[joint])
            self._rotations[joint] = rotations.multiply(self.rotation(PARENTS[joint]), own)
        return self._rotations[joint]

    def position(self, joint: int) -> Array:
        if joint not in self._positions:
            self._positions[joint] = self.point(PARENTS[joint], self._physique.bone(joint))
        return self._positions[joint]

    def point(self, joint: int, offset: Array) -> Array:
        """(n, 3) a point fixed to a joint, `offset` from it in the zero pose."""
        return self.position(joint) + rotations.rotate(self.rotation(joint), offset)
