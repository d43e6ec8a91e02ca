"""Arms that rest: solved in closed form from a wrist and an elbow, and blended round the body."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from ..foot_goals import hinged
from ..hands import PALM_DEPTH, fingers_of, hand_turn
from ..limbs import forearm_roll
from ..pose import HANDS, LOWER_ARMS, SHOULDERS, SIGNS, UPPER_ARMS, Physique, Placement, Poses
from ..rotations import X, Z, about, from_angles, from_matrix, inverse, multiply, rotate, to_angles
from ..signals import ease, mix
from .surroundings import Ledge


class Arm(NamedTuple):
    """Points and directions in the root's frame, each (3,) or with a row for each time."""

    place: Array  # of the skin of the palm
    palm: Array  # the way that it faces
    elbow: Array  # a point towards which it bends
    shape: Array  # of the left hand's fingers, as in `hands.py`
    fingers: Array | None = None  # the way that they point; None for on from the forearm
    by_wrist: bool = False  # `place` is the wrist's


def joints_of(side: int) -> list[int]:
    """From the collar bone to the fingers."""
    arm = [joint[side] for joint in (SHOULDERS, UPPER_ARMS, LOWER_ARMS, HANDS)]
    return [*arm, *range(fingers_of(side).start, fingers_of(side).stop)]


def palm_skin(physique: Physique, side: int) -> Array:
    """(3,) from the wrist, in the zero pose."""
    return physique.palm(side) + SIGNS[side] * PALM_DEPTH * physique.arm / 0.54 * X


def _bend(
    physique: Physique, placed: Placement, side: int, wrist: Array, towards: Array
) -> tuple[Array, Array, Array]:
    """The upper arm's rotation in the root's frame, the elbow's angle and the forearm's way."""
    shoulder, spans = placed.position(UPPER_ARMS[side]), (LOWER_ARMS[side], HANDS[side])
    elbow = hinged(shoulder, wrist, towards, *map(physique.span, spans))
    upper, lower = unit(elbow - shoulder), unit(wrist - elbow)
    axis = unit(np.cross(wrist - shoulder, towards - shoulder))
    frame = from_matrix(np.stack([axis, np.cross(-upper, axis), -upper], axis=-1))
    return frame, -np.arccos(np.clip((upper * lower).sum(axis=-1), -1, 1)), lower


def solve(physique: Physique, poses: Poses, placed: Placement, side: int, arm: Arm) -> None:
    """Set one arm's angles, but for the fingers'. `placed` is the same pose, up to the shoulder."""
    joints, offset = joints_of(side)[1:4], palm_skin(physique, side) * (not arm.by_wrist)
    to_collar = inverse(placed.rotation(SHOULDERS[side]))
    way = arm.place - arm.elbow if arm.fingers is None else arm.fingers
    hand = hand_turn(_along(way, arm.palm), arm.palm, side)
    # The second round allows for a wrist that could not turn as far as it was asked to.
    for _ in range(1 if arm.by_wrist else 3):
        upper, bend, forearm = _bend(
            physique, placed, side, arm.place - rotate(hand, offset), arm.elbow
        )
        way = _along(forearm, arm.palm) if arm.fingers is None else arm.fingers
        lower = multiply(upper, about(X, bend))
        wrist = multiply(inverse(lower), hand_turn(way, arm.palm, side))
        roll = forearm_roll(wrist)
        poses.angles[joints[0]] = to_angles(multiply(to_collar, upper))
        poses.angles[joints[1]] = np.outer(bend, X) + np.outer(roll, Z)
        poses.angles[joints[2]] = to_angles(multiply(about(Z, -roll), wrist))
        poses.limit(joints[1:])
        hand = multiply(lower, about(Z, roll), from_angles(poses.angles[joints[2]]))


def _along(way: Array, normal: Array) -> Array:
    normal = unit(normal)
    return way - normal * (way * normal).sum(axis=-1, keepdims=True)


def blend(
    physique: Physique, poses: Poses, goal: Poses, side: int, weight: Array, ledge: Ledge | None
) -> None:
    """Move one arm towards its pose in `goal`. The hand swings clear of the trunk and a table."""
    joints, rows = joints_of(side), np.flatnonzero((weight > 0) & (weight < 1))
    ends = [Placement(physique, each.rows(rows)) for each in (poses, goal)]
    share = weight[rows, None]
    elbows, wrists = ([at.position(j[side]) for at in ends] for j in (LOWER_ARMS, HANDS))
    poses.angles[joints] = mix(poses.angles[joints], goal.angles[joints], weight[:, None])
    if not len(rows):
        return
    moving, wrist = poses.rows(rows), mix(*wrists, share)
    placed = Placement(physique, moving)
    bulge = 4 * share * (1 - share) * np.minimum(length(wrists[1] - wrists[0]), 0.35)[:, None]
    outwards = unit((wrist - placed.position(0)) * (1, 1, 0))
    wrist += 0.2 * bulge * outwards
    if ledge and ledge.depth > 0.2:
        low, high = (pick(wrists[0][:, 2], wrists[1][:, 2]) for pick in (np.minimum, np.maximum))
        crosses = ease(low, ledge.top + 0.01, ledge.top - 0.04) * ease(
            high, ledge.top - 0.04, ledge.top
        )
        back = np.maximum(ledge.edge + 0.3 * physique.arm - wrist[:, 1], 0)
        near = ease(4 * share[:, 0] * (1 - share[:, 0]), 0, 0.6) * crosses
        wrist[:, 1] += near * back * ease(wrist[:, 2], ledge.top + 0.08, ledge.top)
        wrist[:, 2] += 0.3 * bulge[:, 0] * crosses
    upper, bend, _ = _bend(physique, placed, side, wrist, mix(*elbows, share))
    to_collar = inverse(placed.rotation(SHOULDERS[side]))
    poses.angles[joints[1], rows] = to_angles(multiply(to_collar, upper))
    poses.angles[joints[2], rows, 0] = bend
