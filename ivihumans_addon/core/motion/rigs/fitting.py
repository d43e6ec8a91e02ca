"""The canonical skeleton with one rig's own proportions, whatever pose the rig rests in."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import unit
from ...problems import AuthoringError
from .. import rotations
from ..flesh import Flesh
from ..pose import (
    EYES,
    FEET,
    HANDS,
    LOWER_ARMS,
    LOWER_LEGS,
    SHOULDERS,
    SIGNS,
    TOES,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
)
from ..rotations import IDENTITY, X, Y, Z, about, between, inverse, multiply, rotate
from ..skeleton import BODY_JOINTS, INDEX, JOINTS, PARENTS, SIDES, Skeleton, skeleton_of
from .mapping import check_map
from .naming import is_rigify
from .rig import BoneMap, Rig

_HEAD = INDEX["head"]


@dataclass(frozen=True, eq=False)
class Fit:
    rig: Rig
    bones: dict[int, int]  # from joint to bone
    physique: Physique
    axes: Array  # (3, 3) turns the armature's space into the body's
    scale: float  # metres in a unit of the armature
    pivots: Array  # (j, 3) metres: the joints in the rest pose, along the body's axes
    bind: Array  # (j, 4) the rotation of each joint in the rest pose

    def in_body(self, points: Array) -> Array:
        return points @ self.axes.T * self.scale


def fit_rig(rig: Rig, bone_map: BoneMap, scale: float) -> Fit:
    check_map(rig, bone_map)
    bones = {INDEX[joint]: bone for joint, bone in bone_map.items()}
    axes = _body_axes(rig, bones)
    heads, tails, skin = (points @ axes.T * scale for points in (rig.heads, rig.tails, rig.skin))
    pivots = np.zeros((len(JOINTS), 3))
    pivots[list(bones)] = heads[list(bones.values())]
    for eye in set(EYES) & bones.keys() if is_rigify(rig) else ():
        # Rigify's eye control is a target in front of the face, which circles the eyeball.
        pivots[eye] = heads[rig.index.get("ORG-" + rig.bones[bones[eye]], bones[eye])]
    # A missing joint of the trunk sits on the next one, whose bone then turns for both.
    following = {joint: joint + 1 for joint in (*range(1, _HEAD), *SHOULDERS)}
    for joint in sorted(following.keys() - bones.keys(), reverse=True):
        pivots[joint] = pivots[following[joint]]
    for joint in {*HANDS, *TOES} - bones.keys():
        pivots[joint] = tails[bones[PARENTS[joint]]]
    for joint in (*LOWER_LEGS, *FEET, *LOWER_ARMS, *HANDS):
        if np.linalg.norm(pivots[joint] - pivots[PARENTS[joint]]) < 1e-6 * scale:
            raise AuthoringError(
                f"Bone '{rig.bones[bones[PARENTS[joint]]]}' of armature '{rig.name}' has no length "
                "to the next joint. Choose another under Agents > Body > Bones."
            )

    bind = np.tile(IDENTITY, (len(JOINTS), 1))
    for side in range(2):
        _bind_leg(bind, pivots, side)
        _bind_arm(bind, pivots, bones, side)
    bind[BODY_JOINTS:] = bind[np.repeat(HANDS, (len(JOINTS) - BODY_JOINTS) // 2)]
    soles = [_sole(pivots, bind, skin, side, TOES[side] in bones) for side in range(2)]
    floor = pivots[FEET[0], 2] + soles[0][0, 2]
    crown = skin[:, 2].max() if len(skin) else floor + (pivots[_HEAD, 2] - floor) / 0.905
    average = skeleton_of(float(crown - floor)).joints

    joints = np.zeros((len(JOINTS), 3))
    for joint, parent in enumerate(PARENTS[1:], 1):
        offset = rotate(inverse(bind[parent]), pivots[joint] - pivots[parent])
        if joint not in bones and (joint in EYES or joint >= BODY_JOINTS):
            offset = average[joint] - average[parent]
        elif joint not in bones and joint in TOES:
            offset = soles[TOES.index(joint)][1]
        joints[joint] = joints[parent] + offset
    joints -= np.mean([joints[FEET[side]] + soles[side][0] * Z for side in range(2)], axis=0)
    contacts = np.array([joints[FEET[side]] + soles[side] for side in range(2)]) * (1, 1, 0)
    for side in range(2):  # legs of unequal length both reach the ground
        joints[[FEET[side], TOES[side]], 2] -= joints[FEET[side], 2] + soles[side][0, 2]
    skeleton = Skeleton(float(crown - floor), joints, joints, contacts)
    physique = Physique(skeleton, _girth(pivots, skin), Flesh(pivots, skin))
    return Fit(rig, bones, physique, axes, scale, pivots, bind)


def _body_axes(rig: Rig, bones: dict[int, int]) -> Array:
    """Rigs are built along their axes, so a direction near one is taken to be it."""

    def snapped(direction: Array, cosine: float) -> Array:
        direction = unit(direction)
        axis = np.abs(direction).argmax()
        nearest = np.eye(3)[axis] * np.sign(direction[axis])
        return nearest if nearest @ direction > cosine else direction

    left, right, head, *feet = (rig.heads[bones[joint]] for joint in (*UPPER_LEGS, _HEAD, *FEET))
    up = snapped(head - np.mean(feet, axis=0), 0.9)
    across = snapped(left - right - up * ((left - right) @ up), 0.995)
    if abs(np.linalg.det([across, np.cross(up, across), up])) < 0.5:
        raise AuthoringError(
            f"Armature '{rig.name}' does not rest with its legs side by side under its head. "
            "Check the bones under Agents > Body > Bones."
        )
    return np.array([across, np.cross(up, across), up])


def _along(frame: Array, direction: Array) -> Array:
    """The frame, turned the shortest way so that its -Z lies along a direction."""
    return multiply(between(rotate(frame, -Z), unit(direction)), frame)


def _framed(direction: Array, across: Array) -> Array:
    """The rotation that takes -Z along a direction, and X as near as it can to `across`."""
    z = -unit(direction)
    x = unit(across - z * (across @ z))
    return rotations.from_matrix(np.column_stack([x, np.cross(z, x), z]))


def _bind_leg(bind: Array, pivots: Array, side: int) -> None:
    hip, knee, ankle, toes = (joint[side] for joint in (UPPER_LEGS, LOWER_LEGS, FEET, TOES))
    ahead = pivots[toes] - pivots[ankle]
    splay = np.arctan2(ahead[0], -ahead[1]) if -ahead[1] > 0.3 * np.linalg.norm(ahead) else 0.0
    bind[[ankle, toes]] = about(Z, splay)
    bind[hip] = _along(about(Z, 0.5 * splay), pivots[knee] - pivots[hip])
    bind[knee] = _along(bind[hip], pivots[ankle] - pivots[knee])


def _bind_arm(bind: Array, pivots: Array, bones: dict[int, int], side: int) -> None:
    shoulder, elbow, wrist = (joint[side] for joint in (UPPER_ARMS, LOWER_ARMS, HANDS))
    upper, lower = unit(pivots[elbow] - pivots[shoulder]), unit(pivots[wrist] - pivots[elbow])
    bind[shoulder] = _along(IDENTITY, upper)
    hinge = np.cross(lower, upper)
    if hinge @ rotate(bind[shoulder], X) > 0.25:  # an elbow that rests bent shows its own axis
        bind[shoulder] = _framed(upper, hinge)
    bind[[elbow, wrist]] = _along(bind[shoulder], lower)
    index, middle, little = (
        INDEX[f"{SIDES[side]}_{finger}_proximal"] for finger in ("index", "middle", "little")
    )
    if {index, middle, little} <= bones.keys():
        length = pivots[middle] - pivots[wrist]
        shown = _framed(length, np.cross(length, pivots[little] - pivots[index]))
        # A small difference is the shape of the hand; a large one is a wrist that rests turned.
        if abs(shown @ bind[wrist]) < np.cos(np.radians(12) / 2):
            bind[wrist] = shown


def _sole(pivots: Array, bind: Array, skin: Array, side: int, has_toes: bool) -> Array:
    """(3, 3) the heel, the ball and the tip from the ankle, along the foot's own axes."""
    ankle, to_foot = pivots[FEET[side]], inverse(bind[FEET[side]])
    shin = float(np.linalg.norm(ankle - pivots[LOWER_LEGS[side]]))
    toes = rotate(to_foot, pivots[TOES[side]] - ankle)
    reach = max(-toes[1], 0.3 * shin)
    # With no mesh to measure, the ground is at the armature's origin if that is at all likely.
    ground = (
        -ankle[2] if 0 <= ankle[2] + toes[2] + 0.02 * shin < 0.2 * shin else toes[2] - 0.05 * shin
    )
    heel, tip = 0.4 * reach, -reach * (1.45 if has_toes else 1.2)
    shoe = rotate(to_foot, skin[skin[:, 2] < ankle[2]] - ankle)
    inner = abs(ankle[0] - pivots[list(FEET), 0].mean())
    near = (shoe[:, 0] * SIGNS[side] > -inner) & (np.abs(shoe[:, 0]) < reach)
    shoe = shoe[near & (np.abs(shoe[:, 1]) < 2.6 * reach)]
    if len(shoe) > 3:
        ground = shoe[:, 2].min()
        underside = shoe[shoe[:, 2] < 0.75 * ground]
        heel, tip = 0.9 * underside[:, 1].max(), 0.98 * underside[:, 1].min()
    ball = max(toes[1], 0.95 * tip) if has_toes else 0.95 * tip
    return np.outer([max(heel, 0.1 * reach), ball, min(tip, ball - 0.01 * reach)], Y) + ground * Z


def _girth(pivots: Array, skin: Array) -> float:
    """Half the width of the body at the hips, leaving out the arms."""
    hips, shoulder = pivots[list(UPPER_LEGS)].mean(axis=0), pivots[UPPER_ARMS[0]]
    level = skin[np.abs(skin[:, 2] - hips[2]) < 0.15 * (shoulder[2] - hips[2])]
    widths = np.sort(np.abs(level[:, 0] - hips[0]))
    widths = widths[widths < 2 * (shoulder[0] - hips[0])]
    gaps = np.flatnonzero(np.diff(widths) > 0.25 * (shoulder[0] - hips[0]))
    gaps = gaps[widths[gaps] > pivots[UPPER_LEGS[0], 0] - hips[0]]
    return float(widths[gaps[0] if len(gaps) else -1]) if len(widths) else 0.0
