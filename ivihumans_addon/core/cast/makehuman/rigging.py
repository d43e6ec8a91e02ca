"""Find a shaped base mesh's joints, give it a look's proportions, and move it to the bind pose."""

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from ...motion import rotations
from ...motion.rotations import inverse, multiply, rotate
from ...motion.skeleton import (
    BIND_ANGLES,
    FINGERS,
    INDEX,
    JOINTS,
    MIRROR,
    NECK,
    PARENTS,
    REFERENCE_HEIGHT,
    SPINE,
    Proportions,
    Skeleton,
    finger_joints,
    skeleton_of,
)
from .library import SKIN_POINTS, Library

CROWN = 881  # the base point on top of the head
_HEAD_HEIGHT = 0.2135  # metres from chin to crown at `REFERENCE_HEIGHT`, before `Proportions.head`
_SHOULDER_DROP = np.radians(8)  # MakeHuman's are raised with its arms, and would hang square
_CHIN_UP = np.radians(3)
_HAND = 0.106  # its length, as a share of the height
_FOOT = 0.122  # from the ankle to the toes, likewise
_ARM = ("left_shoulder", "left_upper_arm", "left_lower_arm", "left_hand")
_LEG = ("left_upper_leg", "left_lower_leg", "left_foot", "left_toes")
_TRUNK = [INDEX[name] for name in ("hips", *SPINE)]
_FLIP = np.array([-1.0, 1.0, 1.0])


def _bones(library: Library, points: Array) -> tuple[Array, Array]:
    """(j, 3) joints and tips, in MakeHuman's pose."""

    def at(name: str) -> Array:
        return points[library.groups[f"joint-{name}"]].mean(0)

    # MakeHuman's hip joints are a fifth farther apart than a pelvis's sockets.
    hip, knee, ankle = at("l-upper-leg") * (0.84, 1, 1), at("l-knee"), at("l-ankle")
    knee[1] = 0.2 * knee[1] + 0.4 * (hip[1] + ankle[1])  # or a straight leg would bend backwards
    ball = np.array([ankle[0], *(at("l-toe-2-1") + at("l-toe-4-1"))[1:] / 2])
    neck, head = at("neck"), at("head")
    back = np.array([at(name) for name in ("pelvis", "spine-3", "spine-2", "spine-1", "neck")])
    levels = hip[2] + np.array([0.08, 0.18, 0.3, 0.45, 0.59, 0.74]) * (neck[2] - hip[2])
    spine = [(0, np.interp(level, back[:, 2], back[:, 1]), level) for level in levels]
    eye = points[library.groups["helper-l-eye"]]
    eye = np.array([*at("l-eye")[:2], (eye[:, 2].min() + eye[:, 2].max()) / 2])
    # A higher pivot keeps the shoulder round when the arm hangs.
    shoulder = at("l-shoulder") + np.array([0, 0, 0.007 * points[CROWN, 2]])
    collar = (at("l-clavicle") + at("l-shoulder") * (0, 1, 1) + at("l-clavicle") * (1, 0, 0)) / 2
    chains: list[tuple[tuple[str, ...], list]] = [
        (
            ("hips", *SPINE, *NECK),
            [*spine, neck, (neck + head) / 2, head, (0, head[1], points[CROWN, 2])],
        ),
        (("left_eye",), [eye, eye - (0, 0.013, 0)]),
        (_ARM, [collar, shoulder, *map(at, ("l-elbow", "l-hand", "l-finger-3-1"))]),
        (_LEG, [hip, knee, ankle, ball, (ball[0], at("l-foot-2")[1], ball[2])]),
    ]
    for number, finger in enumerate(FINGERS, 1):
        knuckles = [at(f"l-finger-{number}-{bone}") for bone in (1, 2, 3, 4)]
        chains.append((finger_joints("left", finger), knuckles))
    joints, tips = np.zeros((2, len(JOINTS), 3))
    for names, places in chains:
        rows = [INDEX[name] for name in names]
        for array, values in ((joints, places[:-1]), (tips, places[1:])):
            array[MIRROR[rows]] = np.array(values) * _FLIP
            array[rows] = values
    return joints, tips


def _both(matrices: Array, name: str, matrix: Array) -> None:
    matrices[MIRROR[INDEX[name]]] = _FLIP[:, None] * matrix * _FLIP
    matrices[INDEX[name]] = matrix


def _chained(joints: Array, matrices: Array, root: Array) -> Array:
    """(j, 3) where the joints go when each bone is transformed by its matrix."""
    moved = np.tile(root, (len(joints), 1))
    for joint, parent in enumerate(PARENTS[1:], 1):
        moved[joint] = moved[parent] + matrices[parent] @ (joints[joint] - joints[parent])
    return moved


def _frame(along: Array, across: Array) -> Array:
    along = unit(along)
    across = unit(across - along * (across @ along))
    return np.stack([along, across, np.cross(along, across)], 1)


def _to_zero_pose(joints: Array, tips: Array) -> Array:
    """(j, 3, 3) how each bone turns from MakeHuman's pose to the canonical zero pose."""
    usual = skeleton_of(REFERENCE_HEIGHT)
    wanted, bones = unit(usual.tips - usual.joints), unit(tips - joints)
    turns = np.tile(np.eye(3), (len(JOINTS), 1, 1))
    knuckles = joints[INDEX["left_index_proximal"]] - joints[INDEX["left_little_proximal"]]
    forwards = {
        "left_upper_arm": bones[INDEX["left_lower_arm"]],
        "left_lower_arm": -bones[INDEX["left_upper_arm"]],
        "left_hand": knuckles,
    }
    _both(turns, "left_shoulder", rotations.matrix_of_angles(np.array([0, _SHOULDER_DROP, 0])))
    # MakeHuman's head is thrust forwards, and a gait's stoop would add to that.
    chest, head = joints[INDEX["upper_chest"]], joints[INDEX["head"]]
    lean = max(np.arctan2(chest[1] - head[1], head[2] - chest[2]) - 0.06, 0)
    leans = {"upper_chest": 0.3 * lean, "neck": lean, "upper_neck": lean, "head": _CHIN_UP}
    for name, angle in leans.items():
        turns[INDEX[name]] = rotations.to_matrix(rotations.about(rotations.X, -angle))
    for finger, closing in zip(FINGERS, (0.1, 0.07, 0.01, -0.06, -0.15), strict=True):
        rows = [INDEX[name] for name in finger_joints("left", finger)]
        wanted[rows] = unit(wanted[rows] + closing * rotations.Y)
    for name, forward in forwards.items():
        upright = _frame(-rotations.Z, -rotations.Y)
        _both(turns, name, upright @ _frame(bones[INDEX[name]], forward).T)
    for name in (*_LEG[:2], *(name for each in FINGERS for name in finger_joints("left", each))):
        joint = INDEX[name]
        before = turns[PARENTS[joint]]
        swing = rotations.between(before @ bones[joint], wanted[joint])
        _both(turns, name, rotations.to_matrix(swing) @ before)
    return turns


def _stretches(
    joints: Array, tips: Array, chin: float, usual: Skeleton, proportions: Proportions
) -> Array:
    """(j, 3, 3) how each bone is scaled, so that limbs and head have the look's measures."""
    stretches = np.tile(np.eye(3), (len(JOINTS), 1, 1))
    bones, wanted = tips - joints, length(usual.tips - usual.joints)

    def lengthen(names: tuple[str, ...], total: float) -> None:
        factor = total / sum(length(bones[INDEX[name]]) for name in names)
        for name in names:
            along = unit(bones[INDEX[name]])
            _both(stretches, name, np.eye(3) + (factor - 1) * np.outer(along, along))

    hip, ankle = usual.joints[INDEX[_LEG[0]], 2], joints[INDEX["left_foot"], 2]
    lengthen(_LEG[:2], hip - ankle)
    for name in _ARM[1:3]:
        lengthen((name,), 0.98 * wanted[INDEX[name]])
    # MakeHuman's women have very small feet.
    reach = _FOOT * usual.height / (joints[INDEX["left_foot"], 1] - tips[INDEX["left_toes"], 1])
    for name in _LEG[2:]:
        _both(stretches, name, np.diag([reach**0.3, reach**0.7, 1]))
    fingers = [name for finger in FINGERS for name in finger_joints("left", finger)]
    hand = sum(length(bones[INDEX[name]]) for name in ("left_hand", *fingers[6:9]))
    for name in ("left_hand", *fingers):
        _both(stretches, name, np.eye(3) * _HAND * usual.height / hand)
    head, crown = INDEX["head"], tips[INDEX["head"], 2]
    size = _HEAD_HEIGHT * proportions.head * usual.height / REFERENCE_HEIGHT / (crown - chin)
    size = float(size) ** 0.8
    stretches[[head, INDEX["left_eye"], INDEX["right_eye"]]] *= size
    stretches[INDEX["upper_neck"], [0, 1], [0, 1]] = size**0.5
    # The trunk takes up what is left of the height.
    neck = joints[INDEX["neck"], 2]
    above = joints[head, 2] - neck + size * (crown - joints[head, 2])
    stretches[_TRUNK, 2, 2] = (usual.height - above - hip) / (neck - joints[INDEX[_LEG[0]], 2])
    width = (0.98 * usual.joints[INDEX[_ARM[1]], 0] / joints[INDEX[_ARM[1]], 0]) ** 0.8
    stretches[_TRUNK, 0, 0] = np.linspace(proportions.hips**0.8, width, len(_TRUNK))
    _both(stretches, "left_shoulder", np.diag([width, 1, 1]))
    return stretches


def _turned(points: Array, weights: Array, turns: Array, shifts: Array) -> tuple[Array, Array]:
    """Skin by dual quaternions, which keep a joint's volume. Also each point's rotation."""
    turns = turns * np.sign(turns[:, :1])
    duals = 0.5 * multiply(np.column_stack([np.zeros(len(shifts)), shifts]), turns)
    blended = (weights @ np.hstack([turns, duals]).astype(np.float32)).astype(float)
    blended /= length(blended[:, :4])[:, None]
    real, dual = blended[:, :4], blended[:, 4:]
    return rotate(real, points) + 2 * multiply(dual, inverse(real))[:, 1:], real


def rigged(
    library: Library, points: Array, height: float, proportions: Proportions
) -> tuple[Skeleton, Array, Array, Array]:
    """The skeleton, the points in the bind pose and in MakeHuman's, and each one's rotation."""
    floor = points[:SKIN_POINTS, 2].min()
    points = (points - (0, 0, floor)) * (height / (points[CROWN, 2] - floor))
    joints, tips = _bones(library, points)
    chin = points[library.groups["joint-jaw"], 2].mean() - 0.003 * height
    usual, weights = skeleton_of(height, proportions), library.weights
    stretches = _stretches(joints, tips, chin, usual, proportions)
    stretched = _chained(joints, stretches, joints[0])
    shifts = stretched - np.einsum("jab,jb->ja", stretches, joints)
    blend = weights @ np.hstack([stretches.reshape(-1, 9), shifts]).astype(np.float32)
    unposed = np.einsum("nab,nb->na", blend[:, :9].reshape(-1, 3, 3), points) + blend[:, 9:]
    bones = np.einsum("jab,jb->ja", stretches, tips - joints)

    turns = _to_zero_pose(stretched, stretched + bones)
    zero = _chained(stretched, turns, np.zeros(3))
    foot, toes = INDEX["left_foot"], INDEX["left_toes"]
    zero -= (0, zero[foot, 1], zero[foot, 2] - joints[foot, 2])
    low = points[:SKIN_POINTS, 2] < joints[foot, 2] / 3
    sole = unposed[:SKIN_POINTS][low, 1] - stretched[foot, 1]
    along = (0.85 * sole.max(), zero[toes, 1], sole.min())
    contacts = np.array([(zero[foot, 0], y, 0) for y in along])
    ends = zero + np.einsum("jab,jb->ja", turns, bones)
    skeleton = Skeleton(height, zero, ends, np.array([contacts, contacts * _FLIP]))

    places, bound = skeleton.posed(BIND_ANGLES)
    turns = bound @ turns
    shifts = places - np.einsum("jab,jb->ja", turns, stretched)
    posed, turned = _turned(unposed, weights, rotations.from_matrix(turns), shifts)
    # A straighter neck is a little taller.
    scale = height / posed[:SKIN_POINTS, 2].max()
    skeleton = Skeleton(height, zero * scale, ends * scale, skeleton.contacts * scale)
    return skeleton, posed * scale, unposed * scale, turned
