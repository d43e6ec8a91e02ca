"""Recognising bones with unknown names by the shape of the armature."""

from itertools import combinations, pairwise

import numpy as np

from ...arrays import Array
from ..skeleton import FINGERS, SIDES, finger_joints
from .rig import BoneMap, Rig


def by_structure(rig: Rig, upright: Array) -> BoneMap:
    """Whatever limbs can be found. `upright` (3, 3) turns the armature's space so that Z is up."""
    used = {each for bone in rig.skinned for each in rig.lineage(bone)} or set(
        range(len(rig.bones))
    )
    bones = np.array(sorted(used), np.int64)
    if len(bones) < 2:
        return {}
    heads, tails = rig.heads @ upright.T, rig.tails @ upright.T
    axis = int(np.ptp(heads[bones, :2], axis=0).argmax())
    floor = min(heads[bones, 2].min(), tails[bones, 2].min())
    middle = (heads[bones, axis].min() + heads[bones, axis].max()) / 2
    up, height = heads[:, 2] - floor, heads[bones, 2].max() - floor

    halves: list[BoneMap] = []
    tips = []
    for sign in (1, -1):
        out = sign * (heads[:, axis] - middle)
        own = bones[out[bones] > 0.02 * height]
        high = own[up[own] > 0.35 * height]
        if not len(high):
            return {}
        depth = np.array([len(rig.lineage(bone)) for bone in own])
        finger = int(high[out[high].argmax()])
        while below := used.intersection(rig.children[finger]):  # An arm may hang straight down.
            finger = max(sorted(below), key=lambda bone: len(rig.family(bone)))
        tips.append((own[np.argmin(up[own] - 0.02 * height * depth)], finger, out))
    hips, chest = (rig.fork(tips[0][limb], tips[1][limb]) for limb in range(2))
    for toe, finger, out in tips:
        half = _leg(rig.below(hips, toe), up, out, heads, height)
        halves.append(half | _arm(rig, rig.below(chest, finger), used, out, heads, tails))

    feet = [(half["foot"], half.get("toes")) for half in halves if "foot" in half]
    forwards = sum(
        (tails[foot] if toes is None else heads[toes]) - heads[foot] for foot, toes in feet
    )
    left = np.cross((0, 0, 1), forwards if feet else (0, -1, 0))[axis]
    found: BoneMap = {}
    for side, half in zip(SIDES, halves if left >= 0 else halves[::-1], strict=True):
        found |= {f"{side}_{joint}": bone for joint, bone in half.items()}
        if "hand" in half:
            found |= _fingers(rig, side, half["hand"], used, heads)
    if chest >= 0:
        arms = {each for _, finger, _ in tips for each in rig.below(chest, finger)}
        above = [b for b in rig.family(chest)[1:] if b in used and arms.isdisjoint(rig.lineage(b))]
        if above:
            neck = rig.below(chest, max(above, key=lambda bone: up[bone]))
            forks = (bone for bone in neck if len(used.intersection(rig.children[bone])) > 1)
            found["head"] = next(forks, neck[-1])
    return found


def _leg(chain: list[int], up: Array, out: Array, heads: Array, height: float) -> BoneMap:
    def descends(bone: int, child: int) -> bool:
        drop = up[bone] - up[child]
        return drop > max(0.8 * np.linalg.norm(heads[bone] - heads[child]), 0.02 * height)

    pairs = pairwise(chain)
    thigh = next((b for b, child in pairs if out[b] > 0.015 * height and descends(b, child)), None)
    if thigh is None:
        return {}
    chain = chain[chain.index(thigh) + 1 :]
    foot = next((bone for bone in chain if up[bone] < 0.28 * up[thigh] + 0.02 * height), None)
    if foot is None or foot == chain[0]:
        return {"upper_leg": thigh}
    between, beyond = chain[: chain.index(foot)], chain[chain.index(foot) + 1 :]
    knee = min(between, key=lambda bone: abs(2 * up[bone] - up[thigh] - up[foot]))
    leg = {"upper_leg": thigh, "lower_leg": knee, "foot": foot}
    return leg | ({"toes": beyond[0]} if beyond else {})


def _arm(
    rig: Rig, chain: list[int], used: set[int], out: Array, heads: Array, tails: Array
) -> BoneMap:
    """The two long bones of nearly one length."""
    palms = [n for n, bone in enumerate(chain) if len(used.intersection(rig.children[bone])) > 2]
    chain = chain[: palms[-1] + 1] if palms else chain
    if len(chain) < 2:
        return {}
    points = np.array([*heads[chain], tails[chain[-1]]])

    def fitness(joints: tuple[int, ...]) -> float:
        upper, lower = np.linalg.norm(np.diff(points[list(joints)], axis=0), axis=1)
        return min(upper, lower) - abs(upper - lower)

    options = [
        joints
        for joints in combinations(range(len(points)), 3)
        if out[chain[joints[0]]] > 0.15 * out[chain[-1]]
        and (not palms or joints[2] == len(chain) - 1)
    ]
    # A last bone's tail is only a guess in most formats, so it serves only where nothing else does.
    options = [joints for joints in options if joints[2] < len(chain)] or options
    if not options:
        return {}
    names = ("upper_arm", "lower_arm", "hand")
    best = max(options, key=fitness)
    return {name: chain[n] for name, n in zip(names, best, strict=True) if n < len(chain)}


def _fingers(rig: Rig, side: str, hand: int, used: set[int], heads: Array) -> BoneMap:
    ends = [b for b in rig.family(hand)[1:] if b in used and used.isdisjoint(rig.children[b])]
    chains = [rig.below(hand, end)[-3:] for end in ends]
    if len(chains) != len(FINGERS):
        return {}
    thumb = min(chains, key=lambda chain: np.linalg.norm(heads[chain[0]] - heads[hand]))
    chains.sort(key=lambda chain: np.linalg.norm(heads[chain[0]] - heads[thumb[len(thumb) // 2]]))
    chains.sort(key=lambda chain: chain is not thumb)
    return {
        joint: bone
        for finger, chain in zip(FINGERS, chains, strict=True)
        for joint, bone in zip(finger_joints(side, finger), chain, strict=False)
    }
