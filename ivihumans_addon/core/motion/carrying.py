"""The arm and hand of someone who carries a thing, and where the thing then is."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..geometry import length, vectors
from .cues import Cue, Grip, Hold
from .gait import arm_clearance
from .graspable import GripKind
from .grips import Grasp
from .hands import GRIP, hand_layer, hand_turn
from .limbs import HandGoal, reach_goal
from .mixer import GRIPPING, LADEN, Layer, rank_of
from .path import Path
from .performer import Animation
from .pose import HANDS, LOWER_ARMS, SIGNS, UPPER_ARMS, UPPER_LEGS, Physique, Poses, mirrored
from .props import joint_frame
from .rotations import Z, about, between, blend, inverse, multiply, rotate
from .signals import ease, window
from .skeleton import ARM_PARTS, INDEX

_HANGING = (GripKind.BOOK, GripKind.BAG)


def carry(hold: Hold, path: Path, physique: Physique, seats: Sequence[Cue]) -> list[Layer]:
    cue, side, grasp = hold.cue, hold.cue.side, hold.cue.touch and hold.cue.touch.grasp
    rows, times = path.during(hold.start - 0.5, hold.end + 0.5)
    inside = np.minimum(times - hold.start, hold.end - times)
    raised = ease(inside, 0, 0.3) if cue.gesture.grip == Grip.TAKES else ease(inside, -0.5, 0)
    seated = np.minimum(sum((window(times, s.start, s.end, 0.9) for s in seats), 0 * times), 1)
    # A little of the walk's swing is left in the arm, and more if it hangs.
    firm = (
        0.9
        if not grasp
        else 1.0
        if len(grasp.hands) > 1
        else 0.7
        if grasp.kind in _HANGING
        else 0.93
    )
    weight, arm = cue.weight * raised, frozenset({ARM_PARTS[side]})
    shape, rank = grasp.fingers(side, physique) if grasp else GRIP, rank_of(cue.priority, LADEN)
    layers = [
        Layer(_arm(grasp, side, physique, sits), rows, weight * share, arm, rank)
        for sits, share in ((False, firm * (1 - seated)), (True, seated))
        if share.any()
    ]
    closed = ease(inside, -0.25, 0)
    return [*layers, hand_layer(side, shape, rows, closed, rank_of(cue.priority, GRIPPING))]


def _arm(grasp: Grasp | None, side: int, physique: Physique, seated: bool) -> Poses:
    pose = Poses.zero(1)
    pose.angles[UPPER_ARMS[side]] = mirrored((0.05, -arm_clearance(physique), -0.1), side)
    pose.angles[LOWER_ARMS[side], :, 0] = -1.6
    pose.angles[HANDS[side]] = mirrored((0.05, -0.15, 0.0), side)
    if grasp:
        place, turn = _carried(grasp, side, physique, seated)
        goal = HandGoal(side, slice(None), np.ones(1), place[None], turn[None], twist=-0.1)
        reach_goal(physique, pose, goal)
    return pose


def _carried(grasp: Grasp, side: int, physique: Physique, seated: bool) -> tuple[Array, Array]:
    """The palm's place and the hand's turn, on a body in the zero pose."""
    joints, sign, (wide, deep, tall) = physique.skeleton.joints, SIGNS[side], grasp.size
    place, turn = grasp.hands[side][:2]
    elbow, girth = joints[LOWER_ARMS[0]], max(physique.girth, joints[UPPER_ARMS[0], 0])
    lap = (joints[UPPER_LEGS[0], 2] + 0.1) * seated + tall / 2 + place[2]
    if len(grasp.hands) > 1:
        middle = vectors(0.0, -0.85 * girth - deep / 2, 0.0)
        return vectors(*(middle + place)[:2], max(elbow[2] - 0.12, lap)), turn
    if grasp.kind in _HANGING and seated:
        return vectors(sign * 0.1, -0.75 * girth - 0.08 - (deep / 2 - place[1]) / 2, lap), turn
    if grasp.kind in _HANGING:
        out, below = (tall, deep) if grasp.kind == GripKind.BOOK else (wide / 2 + 0.02, tall)
        hanging = max(joints[HANDS[0], 2] + physique.palm(0)[2] + 0.015, below + 0.1)
        return vectors(sign * (girth + out + 0.04), -0.03, hanging), hand_turn(
            (0, -0.1, -1), (-sign, 0, 0), side
        )
    if grasp.kind == GripKind.BALL:
        turn = hand_turn((-0.2 * sign, -1, -0.2), (-sign, 0, 0.5), side)
    forearm = physique.span(HANDS[0]) - physique.palm(0)[2]
    lower = 0.06 * (grasp.kind in (GripKind.BALL, GripKind.BOTTLE))
    return vectors(sign * 0.9 * girth, elbow[1] - 0.93 * forearm, max(elbow[2] - lower, lap)), turn


def held_frame(motion: Animation, grasp: Grasp, rows: slice) -> tuple[Array, Array]:
    """(r, 3) and (r, 4): where the hands have the grasp's frame."""
    middles, turns, facing = [], [], about(Z, motion.yaw[rows])
    for side, hand in grasp.hands.items():
        wrist, attitude = joint_frame(motion, HANDS[side], rows)
        turn = multiply(attitude, inverse(hand.turn))
        if grasp.is_level or len(grasp.hands) > 1:
            up = rotate(turn, Z)
            turn = blend(facing, multiply(between(up, Z), turn), ease(up[:, 2], 0.5, 0.85))
        palm = wrist + rotate(attitude, motion.physique.palm(side))
        middles.append(palm - rotate(turn, hand.place))
        turns.append(turn)
    if len(turns) == 1:
        return middles[0], turns[0]
    # While a gesture takes one hand away, the thing stays with the other.
    chest, bearing = joint_frame(motion, INDEX["upper_chest"], rows)
    local = rotate(inverse(bearing), np.array(middles) - chest)
    strays = length(local - np.median(local, axis=(0, 1)))
    share = 0.5 + (ease(strays[0] - strays[1], -0.1, 0.1) - 0.5) * ease(
        length(local[0] - local[1]), 0.05, 0.2
    )
    return middles[0] + (middles[1] - middles[0]) * share[:, None], blend(turns[0], turns[1], share)
