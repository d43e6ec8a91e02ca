"""Inverse kinematics: legs to the planted feet, and hands to their goals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors
from . import rotations
from .feet import Foot, lowered_heel
from .pose import (
    FEET,
    HANDS,
    LOWER_ARMS,
    LOWER_LEGS,
    SHOULDERS,
    SIGNS,
    TOES,
    UPPER_ARMS,
    UPPER_LEGS,
    Each,
    Physique,
    Placement,
    Poses,
    mirrored,
)
from .rotations import X, Z, about, inverse, multiply, rotate, to_angles
from .signals import draped, ease, mix, smooth

_STRAIGHT = 0.9985  # of its length: the furthest that a leg is asked to stretch
_HIPS_RISE = 1.2  # m/s² at which hips that come down to a foot are caught again
_DORSIFLEXION = np.radians(28)  # past this the heel comes up


@dataclass(frozen=True, eq=False)
class HandGoal:
    """Where a palm should be, in the root's frame, over some rows."""

    side: int
    rows: slice
    weight: Array  # (r,)
    position: Array  # (r, 3)
    rotation: Array  # (r, 4) of the hand, which the wrist follows as far as it can
    resting: bool = False  # gives way to any layer that wants the arm
    twist: Array | float = -0.3  # radians of a left upper arm; more turns the elbow down and in


def hinge_angles(distance: Array, upper: Each, lower: Each) -> tuple[Array, Array]:
    """How far a limb that spans `distance` bends, and how far its upper bone leads that line."""
    cosine = (distance**2 - upper**2 - lower**2) / (2 * upper * lower)
    bend = np.arccos(np.clip(cosine, -0.85, 1))
    return bend, np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))


def shrug(way: Array, side: int) -> Array:
    """The collar bone follows a hand that goes high or far forwards: `way` is in arms' lengths."""
    angles = vectors(0.0, -0.35 * ease(way[:, 2], -0.2, 1), -0.38 * ease(-way[:, 1], 0.4, 1.2))
    return mirrored(angles, side)


def forearm_roll(hand: Array) -> Array:
    """The forearm takes most of the twist in a hand's (n, 4) rotation on it."""
    return np.clip(0.62 * to_angles(hand)[:, 2], -1.3, 1.3)


def _two_bones(
    offset: Array, upper: Each, lower: Each, twist: Array | float, way: float, soft: Array | float
) -> tuple[Array, Array]:
    """The upper bone's rotation and the hinge's angle that put a limb's end at `offset`.

    The last `soft` of the length is approached ever more slowly, so the hinge never snaps straight.
    """
    full = upper + lower
    distance = length(offset)
    over = np.maximum(distance / full - (1 - soft), 0)
    distance = distance - full * (over - 0.7 * soft * np.tanh(over / (0.7 * soft)))
    bend, lead = hinge_angles(distance, upper, lower)
    aim = rotations.between(-Z, unit(offset))
    return multiply(aim, about(Z, twist), about(X, -way * lead)), way * bend


def lower_hips(
    physique: Physique, poses: Poses, feet: Sequence[Foot], held: Array, rate: float
) -> None:
    """Bring the hips down until both feet are in reach. Where `held` is 1 they are left alone."""
    placement = Placement(physique, poses)
    excess = np.zeros(held.shape)
    for side, foot in enumerate(feet):
        offset = placement.position(UPPER_LEGS[side]) - foot.ankle
        reach = _STRAIGHT * (physique.span(LOWER_LEGS[side]) + physique.span(FEET[side]))
        level = offset[..., 0] ** 2 + offset[..., 1] ** 2
        highest = np.sqrt(np.maximum(reach**2 - level, (0.45 * reach) ** 2))
        excess = np.maximum(excess, offset[..., 2] - highest - 0.6 * reach * foot.aloft)
    lowered = draped(excess, 0.08 * rate, _HIPS_RISE / rate**2)
    poses.shift[..., 2] -= smooth(lowered, 0.13 * rate, 0.13 * rate) * (1 - held)


def lower_heels(physique: Physique, poses: Poses, feet: Sequence[Foot], slack: Array) -> None:
    """Keep a rising heel as low as the leg allows, and so the knee almost straight.

    `slack` (2, n, a) is the share of its rise that it may give up.
    """
    placement, reach = Placement(physique, poses), _STRAIGHT * physique.leg
    for side, foot in enumerate(feet):
        most = np.maximum(-foot.toes * slack[side], 0)
        if not most.any():
            continue
        # By the law of cosines, in the plane in which the foot turns about its ball.
        ankle = -physique.bone(TOES[side])
        hip = placement.position(UPPER_LEGS[side]) - foot.ankle
        hip = rotate(inverse(foot.rotation), hip) + ankle
        sides = 2 * length(hip[..., 1:]) * length(ankle[..., 1:]) + 1e-9
        widest = np.arccos(
            np.clip((length(hip) ** 2 + length(ankle) ** 2 - reach**2) / sides, -1, 1)
        )
        drop = (
            widest + np.arctan2(hip[..., 1], hip[..., 2]) - np.arctan2(ankle[..., 1], ankle[..., 2])
        )
        drop = most * np.tanh(np.maximum(drop, 0) / (most + 1e-9))
        foot.ankle[:], foot.rotation[:] = lowered_heel(physique, side, foot, drop)
        foot.toes[:] += drop


def plant_feet(physique: Physique, poses: Poses, feet: Sequence[Foot], free: Array) -> None:
    """Set the legs' angles. Where `free` (2, n, a) is 1, a leg keeps those that it has."""
    placement, shape = Placement(physique, poses), poses.shift.shape[:-1]
    to_hips = inverse(placement.rotation(0))

    def listed(values: Each, *size: int) -> Array:
        return np.broadcast_to(values, (*shape, *size)).flatten().reshape(-1, *size)

    for side, foot in enumerate(feet):
        joints = [UPPER_LEGS[side], LOWER_LEGS[side], FEET[side], TOES[side]]
        offset = rotate(to_hips, foot.ankle - placement.position(joints[0])).reshape(-1, 3)
        rotation = multiply(to_hips, foot.rotation).reshape(-1, 4)
        twist = np.clip(0.75 * (foot.yaw - poses.angles[0, ..., 2]), -0.65, 0.65).ravel()
        soft = 1 - _STRAIGHT + 0.04 * foot.aloft.ravel()
        knuckle, toes = listed(physique.bone(joints[3]), 3), foot.toes.flatten()
        upper, lower = (listed(physique.span(joint)) for joint in joints[1:3])
        angles, numbers = np.zeros((4, len(toes), 3)), np.arange(len(toes))
        rows: Array | slice = slice(None)
        for _ in range(4):
            thigh, knee = _two_bones(
                offset[rows], upper[rows], lower[rows], twist[rows], 1.0, soft[rows]
            )
            ankle = to_angles(multiply(inverse(multiply(thigh, about(X, knee))), rotation[rows]))
            angles[0, rows], angles[1, rows, 0], angles[2, rows] = to_angles(thigh), knee, ankle
            angles[3, rows, 0] = toes[rows]
            strain = -_DORSIFLEXION - ankle[:, 0]
            rows, strain = numbers[rows][strain > 0], strain[strain > 0]
            if not len(strain):
                break
            strain *= 0.6 * ease(strain, -0.05, 0.1)
            raised = multiply(rotation[rows], about(X, strain))
            offset[rows] += rotate(rotation[rows], knuckle[rows]) - rotate(raised, knuckle[rows])
            rotation[rows] = raised
            toes[rows] -= strain
        angles = angles.reshape(4, *shape, 3)
        if free[side].any():
            angles = mix(angles, poses.angles[joints], free[side][..., None])
        poses.angles[joints] = angles


def reach_goal(physique: Physique, poses: Poses, goal: HandGoal) -> None:
    """Turn one arm so that its palm is on the goal, as far as its length and limits allow."""
    side, shown = goal.side, poses.rows(goal.rows)
    joints = [SHOULDERS[side], UPPER_ARMS[side], LOWER_ARMS[side], HANDS[side]]
    solved = Poses(shown.angles.copy(), shown.shift)
    placement = Placement(physique, solved)
    chest = inverse(placement.rotation(joints[0]))
    way = rotate(chest, goal.position - placement.position(joints[1])) / physique.arm
    solved.angles[joints[0]] = shrug(way, side)

    placement = Placement(physique, solved)
    to_shoulder = inverse(placement.rotation(joints[0]))
    target = rotate(to_shoulder, goal.position - placement.position(joints[1]))
    lengths = physique.span(joints[2]), physique.span(joints[3])
    palm = physique.palm(side)
    furthest = 0.99 * physique.arm + np.linalg.norm(palm)
    target *= np.minimum(furthest / np.maximum(length(target), 1e-6), 1)[:, None]
    wrist = target * (1 - np.linalg.norm(palm) / np.maximum(length(target), 0.1))[:, None]
    # At full stretch the hand gives up its attitude and lines up with the arm.
    attitude = ease(length(target) / physique.arm, 1.12, 0.9)[:, None]
    guess = wrist.copy()
    for _ in range(10):
        upper, elbow = _two_bones(wrist, *lengths, goal.twist * SIGNS[side], -1.0, 0.01)
        solved.angles[joints[1]] = to_angles(upper)
        hand = multiply(inverse(multiply(upper, about(X, elbow))), to_shoulder, goal.rotation)
        roll = forearm_roll(hand)
        solved.angles[joints[2]] = vectors(elbow, 0.0, roll)
        solved.angles[joints[3]] = to_angles(multiply(about(Z, -roll), hand))
        solved.limit(joints)
        solved.angles[joints[3], :, :2] *= attitude
        reached = palm
        for joint in joints[:0:-1]:
            reached = rotate(rotations.from_angles(solved.angles[joint]), reached)
            reached += physique.bone(joint) * (joint != joints[1])
        # Against a joint's limit the error never closes, and must not be piled up.
        most = 0.25 * physique.arm
        wrist = guess + np.clip(wrist + 0.8 * (target - reached) - guess, -most, most)
    weight = goal.weight[:, None]
    shown.angles[joints] = mix(shown.angles[joints], solved.angles[joints], weight)
    # On its way the hand is drawn in and up, which takes it over a table's edge.
    shown.angles[joints[2], :, 0] -= 1.6 * goal.weight * (1 - goal.weight) * (not goal.resting)
