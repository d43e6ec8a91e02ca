"""Recognising bones by name.

It knows those of Mixamo, Rocketbox (3ds Max's Biped), Renderpeople, Character Creator, Unreal, VRM,
Rigify, MakeHuman and BVH.
"""

import re
from collections import Counter

from ..skeleton import FINGERS, SIDES, finger_joints
from .rig import BoneMap, Rig

# The likeliest name comes first: "shoulder" is the upper arm only where nothing else is.
_LIMBS = {
    "upper_leg": ("upperleg", "upleg", "thigh", "femur", "hip", "leg"),
    "lower_leg": ("lowerleg", "lowleg", "shin", "calf", "knee", "tibia", "leg"),
    "foot": ("foot", "ankle"),
    "toes": ("toebase", "toes", "toe", "ball"),
    "upper_arm": ("upperarm", "uparm", "arm", "shldr", "humerus", "shoulder"),
    "lower_arm": ("lowerarm", "lowarm", "forearm", "elbow", "radius"),
    "hand": ("wrist", "hand"),
    "eye": ("eye", "faceeye"),
}
_MIDDLE = {"hips": ("hips", "pelvis", "hip"), "head": ("head",)}
_FINGERS = {"little": ("little", "pinky"), "middle": ("middle", "mid")}
# Rokoko's LeftFinger2Proximal. Only the thumb's first joint is its metacarpal.
_NUMBERED = ("fingermetacarpal", "fingerproximal", "fingermedial", "fingerdistal")
_PREFIXES = {"def", "org", "mixamorig", "bip", "j", "adj", "c", "f", "cc", "base", "b", "bone"}
_SIDE_WORDS = {"left": "left", "l": "left", "right": "right", "r": "right"}


def _parsed(name: str) -> tuple[str, str, str]:
    """A name's side, its words run together, and its digits."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", re.split(r"[:|]", name)[-1])
    words = [word.lower() for word in words]
    side = next((_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS), "")
    words = [word for word in words if word not in _SIDE_WORDS]
    while len(words) > 1 and (words[0] in _PREFIXES or words[0].isdigit()):
        words.pop(0)
    digits = "".join(word for word in words if word.isdigit())
    return side, "".join(word for word in words if not word.isdigit()), digits


def _unprefixed(bones: tuple[str, ...]) -> list[str]:
    """Without what nearly all begin with, such as "rp_eric_rigged_001_"."""
    starts = Counter(name[: gap.end()] for name in bones for gap in re.finditer(r"[_ .-]", name))
    shared = (start for start, count in starts.items() if count > 0.8 * len(bones))
    prefix = max(shared, key=len, default="")
    return [name.removeprefix(prefix) for name in bones]


def is_neck(rig: Rig, bone: int) -> bool:
    return _parsed(_unprefixed(rig.bones)[bone])[1] == "neck"


def by_name(rig: Rig) -> BoneMap:
    """The limbs, hips, head, eyes and fingers that have a known name."""
    names = [_parsed(name) for name in _unprefixed(rig.bones)]
    order = sorted(
        range(len(names)), key=lambda bone: (bone not in rig.skinned, len(rig.lineage(bone)))
    )
    named: dict[tuple[str, str], list[int]] = {}
    for bone in order:
        named.setdefault(names[bone][:2], []).append(bone)
    found: BoneMap = {}
    wanted = [("", joint, words) for joint, words in _MIDDLE.items()]
    wanted += [(side, f"{side}_{j}", words) for side in SIDES for j, words in _LIMBS.items()]
    for side, joint, words in wanted:
        matches = (bone for word in words for bone in named.get((side, word), ()))
        if (bone := next((b for b in matches if b not in found.values()), None)) is not None:
            found[joint] = bone
    # Character Creator's Pelvis carries only the legs. Its parent, Hip, has the spine too.
    if {"hips", "head"} <= found.keys():
        both = rig.fork(found["hips"], found["head"])
        if both >= 0 and names[both][1] in _MIDDLE["hips"]:
            found["hips"] = both
    for side in SIDES:
        if (toe := found.get(f"{side}_toes")) is not None:
            # One toe of five, turned alone, would tear the foot.
            peers = [b for b in rig.children[rig.parents[toe]] if names[b][1] == names[toe][1]]
            if len(peers) > 1:
                del found[f"{side}_toes"]
        if (hand := found.get(f"{side}_hand")) is not None:
            found |= _fingers(rig, names, side, hand)
    return found


def _fingers(rig: Rig, names: list[tuple[str, str, str]], side: str, hand: int) -> BoneMap:
    found: BoneMap = {}
    # A Biped counts its fingers from 0: Finger0, Finger01 and Finger02 are the thumb.
    is_biped = any(names[bone][1:] == ("finger", "0") for bone in rig.children[hand])
    for number, finger in enumerate(FINGERS, 1):
        first = str(number - is_biped)
        words = _FINGERS.get(finger, (finger,))
        chain = [
            bone
            for bone in rig.family(hand)
            for _, word, digits in [names[bone]]
            if (any(each in word for each in words) and (number == 1 or "metacarpal" not in word))
            or (word == "finger" and digits[:1] == first and (is_biped or len(digits) == 2))
            or (word in _NUMBERED[number > 1 :] and digits == str(number))
        ]
        if chain:  # Helpers branch off a finger, as Unreal's index_01_half_l does.
            tip = max(chain, key=lambda bone: (len(rig.lineage(bone)), -len(names[bone][1])))
            line = [bone for bone in rig.lineage(tip) if bone in chain]
            line = line if len(line) > 1 else chain
            found |= zip(finger_joints(side, finger), line, strict=False)
    return found


def is_rigify(rig: Rig) -> bool:
    """Whether this is a generated Rigify rig, with its controls."""
    return {"torso", "thigh_fk.L", "upper_arm_fk.L", "ORG-thigh.L"} <= rig.index.keys()


def rigify_map(rig: Rig, controls: bool) -> BoneMap:
    """The FK controls, to animate, or the bones that show the result of every control, to read."""
    if controls:
        spine = sorted(name for name in rig.bones if re.fullmatch(r"spine_fk\.\d+", name))
        # The spine's controls run both ways from the torso. Those that lead to the legs stay put.
        to_legs = rig.lineage(rig.index["ORG-thigh.L"])
        above = [name for name in spine if rig.index[name] not in to_legs]
        names = {"hips": "torso", "neck": "neck", "head": "head"}
        names |= zip(("upper_chest", "lower_chest", "spine"), above[::-1], strict=False)
    else:
        joints = ("hips", "spine", "lower_chest", "upper_chest", "neck", "upper_neck", "head")
        names = {joint: f"ORG-spine.{n:03}".removesuffix(".000") for n, joint in enumerate(joints)}
    prefix, suffix = ("", "_fk") if controls else ("ORG-", "")
    limbs = {"upper_leg": "thigh", "lower_leg": "shin", "foot": "foot", "toes": "toe"}
    limbs |= {"upper_arm": "upper_arm", "lower_arm": "forearm", "hand": "hand"}
    for side, letter in zip(SIDES, "LR", strict=True):
        for joint, name in limbs.items():
            fk = f"{prefix}{name}{suffix}.{letter}"
            names[f"{side}_{joint}"] = fk if fk in rig.index else f"{name}.{letter}"
        names[f"{side}_shoulder"] = f"{prefix}shoulder.{letter}"
        names[f"{side}_eye"] = f"{prefix}eye.{letter}"
        for finger in FINGERS:
            stem = "thumb" if finger == "thumb" else "f_" + finger.replace("little", "pinky")
            for number, joint in enumerate(finger_joints(side, finger), 1):
                names[joint] = f"{prefix}{stem}.{number:02}.{letter}"
    return {joint: rig.index[name] for joint, name in names.items() if name in rig.index}
