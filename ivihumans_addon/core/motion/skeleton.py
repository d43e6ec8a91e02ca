"""The canonical skeleton: joints, body parts, limits, and where the joints are.

Axes. The person faces -Y, +X is their left and +Z is up. The soles are at z = 0.

Zero pose. Upright, legs straight, feet flat and forwards, arms hanging straight down, palms to
the thighs, thumbs forwards. In it every joint's frame is parallel to the body's axes.

Angles. A joint's rotation in its parent's frame is a twist about Z followed by a swing, whose
rotation vector is (x, y, 0): R = exp(x, y, 0) Rz(z). Unlike Euler angles, this has no gimbal lock
short of a half turn. So +x bows the spine, lowers the gaze and the toes, bends the knee and swings
a limb backwards; +y leans the spine to the left, brings a left limb inwards and curls the left
fingers; +z turns to the left. A right joint mirrors its left one as (x, -y, -z).

Bind pose. The built-in human is modelled, and its armature rests, at `BIND_ANGLES`: an A-pose.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array
from .rotations import matrix_of_angles


class Part(IntEnum):
    """The eight parts by which motions are mixed."""

    TORSO = 0
    HEAD = 1  # with the neck and the eyes
    LEFT_ARM = 2
    RIGHT_ARM = 3
    LEFT_HAND = 4  # the fingers; the wrist belongs to the arm
    RIGHT_HAND = 5
    LEFT_LEG = 6
    RIGHT_LEG = 7


ARM_PARTS, HAND_PARTS = (Part.LEFT_ARM, Part.RIGHT_ARM), (Part.LEFT_HAND, Part.RIGHT_HAND)


SIDES = ("left", "right")
SPINE = ("lower_spine", "spine", "lower_chest", "chest", "upper_chest")
NECK = ("neck", "upper_neck", "head")
FINGERS = ("thumb", "index", "middle", "ring", "little")

_Range = tuple[float, float]
_Joint = tuple[str, str, Part, tuple[_Range, _Range, _Range]]
_FIXED = (0, 0)


def finger_joints(side: str, finger: str) -> tuple[str, ...]:
    """The names of a finger's three joints, from the palm outwards."""
    if finger == "thumb":
        return tuple(f"{side}_thumb_{bone}" for bone in ("metacarpal", "proximal", "distal"))
    return tuple(f"{side}_{finger}_{bone}" for bone in ("proximal", "intermediate", "distal"))


# Name, parent, part, and the ranges of x, y and z in degrees.
_MIDDLE: list[_Joint] = [
    ("hips", "", Part.TORSO, ((-180, 180), (-180, 180), (-180, 180))),
    ("lower_spine", "hips", Part.TORSO, ((-12, 25), (-10, 10), (-8, 8))),
    ("spine", "lower_spine", Part.TORSO, ((-10, 22), (-10, 10), (-10, 10))),
    ("lower_chest", "spine", Part.TORSO, ((-8, 16), (-9, 9), (-14, 14))),
    ("chest", "lower_chest", Part.TORSO, ((-8, 14), (-8, 8), (-15, 15))),
    ("upper_chest", "chest", Part.TORSO, ((-8, 12), (-8, 8), (-15, 15))),
    ("neck", "upper_chest", Part.HEAD, ((-22, 25), (-16, 16), (-22, 22))),
    ("upper_neck", "neck", Part.HEAD, ((-20, 18), (-14, 14), (-22, 22))),
    ("head", "upper_neck", Part.HEAD, ((-28, 25), (-14, 14), (-42, 42))),
]
_LEFT: list[_Joint] = [
    ("left_eye", "head", Part.HEAD, ((-25, 35), _FIXED, (-40, 40))),
    ("left_shoulder", "upper_chest", Part.LEFT_ARM, ((-20, 10), (-35, 10), (-25, 20))),
    ("left_upper_arm", "left_shoulder", Part.LEFT_ARM, ((-170, 60), (-165, 55), (-95, 90))),
    ("left_lower_arm", "left_upper_arm", Part.LEFT_ARM, ((-150, 2), (-6, 6), (-80, 80))),
    ("left_hand", "left_lower_arm", Part.LEFT_ARM, ((-25, 35), (-70, 80), (-45, 45))),
    ("left_upper_leg", "hips", Part.LEFT_LEG, ((-125, 35), (-50, 30), (-40, 50))),
    ("left_lower_leg", "left_upper_leg", Part.LEFT_LEG, ((-2, 150), _FIXED, (-15, 15))),
    ("left_foot", "left_lower_leg", Part.LEFT_LEG, ((-40, 55), (-25, 30), (-25, 25))),
    ("left_toes", "left_foot", Part.LEFT_LEG, ((-70, 30), (-10, 10), _FIXED)),
]


def _left_fingers() -> list[_Joint]:
    thumb = (
        ((-30, 35), (-15, 50), (-40, 15)),
        ((-10, 55), (-10, 35), _FIXED),
        ((-15, 75), (-10, 35), _FIXED),
    )
    other = (
        ((-20, 20), (-25, 90), _FIXED),
        (_FIXED, (0, 105), _FIXED),
        (_FIXED, (-5, 80), _FIXED),
    )
    joints: list[_Joint] = []
    for finger in FINGERS:
        names = finger_joints("left", finger)
        ranges = thumb if finger == "thumb" else other
        for name, parent, limits in zip(names, ("left_hand", *names[:2]), ranges, strict=True):
            joints.append((name, parent, Part.LEFT_HAND, limits))
    return joints


def _on_the_right(joint: _Joint) -> _Joint:
    name, parent, part, (x, y, z) = joint
    return (
        name.replace("left_", "right_"),
        parent.replace("left_", "right_"),
        Part[part.name.replace("LEFT_", "RIGHT_")],
        (x, (-y[1], -y[0]), (-z[1], -z[0])),
    )


_BODY = [*_MIDDLE, *_LEFT, *map(_on_the_right, _LEFT)]
_ALL = [*_BODY, *_left_fingers(), *map(_on_the_right, _left_fingers())]

JOINTS = tuple(joint[0] for joint in _ALL)  # a parent comes before its children
BODY_JOINTS = len(_BODY)  # the fingers come after these
INDEX = {name: index for index, name in enumerate(JOINTS)}
PARENTS: Array = np.array([INDEX.get(joint[1], -1) for joint in _ALL])  # (j,); -1 for the hips
PARTS: Array = np.array([joint[2] for joint in _ALL])  # (j,) `Part`
LIMITS: Array = np.radians([joint[3] for joint in _ALL])  # (j, 3, 2) least and most x, y, z
FREE: Array = LIMITS[..., 1] > LIMITS[..., 0]  # (j, 3) bool: the degrees of freedom
MIRROR: Array = np.array(  # (j,) the same joint on the other side
    [
        INDEX[n.replace("left", "right") if "left" in n else n.replace("right", "left")]
        for n in JOINTS
    ]
)

BIND_ANGLES: Array = np.zeros((len(JOINTS), 3))  # (j, 3) radians
BIND_ANGLES[[INDEX["left_upper_arm"], INDEX["right_upper_arm"]], 1] = np.radians([-40, 40])


@dataclass(frozen=True)
class Proportions:
    """Factors on an average adult of the same height."""

    legs: float = 1.0  # length; the trunk takes up the difference
    arms: float = 1.0  # length
    shoulders: float = 1.0  # width
    hips: float = 1.0  # width
    head: float = 1.0  # size


@dataclass(frozen=True, eq=False)
class Skeleton:
    """One person's skeleton in the zero pose, in metres."""

    height: float
    joints: Array  # (j, 3)
    tips: Array  # (j, 3) where each joint's bone ends
    contacts: Array  # (2, 3, 3) by `SIDES`: the heel, the ball and the toe of a sole, at z = 0

    def posed(self, angles: Array) -> tuple[Array, Array]:
        """(j, 3) angles to positions (j, 3) and rotations (j, 3, 3), about the fixed hips."""
        rotations = matrix_of_angles(angles)
        positions = self.joints.copy()
        for joint, parent in enumerate(PARENTS[1:], 1):
            offset = self.joints[joint] - self.joints[parent]
            positions[joint] = positions[parent] + rotations[parent] @ offset
            rotations[joint] = rotations[parent] @ rotations[joint]
        return positions, rotations


REFERENCE_HEIGHT = 1.75  # metres: the person whom the measures below describe

# From the left wrist: each finger's first joint, its direction and the lengths of its bones.
_HAND = {
    "thumb": ((-0.006, -0.018, -0.022), (-0.3, -0.52, -0.8), (0.040, 0.032, 0.028)),
    "index": ((0.0, -0.029, -0.094), (0.0, -0.04, -1.0), (0.039, 0.024, 0.022)),
    "middle": ((0.002, -0.009, -0.097), (0.0, 0.0, -1.0), (0.043, 0.027, 0.023)),
    "ring": ((0.0, 0.011, -0.094), (0.0, 0.03, -1.0), (0.040, 0.025, 0.022)),
    "little": ((-0.003, 0.029, -0.087), (0.0, 0.08, -1.0), (0.031, 0.020, 0.020)),
}


def skeleton_of(height: float, proportions: Proportions | None = None) -> Skeleton:
    """The skeleton of a person who is `height` metres from the soles to the crown."""
    shape = proportions or Proportions()
    hip = 0.915 * shape.legs
    crown = np.array([0.0, 0.0, REFERENCE_HEIGHT])
    neck = REFERENCE_HEIGHT - 0.256 * shape.head

    def on_trunk(x: float, y: float, share: float) -> Array:
        return np.array([x, y, hip + share * (neck - hip)])

    shoulder = on_trunk(0.172 * shape.shoulders, 0.012, 0.875)
    elbow = shoulder - (0, 0, 0.29 * shape.arms)
    wrist = elbow - (0, 0, 0.25 * shape.arms)
    track = 0.088 * shape.hips
    eye = crown + shape.head * np.array([0.032, -0.066, -0.116])
    chains: list[tuple[tuple[str, ...], list]] = [
        (
            ("hips", *SPINE, *NECK),
            [
                on_trunk(0, 0.0, 0.08),
                on_trunk(0, 0.004, 0.2),
                on_trunk(0, 0.004, 0.33),
                on_trunk(0, 0.008, 0.47),
                on_trunk(0, 0.014, 0.62),
                on_trunk(0, 0.02, 0.79),
                on_trunk(0, 0.022, 1.0),
                crown + shape.head * np.array([0, 0.014, -0.21]),
                crown + shape.head * np.array([0, 0.008, -0.165]),
                crown + shape.head * np.array([0, 0.008, 0]),
            ],
        ),
        (("left_eye",), [eye, eye - (0, 0.013, 0)]),
        (
            ("left_shoulder", "left_upper_arm", "left_lower_arm", "left_hand"),
            [on_trunk(0.025, 0.0, 0.91), shoulder, elbow, wrist, wrist - (0, 0, 0.095)],
        ),
        (
            ("left_upper_leg", "left_lower_leg", "left_foot", "left_toes"),
            [
                (track, 0, hip),
                (track, 0, 0.085 + 0.495 * (hip - 0.085)),
                (track, 0, 0.085),
                (track, -0.135, 0.025),
                (track, -0.2, 0.025),
            ],
        ),
    ]
    for finger, (root, direction, lengths) in _HAND.items():
        along = np.outer(np.cumsum([0, *lengths]), np.divide(direction, np.linalg.norm(direction)))
        chains.append((finger_joints("left", finger), list(wrist + root + along)))

    joints, tips = np.zeros((2, len(JOINTS), 3))
    for names, points in chains:
        rows = [INDEX[name] for name in names]
        for array, values in ((joints, points[:-1]), (tips, points[1:])):
            array[MIRROR[rows]] = np.array(values) * (-1, 1, 1)
            array[rows] = values
    sole = np.array([(track, 0.055, 0), (track, -0.135, 0), (track, -0.195, 0)])
    scale = height / REFERENCE_HEIGHT
    contacts = np.array([sole, sole * (-1, 1, 1)])
    return Skeleton(height, joints * scale, tips * scale, contacts * scale)
