"""Work out a standing rest pose from the motion, for a skeleton whose own is no human pose.

Many captures rest with every bone along one axis, or in a heap, and only their frames turn the
bones into place. What a bone's own axes mean is then read from how it moves: a knee shows its
hinge by bending, and a foot its sole by standing.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from .. import rotations
from ..pose import FEET, HANDS, LOWER_ARMS, LOWER_LEGS, TOES, UPPER_ARMS, UPPER_LEGS
from ..rotations import X, Z
from ..skeleton import BODY_JOINTS, INDEX, JOINTS, PARENTS, SIDES
from .rig import BoneMap, Rig

_CHEST, _HEAD = INDEX["upper_chest"], INDEX["head"]
_ON_AXIS = 0.995  # a cosine


def stands(rig: Rig, bones: BoneMap, cosine: float = 0.7) -> bool:
    """Whether the rest pose has the trunk up, the legs down and the feet forwards."""
    at = {INDEX[joint]: rig.heads[bone] for joint, bone in bones.items()}
    hips, shoulders = ((at[left] + at[right]) / 2 for left, right in (UPPER_LEGS, UPPER_ARMS))
    up, left = unit(shoulders - hips), unit(at[UPPER_LEGS[0]] - at[UPPER_LEGS[1]])
    cosines = [unit(at[_HEAD] - hips) @ up, unit(at[UPPER_ARMS[0]] - at[UPPER_ARMS[1]]) @ left]
    for hip, knee, ankle in zip(UPPER_LEGS, LOWER_LEGS, FEET, strict=True):
        cosines += [unit(at[hip] - at[knee]) @ up, unit(at[knee] - at[ankle]) @ up]
    for foot, toes in zip(FEET, TOES, strict=True):
        # A skinned rig's tails are its importer's guesses.
        tip = at.get(toes, at[foot] if len(rig.skin) else rig.tails[bones[JOINTS[foot]]])
        if unit(tip - at[foot]) @ np.cross(left, up) < -0.3:
            return False
    return bool(np.min(cosines) > cosine and abs(left @ up) < 1 - cosine)


def standing_rig(rig: Rig, bones: BoneMap, matrices: Array) -> Rig:
    """The rig with its mapped bones at rest in the zero pose. `matrices` (n, b, 4, 4) have Z up."""
    study = _Study(rig, {INDEX[joint]: bone for joint, bone in bones.items()}, matrices)
    study.trunk()
    for side in range(2):
        study.leg(side)
        study.arm(side)
    rest, tails, places = rig.rest.copy(), rig.tails.copy(), {0: np.zeros(3)}
    for joint, bone in sorted(study.bones.items()):
        if joint not in study.stood:
            study.as_usual(joint)
        if joint:
            parent = study.parent(joint)
            offset = study.own(parent, study.at[joint] - study.at[parent])
            places[joint] = places[parent] + study.stood[parent] @ offset
        turn = study.stood[joint]
        rest[bone, :3, :3], rest[bone, :3, 3] = turn @ rest[bone, :3, :3], places[joint]
        tails[bone] = places[joint] + turn @ (rig.tails[bone] - rig.heads[bone])
    return replace(rig, rest=rest, tails=tails)


def nearest_axis(direction: Array) -> Array:
    axis = np.abs(direction).argmax()
    return np.eye(3)[axis] * (np.sign(direction[axis]) or 1)


def _on_axis(direction: Array) -> bool:
    return bool(np.abs(direction).max() > _ON_AXIS)


def _frame(up: Array, left: Array, square: bool) -> Array:
    """(3, 3) takes `up` to Z and `left` towards X. A `square` bone has both along its own axes."""
    left = unit(left - up * (left @ up))
    if square:
        left = nearest_axis(left)
        left = unit(left - up * (left @ up))
    return np.array([left, np.cross(up, left), up])


class _Study:
    """A bone's own space is the armature's, as it lies round that bone in the given rest pose."""

    def __init__(self, rig: Rig, bones: dict[int, int], matrices: Array) -> None:
        self.rig, self.bones = rig, bones
        self.at = {joint: matrices[:, bone, :3, 3] for joint, bone in bones.items()}
        self.turns = {
            joint: rotations.to_matrix(rotations.from_matrix(matrices[:, bone, :3, :3]))
            @ rig.rest[bone, :3, :3].T
            for joint, bone in bones.items()
        }
        self.stood: dict[int, Array] = {}  # (3, 3) from each bone's own space to the zero pose

    def parent(self, joint: int) -> int:
        parent = int(PARENTS[joint])
        return parent if parent in self.bones else self.parent(parent)

    def own(self, joint: int, vectors: Array, rows: Array | slice = slice(None)) -> Array:
        """(3,) the mean of (n, 3) vectors in a bone's own space."""
        return np.einsum("nij,ni->nj", self.turns[joint], vectors)[rows].mean(axis=0)

    def axis(self, joint: int, axis: Array) -> Array:
        """(n, 3) where one of the zero pose's axes points, for a joint that has been stood."""
        return self.turns[joint] @ (axis @ self.stood[joint])

    def toward(self, joint: int, child: int | None) -> Array:
        """(n, 3) along a bone, to the child or else to its tail. Zero if it has no length."""
        if child in self.bones:
            return unit(self.at[child] - self.at[joint])
        bone = self.bones[joint]
        return self.turns[joint] @ unit(self.rig.tails[bone] - self.rig.heads[bone])

    def trunk(self) -> None:
        at = self.at
        hips, shoulders = ((at[left] + at[right]) / 2 for left, right in (UPPER_LEGS, UPPER_ARMS))
        line, heights = unit(shoulders - hips), (at[_HEAD] - hips)[:, 2]
        upright = heights >= np.percentile(heights, 60)
        joints = [joint for joint in range(_HEAD + 1) if joint in self.bones]
        for joint, child in zip(joints, [*joints[1:], None], strict=True):
            # Someone who leans still holds their head level.
            level = joint == _HEAD and line[upright, 2].mean() > 0.7
            up = unit(self.own(joint, line * 0 + Z if level else line, upright))
            along = unit(self.own(joint, self.toward(joint, child)))
            along = along if along.any() else nearest_axis(up)
            square = _on_axis(along) and bool(along @ up > 0.75)
            left, right = UPPER_LEGS if joint < _CHEST else UPPER_ARMS
            across = self.own(joint, at[left] - at[right])
            self.stood[joint] = _frame(along if square else up, across, square)

    def _limb(self, joints: tuple[int, int, int], trunk: int, way: float) -> None:
        """`way` is 1 for a hinge that bends backwards. One that never bends hangs untwisted."""
        upper, lower = self.toward(*joints[:2]), self.toward(*joints[1:])
        hanging = rotations.between(self.axis(trunk, -Z), upper)
        hinge = way * np.cross(upper, lower) + 0.15 * rotations.rotate(hanging, self.axis(trunk, X))
        for joint, direction in zip(joints, (upper, lower), strict=False):
            along = unit(self.own(joint, direction))
            left = unit(self.own(joint, hinge))
            self.stood[joint] = _frame(-along, left, _on_axis(along) and np.abs(left).max() > 0.9)

    def leg(self, side: int) -> None:
        knee, foot, toes = LOWER_LEGS[side], FEET[side], TOES[side]
        self._limb((UPPER_LEGS[side], knee, foot), 0, 1.0)
        ankle, shin = self.at[foot], self.axis(knee, Z)
        flat = np.flatnonzero(ankle[:, 2] <= np.percentile(ankle[:, 2], 30))
        lean = shin[flat, 2]
        flat = flat[lean >= np.median(lean)]
        up = shin * 0 + Z if shin[flat, 2].mean() > 0.7 else shin
        ahead = self.toward(foot, toes)
        left = np.cross(up, ahead)
        if length(left[flat]).mean() < 0.3:  # it ends at the ankle, or under it
            left = self.axis(knee, X)
        for joint in {foot, toes} & self.bones.keys():
            sole = unit(self.own(joint, up, flat))
            self.stood[joint] = _frame(sole, self.own(joint, left, flat), False)

    def arm(self, side: int) -> None:
        elbow, hand = LOWER_ARMS[side], HANDS[side]
        self._limb((UPPER_ARMS[side], elbow, hand), _CHEST, -1.0)
        if hand not in self.bones:
            return
        forearm = unit(self.own(hand, self.axis(elbow, Z)))
        knuckle = INDEX[f"{SIDES[side]}_middle_proximal"]
        along = -unit(self.own(hand, self.toward(hand, knuckle)))
        along = along if along @ forearm > 0.5 else forearm
        left = self.own(hand, self.axis(elbow, X))
        # Where forearm and hand lie along one axis, a wrist that is not turned is likeliest.
        square = bool(_on_axis(along) and along @ self.stood[elbow][2] > _ON_AXIS)
        self.stood[hand] = _frame(along, left + 0.7 * square * self.stood[elbow][0], square)

    def as_usual(self, joint: int) -> None:
        """As it mostly lies on its parent, but that a finger is straight."""
        parent = self.parent(joint)
        up, left = (unit(self.own(joint, self.axis(parent, axis))) for axis in (Z, X))
        if joint >= BODY_JOINTS and "thumb" not in JOINTS[joint]:
            along = -unit(self.own(joint, self.toward(joint, None)))
            up = along if along.any() else up
        self.stood[joint] = _frame(up, left, False)
