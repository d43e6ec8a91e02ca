"""Poses of the arms that are not hand goals: by their angles, or bearing on something."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors
from .acting import Acting
from .gait import arm_clearance
from .limbs import forearm_roll, hinge_angles, shrug
from .pose import HANDS, LOWER_ARMS, SHOULDERS, UPPER_ARMS, Physique, Placement, Poses, mirrored
from .rotations import X, Y, Z, about, from_matrix, inverse, multiply, rotate, to_angles
from .signals import ease
from .skeleton import ARM_PARTS, PARENTS


class Arm(NamedTuple):
    """Radians, of either side. Each is one number, or has a row for each time."""

    lift: Array | float  # of the upper arm, forwards: pi is straight up
    elbow: Array | float
    out: Array | float = 0.1  # of the upper arm, away from the body
    turn: Array | float = 0.0  # of the forearm about the upper arm, outwards
    roll: Array | float = 0.0  # of the palm, from facing in to facing down or forwards
    wrist: Array | float = 0.0  # towards the palm


def swing_arm(body: Acting, side: int, arm: Arm, weight: Array) -> None:
    """As the weight rises the elbow bends first, so a hand goes up close to the body."""
    pose, high = body.blank_pose(), ease(arm.lift, 0.9, 2.9)
    out = np.maximum(arm.out, arm_clearance(body.physique) * (1 - high))
    # The collar bone takes a share of a high lift, and tips the arm outwards as it rises.
    collar = about(Y, -0.38 * high)
    upper = multiply(about(X, -np.asarray(arm.lift)), about(Y, -out), about(Z, arm.turn))
    pose.angles[SHOULDERS[side]] = mirrored(to_angles(collar), side)
    upper = to_angles(multiply(about(Y, 0.38 * high), upper)) * ease(weight, -0.2, 1)[:, None]
    pose.angles[UPPER_ARMS[side]] = mirrored(upper, side)
    elbow = np.minimum(arm.elbow + 6.5 * high * (1 - weight), 2.3 / np.maximum(weight, 0.5))
    pose.angles[LOWER_ARMS[side]] = mirrored(vectors(-elbow, 0.0, -0.7 * arm.roll), side)
    pose.angles[HANDS[side]] = mirrored(vectors(0.0, arm.wrist, -0.3 * arm.roll), side)
    body.layer(pose, {ARM_PARTS[side]}, weight)


def bend_arm(
    physique: Physique, poses: Poses, side: int, palm: Array, rotation: Array, elbow: Array
) -> None:
    """Put a palm at (n, 3) places, with the elbow pointing that way. Unlike a `HandGoal`, it keeps
    the hand's attitude at full stretch, as one that bears weight must."""
    joints = [SHOULDERS[side], UPPER_ARMS[side], LOWER_ARMS[side], HANDS[side]]
    placement = Placement(physique, poses)
    chest, at = PARENTS[joints[0]], physique.skeleton.joints
    way = palm - placement.point(chest, at[joints[1]] - at[chest])
    way = rotate(inverse(placement.rotation(chest)), way)
    poses.angles[joints[0]] = shrug(way / physique.arm, side)
    placement, hand = Placement(physique, poses), rotation
    for _ in range(3):  # A wrist may not turn as far as it is asked to.
        reach = palm - rotate(hand, physique.palm(side)) - placement.position(joints[1])
        along = unit(reach)
        over = np.maximum(length(reach) - 0.96 * physique.arm, 0)  # It straightens gently.
        span = length(reach) - over + 0.035 * physique.arm * np.tanh(over / (0.035 * physique.arm))
        bend, lead = hinge_angles(span, *map(physique.span, joints[2:]))
        axis = unit(np.cross(along, elbow))
        frame = from_matrix(np.stack([axis, np.cross(axis, along), -along], axis=-1))
        upper = multiply(inverse(placement.rotation(joints[0])), frame, about(X, lead))
        wrist = multiply(inverse(multiply(frame, about(X, lead - bend))), rotation)
        roll = forearm_roll(wrist)
        poses.angles[joints[1]] = to_angles(upper)
        poses.angles[joints[2]] = vectors(-bend, 0.0, roll)
        poses.angles[joints[3]] = to_angles(multiply(about(Z, -roll), wrist))
        poses.limit(joints)
        hand = Placement(physique, poses).rotation(joints[3])
