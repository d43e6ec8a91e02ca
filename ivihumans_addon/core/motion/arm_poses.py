"""Poses of the arms by their angles, for verbs that swing them with no goal."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import vectors
from .acting import Acting
from .gait import arm_clearance
from .pose import HANDS, LOWER_ARMS, SHOULDERS, UPPER_ARMS, mirrored
from .rotations import X, Y, Z, about, multiply, to_angles
from .signals import ease
from .skeleton import ARM_PARTS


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
