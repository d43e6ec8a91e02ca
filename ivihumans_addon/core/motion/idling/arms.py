"""Arms that rest: solved in closed form from a wrist and an elbow, and blended round the body."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import interpolated, length, unit, vectors
from ..foot_goals import hinged
from ..hands import PALM_DEPTH, fingers_of, hand_turn
from ..limbs import forearm_roll
from ..pose import HANDS, LOWER_ARMS, SHOULDERS, SIGNS, UPPER_ARMS, Physique, Placement, Poses
from ..rotations import X, Z, about, from_angles, from_matrix, inverse, multiply, rotate, to_angles
from ..signals import ease, hump, mix
from ..surroundings import Ledge

_GIVEN = ("place", "palm", "elbow", "fingers")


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


def solve(physique: Physique, poses: Poses, side: int, arm: Arm, every: int) -> None:
    """Set one arm's angles, but for the fingers': in `every` so many rows, and evenly between."""
    count, joints = len(poses.shift), joints_of(side)[1:4]
    rows = np.unique(np.append(np.arange(0, count, every), count - 1))
    some, given = poses.rows(rows), {name: getattr(arm, name) for name in _GIVEN}
    _solve(
        physique,
        some,
        side,
        arm._replace(**{n: v[rows] for n, v in given.items() if np.ndim(v) > 1}),
    )
    for joint in joints:
        poses.angles[joint] = interpolated(np.arange(count), rows, some.angles[joint])


def _solve(physique: Physique, poses: Poses, side: int, arm: Arm) -> None:
    placed = Placement(physique, poses)
    joints, offset = joints_of(side)[1:4], palm_skin(physique, side) * (not arm.by_wrist)
    to_collar = inverse(placed.rotation(SHOULDERS[side]))
    way = arm.place - arm.elbow if arm.fingers is None else arm.fingers
    hand = hand_turn(_along(way, arm.palm), arm.palm, side)
    # Further rounds allow for a wrist that could not turn as far as it was asked to.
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
    ends = [Placement(physique, each.rows(rows)).position(HANDS[side]) for each in (poses, goal)]
    poses.angles[joints] = mix(poses.angles[joints], goal.angles[joints], weight[:, None])
    if not len(rows):
        return
    placed, share = Placement(physique, poses.rows(rows)), weight[rows]
    shoulder, elbow, wrist = (placed.position(joint) for joint in joints[1:4])
    out = unit(np.cross(wrist - shoulder, rotate(placed.rotation(joints[1]), X)))
    far = 4 * share * (1 - share) * np.minimum(length(ends[1] - ends[0]), 0.35)
    swung = wrist + 0.15 * far[:, None] * unit((wrist - placed.position(0)) * (1, 1, 0))
    if ledge:
        way, crosses = _round_edge(physique, side, ends[0], ends[1], share, ledge)
        swung = mix(swung, way, crosses[:, None])
    upper, bend, _ = _bend(physique, placed, side, swung, elbow - 0.2 * out)
    to_collar = inverse(placed.rotation(SHOULDERS[side]))
    poses.angles[joints[1], rows] = to_angles(multiply(to_collar, upper))
    poses.angles[joints[2], rows, 0] = bend


def _round_edge(
    physique: Physique, side: int, start: Array, end: Array, share: Array, table: Ledge
) -> tuple[Array, Array]:
    """A wrist's way between the lap and above a table: back, up and on. And (n,) if it needs it."""
    rises = end[:, 2:] > start[:, 2:]
    low, high = np.where(rises, start, end), np.where(rises, end, start)
    gone = 0.5 - np.sin(np.arcsin(1 - 2 * share) / 3)  # of the time, which `ease` had made a share
    gone = np.where(rises[:, 0], gone, 1 - gone)
    clear = np.maximum(low[:, 1], table.edge + 0.34 * physique.arm)
    way = vectors(
        mix(low[:, 0], high[:, 0], ease(gone)) + 0.07 * SIGNS[side] * hump(gone),
        mix(mix(low[:, 1], clear, ease(gone, 0, 0.35)), high[:, 1], ease(gone, 0.45, 1)),
        mix(low[:, 2], high[:, 2], ease(gone, 0.1, 0.7)) + 0.06 * hump(gone, 3, 2),
    )
    return way, ease(low[:, 2] - table.top, 0, -0.04) * ease(high[:, 2] - table.top, -0.04, 0)
