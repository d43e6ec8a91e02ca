"""Skin weights: from the bones of MakeHuman's default rig to the canonical joints."""

import re

import numpy as np

from ...arrays import Array
from ...motion.signals import ease
from ...motion.skeleton import FINGERS, INDEX, JOINTS, SIDES, finger_joints
from ..skinning import pruned

# By the start of a bone's name. Any other bone is in the face.
_JOINTS: dict[str, dict[str, float]] = {
    "root|pelvis|spine05": {"hips": 1},
    "spine04": {"lower_spine": 1},
    "spine03": {"spine": 1},
    "spine02|breast": {"chest": 1},
    "spine01": {"upper_chest": 1},
    "neck01": {"neck": 1},
    "neck02": {"neck": 0.3, "upper_neck": 0.7},
    "neck03": {"upper_neck": 0.7, "head": 0.3},
    "eye": {"{}_eye": 1},
    "clavicle": {"{}_shoulder": 1},
    "shoulder": {"{}_shoulder": 0.75, "{}_upper_arm": 0.25},
    "upperarm": {"{}_upper_arm": 1},
    "lowerarm": {"{}_lower_arm": 1},
    "wrist|metacarpal": {"{}_hand": 1},
    "upperleg": {"{}_upper_leg": 1},
    "lowerleg": {"{}_lower_leg": 1},
    "foot": {"{}_foot": 1},
    "toe": {"{}_toes": 1},
    **{
        f"finger{number}-{bone}": {joint: 1}
        for number, finger in enumerate(FINGERS, 1)
        for bone, joint in enumerate(finger_joints("{}", finger), 1)
    },
}


def base_weights(
    bones: dict[str, tuple[Array, Array]], points: Array, groups: dict[str, Array]
) -> Array:
    """(base points, `JOINTS`) float32."""
    weights = np.zeros((len(points), len(JOINTS)), np.float32)
    for bone, (rows, values) in bones.items():
        joints = next((to for start, to in _JOINTS.items() if re.match(start, bone)), {"head": 1})
        for joint, share in joints.items():
            weights[rows, INDEX[joint.format(SIDES[bone.endswith(".R")])]] += share * values
    # One of MakeHuman's bones spans two of ours.
    low, high = (points[groups[f"joint-spine-{number}"], 2].mean() for number in (2, 1))
    lower = weights[:, INDEX["chest"]] * ease(points[:, 2], high - 0.04, low)
    weights[:, INDEX["chest"]] -= lower
    weights[:, INDEX["lower_chest"]] += lower
    for side in SIDES:
        eye = groups[f"helper-{side[0]}-eye"]
        weights[:, INDEX["head"]] += weights[:, INDEX[f"{side}_eye"]]
        weights[:, INDEX[f"{side}_eye"]] = weights[eye] = 0
        weights[eye, INDEX[f"{side}_eye"]] = 1
    weights[weights.sum(1) == 0, INDEX["hips"]] = 1
    return pruned(weights)
