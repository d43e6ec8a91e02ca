"""Which bone plays which joint of the canonical skeleton."""

from collections import Counter

import numpy as np

from ...arrays import Array
from ...problems import AuthoringError
from ..skeleton import JOINTS, NECK, SIDES, SPINE
from .naming import by_name, is_neck, is_rigify, rigify_map
from .rig import BoneMap, Rig
from .structure import by_structure

_LIMBS = ("upper_arm", "lower_arm", "upper_leg", "lower_leg", "foot")
REQUIRED = ("hips", "upper_chest", "head", *(f"{s}_{limb}" for s in SIDES for limb in _LIMBS))


def label(joint: str) -> str:
    return joint.replace("_", " ").title()


def map_bones(rig: Rig, upright: Array) -> BoneMap:
    """By names, then by structure. It may lack joints: `check_map` tells."""
    if set(JOINTS) <= rig.index.keys():
        return {joint: rig.index[joint] for joint in JOINTS}
    if is_rigify(rig):
        return rigify_map(rig, controls=True)
    found = by_name(rig)
    if any(joint not in found for joint in REQUIRED[2:]):
        for joint, bone in by_structure(rig, upright).items():
            if bone not in found.values():
                found.setdefault(joint, bone)
    return _with_trunk(rig, found)


def _with_trunk(rig: Rig, found: BoneMap) -> BoneMap:
    """The trunk is whatever joins the limbs, however its bones are named or numbered."""

    def fork(limb: str) -> int:
        pair = [found.get(f"{side}_{limb}", -1) for side in SIDES]
        return rig.fork(*pair)

    pelvis, chest = fork("upper_leg"), fork("upper_arm")
    if pelvis >= 0 and found.get("hips") not in rig.lineage(pelvis):
        found["hips"] = pelvis
    if chest < 0 and "head" in found:
        chest = rig.parents[found["head"]]
    if chest < 0 or "hips" not in found:
        return found
    collars = chest
    if is_neck(rig, chest) and rig.parents[chest] not in (-1, found["hips"]):
        chest = rig.parents[chest]  # A Biped's collar bones hang from its neck.
    found |= _spread(rig.below(found["hips"], chest), SPINE)
    if "head" in found:
        neck = rig.below(chest, found["head"])[:-1]
        found |= zip(NECK[:2], neck[:: max(len(neck) - 1, 1)], strict=False)
    for side in SIDES:
        if len(collar := rig.below(collars, found.get(f"{side}_upper_arm", -1))) > 1:
            found[f"{side}_shoulder"] = collar[0]
    return found


def _spread(bones: list[int], joints: tuple[str, ...]) -> BoneMap:
    """Bones shared evenly among joints, the last to the last."""
    count = min(len(bones), len(joints))
    places = (np.linspace(len(each) - 1, 0, count).round().astype(int) for each in (joints, bones))
    return {joints[joint]: bones[bone] for joint, bone in zip(*places, strict=True)}


def check_map(rig: Rig, bones: BoneMap) -> None:
    mend = "Choose them under Agents > Body > Bones."
    if missing := [label(joint) for joint in REQUIRED if joint not in bones]:
        raise AuthoringError(f"Armature '{rig.name}' has no bone for {', '.join(missing)}. {mend}")
    for bone, uses in Counter(bones.values()).items():
        if uses > 1:
            joints = " and ".join(label(joint) for joint in bones if bones[joint] == bone)
            raise AuthoringError(
                f"Armature '{rig.name}' has bone '{rig.bones[bone]}' for {joints}, "
                f"which need one each. {mend}"
            )
