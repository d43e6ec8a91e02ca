"""Fit two bodies into a hug: trunks that touch and do not overlap, and arms that go round them.

It is worked out for the two at once, in the frame of the first's root.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, unit
from .gait import bend_spine
from .gaze import NECK_JOINTS
from .hands import CUPPED, THUMB_UP, fingers_of, hand_turn
from .limbs import HandGoal, reach_goal
from .pose import (
    HANDS,
    LOWER_ARMS,
    LOWER_LEGS,
    SIGNS,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Placement,
    Poses,
    mirrored,
)
from .rotations import X, Z, rotate
from .signals import ease
from .touching import pad
from .trunks import Trunk

ON_BACK = np.vstack([1.5 * THUMB_UP[:3], 0.7 * CUPPED[3:]])  # a hand whose thumb lies flat
_ABOUT = np.diag([-1.0, -1.0, 1.0])
_CLOSINGS = (-3.0, 3.5)  # from leaning well away to leaning well in
# Radians of side lean, for the heads to pass, and metres by which the hips keep back, for bellies.
_STYLES = ((0.12, 0.0), (0.22, 0.0), (0.14, 0.05), (0.26, 0.05), (0.24, 0.1))
_CHEST = 18  # of the slices of a `Trunk`
_ALIKE = 0.09  # metres between two pairs of shoulders, within which each has one arm over
_ROUND_THE_BACK = np.radians([-35, -5, 15, 32, 48, 64])
_TWISTS = np.linspace(-1.55, 0.25, 7)
_ALONG_ARM = np.array([0.05, 0.35, 0.7, 1.0, 1.3, 1.6, 1.9])  # 1 is the elbow, and 2 the wrist
_TIPS = (2, 5, 8, 14)  # the last joints of the thumb and of three fingers, among a hand's
_RADII = np.array([0.115, 0.1, 0.088, 0.08, 0.078, 0.066, 0.05, 0.03, *[0.025] * 4])  # of an arm
_SLEEVE = 0.012  # metres by which a hand is off the measured skin, for its fingers and the cloth


class Arm(NamedTuple):
    """In the frame of its own root."""

    palm: Array
    fingers: Array
    facing: Array  # of the palm
    twist: float
    wide: Array  # where the palm is while the arm is open, clear of the one that it will cross


class Embrace(NamedTuple):
    pose: Poses  # one row, from the hips to the head
    arms: list[Arm]  # left and right
    overlap: float  # metres by which the trunks still do, leaning as far away as they can


def kneeling_drop(physique: Physique) -> float:
    """Metres by which the hips come down, for a knee to be on the ground."""
    thigh = physique.span(LOWER_LEGS[1])
    return float(physique.skeleton.joints[UPPER_LEGS[1], 2] - thigh - 0.05 * physique.size)


@lru_cache(maxsize=16)
def fit_embrace(
    bodies: tuple[Physique, ...], kneeling: tuple[bool, ...], ahead: float, right: float
) -> list[Embrace]:
    """The second faces the first, with its root so many metres ahead and to the right."""
    offset = np.array([-right, -ahead, 0.0])
    drops = [kneeling_drop(body) * kneels for body, kneels in zip(bodies, kneeling, strict=True)]
    shoulders = [
        b.skeleton.joints[UPPER_ARMS[0], 2] - d for b, d in zip(bodies, drops, strict=True)
    ]
    above = (shoulders[0] - shoulders[1]) * np.array([1, -1])
    upright = [Trunk.of(body) for body in bodies]

    def stand(closing: float, style: tuple[float, float]) -> tuple[list[Poses], list[Trunk]]:
        poses = [_stance(bodies[n], closing, *style, above[n], drops[n]) for n in range(2)]
        return poses, [upright[n].posed(bodies[n], poses[n]) for n in range(2)]

    def nearest(style: tuple[float, float]) -> tuple[float, list[Poses], list[Trunk]]:
        """With a cost, which is mostly how far apart the chests stay."""
        apart, touching = _CLOSINGS
        for _ in range(8):
            poses, trunks = stand(closing := (apart + touching) / 2, style)
            facing = [each.moved(_ABOUT, offset) for each in trunks[::-1]]
            clear = all(map(_is_clear, bodies, poses, trunks, facing))
            apart, touching = (closing, touching) if clear else (apart, closing)
        poses, trunks = stand(apart, style)
        chests = sum(each.centres[_CHEST, 1] for each in trunks)
        return chests + 0.15 * style[0] + 0.25 * style[1], poses, trunks

    _, poses, trunks = min(map(nearest, _STYLES), key=lambda each: each[0])

    # The lower arms first, and then the others round those.
    over = {
        (n, s): above[n] > 0 if abs(above[n]) > _ALIKE else s == 1 for n in (0, 1) for s in (0, 1)
    }
    arms: dict[tuple[int, int], tuple[Arm, Array]] = {}
    placed: list[list[Array]] = [[], []]  # (k, 4) points and radii along each one's arms
    for who, side in over:  # The shoulders are in the way from the start.
        points, radii = _along_arm(bodies[who], Placement(bodies[who], poses[who]), side)
        placed[who].append(np.append(points[0, 0], radii[0])[None])
    for who, side in sorted(over, key=over.__getitem__):
        facing = trunks[1 - who].moved(_ABOUT, offset)
        limbs = [each * (-1, -1, 1, 1) + np.append(offset, 0) for each in placed[1 - who]]
        level = bodies[1 - who].skeleton.joints[UPPER_ARMS[0], 2]
        level *= 0.93 if over[who, side] else 0.8
        obstacles = trunks[who], facing, np.vstack([*limbs, *placed[who][2:]])
        arms[who, side] = _arm_round(bodies[who], poses[who], side, level, *obstacles)
        placed[who].append(arms[who, side][1])

    def opened(who: int, side: int) -> Arm:
        (arm, own), theirs = arms[who, side], arms[1 - who, 1 - side][1]
        middle, reach = own[2:6, :3].mean(axis=0), bodies[who].arm
        away = unit((middle - theirs[2:6, :3].mean(axis=0) @ _ABOUT - offset) * (1, 0, 1))
        wide = np.array([own[3, 0] + 0.15 * SIGNS[side] * reach, -0.72 * reach, middle[2]])
        wide += reach * away * (0.15, 0, 0.24)
        wide[2] = min(wide[2], own[0, 2] + 0.05 * reach)  # not before the face
        return arm._replace(wide=wide)

    overlap = -trunks[0].gap_to(trunks[1].moved(_ABOUT, offset))
    return [Embrace(poses[who], [opened(who, 0), opened(who, 1)], overlap) for who in range(2)]


def _is_clear(body: Physique, pose: Poses, own: Trunk, other: Trunk) -> bool:
    """Its trunk, and its shoulders as they come forward with the arms."""
    placement = Placement(body, pose)
    shoulders = np.vstack([placement.position(joint) for joint in UPPER_ARMS])
    gaps = other.clearance(shoulders + body.arm * np.array([0, -0.1, -0.03]))
    return own.gap_to(other) > 0 and bool(gaps.min() > 0.07 * body.arm)


def _stance(
    body: Physique, closing: float, aside: float, back: float, above: float, drop: float
) -> Poses:
    """Its shoulders are so far `above` the other's. The taller stoops; the shorter turns aside."""
    pose, stoop, under = Poses.zero(1), np.clip(above, 0, 0.45), ease(-above, 0.08, 0.22)
    bow = 0.06 + 0.06 * closing + 1.2 * stoop - 0.12 * under + 2 * back
    pose.angles[0, 0] = 0.4 * bow, 0.2 * aside, 0.0
    bend_spine(pose.angles, np.array([0.6 * bow, aside, 0.0]))
    head = np.array([0.1 - 0.6 * bow + 0.9 * stoop, -0.5 * aside, 0.2 + 0.85 * under])
    pose.angles[NECK_JOINTS, 0] = np.outer([0.28, 0.28, 0.44], head)
    forward = (0.02 + 0.025 * closing - back) * body.size - 0.15 * stoop
    pose.shift[0] = 0.0, -forward, -(drop or 0.006 + 0.1 * stoop)
    pose.limit(slice(1, NECK_JOINTS[-1] + 1))
    return pose


def _arm_round(
    body: Physique, pose: Poses, side: int, level: float, own: Trunk, other: Trunk, limbs: Array
) -> tuple[Arm, Array]:
    """The hand goes as far round the back, and as near to `level`, as it can without cutting."""
    shoulder, top = (
        Placement(body, pose).position(UPPER_ARMS[side]),
        (other.levels < 1.15 * level).sum(),
    )

    def best_of(*choices: Array) -> tuple[Arm, Array, tuple[int, float]]:
        """Also returns its slice, and how far round that it is."""
        grid = np.meshgrid(*choices)
        slices, round_it, twists, off = (each.ravel() for each in grid)
        # A left arm goes round the other's right side.
        places, normals = other.surface(slices, round_it if side else np.pi - round_it)
        places += off[:, None] * normals
        slope = np.clip(2.5 * (places - shoulder)[:, 2] + 0.45, -0.6, 0.6)
        fingers = unit(SIGNS[side] * np.cross(normals, Z) + np.outer(slope, Z))
        rotations = hand_turn(fingers, -normals, side)
        palms = places + rotate(rotations, body.palm(side) - pad(body, side))
        tried = pose.rows(np.zeros(len(slices), np.int64))
        tried.angles[fingers_of(side)] = mirrored(ON_BACK, side)[:, None]
        goal = HandGoal(side, slice(None), np.ones(len(slices)), palms, rotations, True, twists)
        reach_goal(body, tried, goal)

        placement = Placement(body, tried)
        points, radii = _along_arm(body, placement, side)
        cut = np.maximum(radii[1:, None] - other.clearance(points[1:]), 0).sum(axis=0)
        cut += np.maximum(radii[3:5, None] - own.clearance(points[3:5]), 0).sum(axis=0)
        between = length(points[1:, :, None] - limbs[:, :3]) - limbs[:, 3] - radii[1:, None, None]
        cut += np.maximum(-between.min(axis=2), 0).sum(axis=0)
        missed = length(placement.point(HANDS[side], pad(body, side)) - places) + off
        askew = 1 - (rotate(placement.rotation(HANDS[side]), SIGNS[side] * X) * normals).sum(axis=1)
        cost = 40 * cut + 16 * missed + 0.8 * askew - 0.9 * round_it
        cost += 7 * np.abs(other.levels[slices] - level)
        best = int((cost + 1.5 * np.maximum((points[3] - shoulder)[:, 2], 0)).argmin())
        arm = Arm(palms[best], fingers[best], -normals[best], float(twists[best]), palms[best])
        return arm, np.column_stack([points[:, best], radii]), (slices[best], round_it[best])

    near, sleeves = np.array([-1, 0, 1]), _SLEEVE + 0.01 * np.arange(5)
    levels = np.arange(top - 1, -1, -2)[:9]
    rough, _, (row, angle) = best_of(levels, _ROUND_THE_BACK, _TWISTS, sleeves[:1])
    twists = rough.twist + 0.1 * np.arange(-2, 3)
    return best_of(np.clip(row + near, 0, top), angle + 0.13 * near, twists, sleeves)[:2]


def _along_arm(body: Physique, placement: Placement, side: int) -> tuple[Array, Array]:
    """(k, n, 3) points from the shoulder to the tips of cupped fingers, and their (k,) radii."""
    top, elbow, wrist = (placement.position(j[side]) for j in (UPPER_ARMS, LOWER_ARMS, HANDS))
    along = _ALONG_ARM[:, None, None]
    points = top + (elbow - top) * np.minimum(along, 1) + (wrist - elbow) * np.maximum(along - 1, 0)
    ends = (fingers_of(side).start + tip for tip in _TIPS)
    hand = [placement.point(HANDS[side], body.palm(side) * Z)]
    hand += [placement.point(end, 0.8 * body.bone(end)) for end in ends]
    return np.concatenate([points, hand]), _RADII * body.arm
