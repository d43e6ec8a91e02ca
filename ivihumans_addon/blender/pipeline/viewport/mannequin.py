"""The stand-in figure: a few shaded triangles, in every pose of an average person's loops."""

from typing import NamedTuple

import numpy as np

from ....core.arrays import Array
from ....core.geometry import triangle_normals, turned
from ....core.motion.gaze import NECK_JOINTS
from ....core.motion.live.reference import REFERENCE
from ....core.motion.loops import reference_loops
from ....core.motion.low.stand_ins import low_poses
from ....core.motion.pose import SIGNS, Placement, Poses
from ....core.motion.skeleton import INDEX, REFERENCE_HEIGHT, SIDES

Ring = tuple[str, float, float, float]  # its joint; its height, half depth and half width

# In shares of the height, in the zero pose.
_LEG: list[Ring] = [
    ("foot", 0, 0.045, 0.025),
    ("lower_leg", 0.05, 0.022, 0.02),
    ("lower_leg", 0.27, 0.03, 0.029),
    ("upper_leg", 0.3, 0.033, 0.031),
    ("upper_leg", 0.52, 0.05, 0.047),
]
_ARM: list[Ring] = [
    ("hand", 0.42, 0.0, 0.0),
    ("hand", 0.46, 0.02, 0.014),
    ("lower_arm", 0.64, 0.023, 0.02),
    ("upper_arm", 0.78, 0.028, 0.026),
    ("upper_arm", 0.83, 0.0, 0.0),
]
_TORSO: list[Ring] = [
    ("hips", 0.48, 0.05, 0.09),
    ("spine", 0.62, 0.055, 0.075),
    ("upper_chest", 0.79, 0.06, 0.1),
    ("upper_chest", 0.83, 0.025, 0.03),
    ("head", 0.88, 0.024, 0.024),
]
_HEAD: list[Ring] = [
    ("head", 0.865, 0.0, 0.0),
    ("head", 0.89, 0.046, 0.038),
    ("head", 0.95, 0.058, 0.047),
    ("head", 0.985, 0.04, 0.033),
    ("head", 1.0, 0.0, 0.0),
]
_NOSE: list[Ring] = [("head", 0.91, 0, 0), ("head", 0.92, 0.03, 0.014), ("head", 0.955, 0, 0)]
_FAR_LEG: list[Ring] = [
    ("foot", 0, 0, 0),
    ("lower_leg", 0.28, 0.05, 0.05),
    ("upper_leg", 0.52, 0.06, 0.06),
]
_FAR_TORSO: list[Ring] = [
    ("hips", 0.48, 0.07, 0.11),
    ("chest", 0.8, 0.08, 0.15),
    ("chest", 0.86, 0, 0),
]
_FAR_HEAD: list[Ring] = [("head", 0.84, 0, 0), ("head", 0.94, 0.075, 0.065), ("head", 1.0, 0, 0)]


class MannequinMesh(NamedTuple):
    """One unit tall and facing +X."""

    points: Array  # (poses, v + 1, 3): the last is the neck, about which the head turns
    corners: Array  # (c, 3) of the triangles: the number of the point, its shade, 1 on the head


def _parts(detailed: bool) -> list[tuple[list[Ring], int, str, float, float]]:
    """The rings of each, how many sides it has, its joints' prefix, and its axis' x and y."""
    trunk, limbs = [(_FAR_TORSO, 4, 0.0), (_FAR_HEAD, 4, 0.0)], [(_FAR_LEG, 3, 0.05)]
    if detailed:
        trunk = [(_TORSO, 8, 0.0), (_HEAD, 8, 0.0), (_NOSE, 4, -0.055)]
        limbs = [(_LEG, 5, 0.05), (_ARM, 5, 0.105)]
    return [(rings, sides, "", 0.0, y) for rings, sides, y in trunk] + [
        (rings, sides, f"{side}_", sign * x, 0.0)
        for rings, sides, x in limbs
        for side, sign in zip(SIDES, SIGNS, strict=True)
    ]


def model(detailed: bool, low: bool = False) -> MannequinMesh:
    """Its poses are those of `reference_loops`, or else of `low_poses`."""
    poses = Poses.joined([low_poses(), Poses.zero(3)]) if low else reference_loops().poses
    placement, points, triangles, on_head = Placement(REFERENCE, poses), [], [], []
    for rings, sides, prefix, x, y in _parts(detailed):
        grid = len(points) + sides * np.arange(len(rings))[:, None] + np.arange(sides + 1) % sides
        quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)
        triangles.append(quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
        for name, height, depth, width in rings:
            joint = INDEX[prefix + name]
            for angle in 2 * np.pi * np.arange(sides) / sides:
                place = np.array([x + width * np.sin(angle), y - depth * np.cos(angle), height])
                offset = REFERENCE_HEIGHT * place - REFERENCE.skeleton.joints[joint]
                points.append(placement.point(joint, offset))
                on_head.append(name == "head")
    neck = placement.position(NECK_JOINTS[1])
    posed = turned(np.stack([*points, neck], axis=1), np.pi / 2) / REFERENCE_HEIGHT
    faces = np.concatenate(triangles)
    normals = triangle_normals(posed[-3, faces])  # of the zero pose
    areas = np.linalg.norm(normals, axis=1)
    shades, kept = 0.68 + normals @ (0.2, 0.1, 0.25) / (areas + 1e-12), areas > 1e-9
    numbers = faces[kept].ravel()
    return MannequinMesh(
        posed, np.column_stack([numbers, shades[kept].repeat(3), np.array(on_head)[numbers]])
    )
