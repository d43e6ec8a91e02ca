"""Putting a palm against a partner's: the lean that it takes, the arm, and the eyes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, unit, vectors
from .acting import Acting
from .gait import bend_spine
from .gaze import NECK_JOINTS
from .limbs import HandGoal, reach_goal
from .pairs import Pair, joint_of
from .performer import Animation
from .pose import EYES, HANDS, LOWER_ARMS, SHOULDERS, SIGNS, UPPER_ARMS, Physique, Placement, Poses
from .reaching import LEANING
from .rotations import inverse, multiply, rotate, to_angles
from .signals import ease, window
from .skeleton import ARM_PARTS, INDEX

_BOWS = np.linspace(0.1, 1.3, 41)  # radians. The captured handshake has 0.06 to 0.2
_MISSED = 0.01  # metres; two such hands are 2 cm apart
_CLOSE = 0.002  # metres that will do
_ARM = (SHOULDERS, UPPER_ARMS, LOWER_ARMS, HANDS)
_SPINE = slice(1, 6)


def pad(physique: Physique, side: int) -> Array:
    """(3,) from the wrist to the skin in the middle of the palm, in the zero pose."""
    return physique.palm(side) * (0.42, 0, 0.66)


def reach_of(physique: Physique, share: float) -> float:
    """Metres from a shoulder to its palm, with the wrist at this share of the arm's length."""
    return share * physique.arm + float(length(pad(physique, 0)))


def _lean_for(motion: Animation, point: Array, side: int, share: float, afoot: float) -> Poses:
    """One row to add: the least lean that brings a point of the set within `reach_of`."""
    physique, under, sign = motion.physique, motion.poses, SIGNS[side]
    target = turned(point - motion.root[0], -motion.yaw[0])
    way = target - physique.skeleton.joints[0] - under.shift[0]
    bearing, leans = np.arctan2(way[0], -way[1]), Poses.zero(len(_BOWS))
    bow, aside = _BOWS * np.cos(bearing), 0.7 * _BOWS * np.sin(bearing)
    leans.angles[0, :, 0] = 0.45 * bow
    twist = np.clip(0.45 * bearing - sign * (0.1 + 0.25 * _BOWS), -0.8, 0.8)
    bend_spine(leans.angles, vectors(0.55 * bow, np.clip(aside, -0.6, 0.6), twist))
    leans.angles[list(UPPER_ARMS), :, 0] = -0.75 * bow  # a free arm still hangs
    low = np.maximum(_BOWS - 0.25, 0)
    leans.shift[:] = afoot * physique.leg * vectors(0.0, 0.12 * low, -0.1 * low**2)
    posed = Poses(under.angles + leans.angles, under.shift + leans.shift)
    far = length(target - Placement(physique, posed).position(UPPER_ARMS[side]))
    # A deep bow is not worth a centimetre.
    best = int((np.maximum(far, reach_of(physique, share)) + 0.1 * _BOWS).argmin())
    return leans.rows(slice(best, best + 1))


def meet_eyes(body: Acting, weight: Array | None = None) -> None:
    """Look into the partner's eyes. It comes after any `Touch`, which may bend the trunk."""
    pair: Pair | None = body.cue.pair
    if not pair or not len(body.times):
        return
    place, weight = body.local(pair.eyes(body.times)), body.fade(0.15) if weight is None else weight
    body.glance(weight, place)

    def aim(poses: Poses) -> None:
        """The glance was aimed from where the eyes were before the head turned."""
        eyes, share, wanted = list(EYES), weight[:, None] ** 4, np.zeros(3)
        for neck in (1, 0):  # which first takes what is too much for the eyes
            placement = Placement(body.physique, poses)
            way = place - (placement.position(eyes[0]) + placement.position(eyes[1])) / 2
            x, y, z = unit(rotate(inverse(placement.rotation(NECK_JOINTS[2])), way)).T
            wanted = vectors(-np.arcsin(z), 0.0, np.arctan2(x, np.maximum(-y, 0.05)))
            poses.angles[NECK_JOINTS] += neck * share * (wanted - np.clip(wanted, -0.35, 0.45)) / 3
            poses.limit(NECK_JOINTS)
        poses.angles[eyes] += (wanted - poses.angles[eyes]) * share

    body.finish(aim)


class Facing(NamedTuple):
    """How two stand for a touch of the same hand. Ways are in the set, from the one posed."""

    side: int
    ahead: Array  # (3,) the unit way to the partner
    across: Array  # (3,) from its shoulder to the same of the partner


def lean_in(body: Acting, time: float, share: float) -> Facing:
    """Lean as far as the cue's target calls for at a time.

    It is with the cue's hand, unless one of the two has that full and both have the other free.
    """
    pair: Pair = body.cue.pair
    people, weight = (pair.own, pair.other), body.fade(0.7)
    full = [any(each.holds(side, np.array([time]))[0] for each in people) for side in range(2)]
    side = 1 - body.side if full[body.side] and not full[1 - body.side] else body.side
    own, other = (each.at(time) for each in people)
    afoot = float(own.poses.shift[0, 2] > -0.15 * body.physique.leg)
    body.layer(_lean_for(own, body.cue.target_at(time), side, share, afoot), LEANING, weight, True)
    body.brace(weight)
    hips, shoulders = (joint_of(other, j)[0] - joint_of(own, j)[0] for j in (0, UPPER_ARMS[side]))
    return Facing(side, unit(hips * (1, 1, 0)), shoulders)


@dataclass(frozen=True, eq=False)
class Touch:
    """The skin of a palm on a place, in the root's frame. Arrays have a row for each time."""

    side: int
    place: Array
    rotation: Array  # of the hand
    weight: Array
    held: Array  # 1 while the partner's hand is there, so that it must not fall short
    twist: Array | float = HandGoal.twist

    def pose(self, body: Acting) -> None:
        physique, side = body.physique, self.side
        raised = Poses.zero(1)
        raised.angles[LOWER_ARMS[side], :, 0] = -0.5
        body.layer(raised, {ARM_PARTS[side]}, self.weight**2)
        palm = self.place + rotate(self.rotation, physique.palm(side) - pad(physique, side))
        body.hand_goal(palm, self.rotation, self.weight, side, twist=self.twist)
        if self.held.any():
            body.finish(lambda poses: self._press(body, poses))

    def _press(self, body: Acting, poses: Poses) -> None:
        """Make up for whatever else moves the shoulder, and for a wrist that is at its limit."""
        physique, side, held = body.physique, self.side, self.held[:, None]
        for _ in range(3):
            placement = Placement(physique, poses)
            shoulder = placement.position(UPPER_ARMS[side])
            way, lever = self.place - shoulder, shoulder - placement.position(INDEX["spine"])
            short = np.maximum(length(way) - reach_of(physique, 0.98), 0)[:, None] * unit(way)
            turn = np.cross(lever, short * held) / length(lever)[:, None] ** 2
            bend_spine(poses.angles, np.clip(turn, -0.25, 0.25))
            poses.limit(_SPINE)
        rows, arm = np.flatnonzero(self.held), [joint[side] for joint in _ARM]
        twist = np.broadcast_to(self.twist, self.held.shape)[rows]
        solved = poses.rows(rows)
        gaps = _lay_palm(physique, solved, side, self.place[rows], self.rotation[rows], twist)
        at = np.array(arm)[:, None], rows
        poses.angles[at] += (solved.angles[arm] - poses.angles[at]) * held[rows]
        if (worst := gaps[self.held[rows] > 0.999].max(initial=0.0)) > _MISSED:
            body.miss(f"its hand stays {worst:.2f} m from its partner's")


def _lay_palm(
    physique: Physique, poses: Poses, side: int, place: Array, rotation: Array, twist: Array
) -> Array:
    """Solve an arm for the skin of its palm. Returns the metres by which each row falls short.

    The palm's attitude is given up by degrees, where the arm cannot have both that and the place.
    """
    palm = place + rotate(rotation, physique.palm(side) - pad(physique, side))
    wrist, least, rows = HANDS[side], np.ones(len(place)), np.arange(len(place))
    for attitude in (1, 1, 1, 1, 0.7, 0.7, 0.4, 0.4, 0, 0, 0):
        tried = poses.rows(rows)
        goal = palm[rows], rotation[rows], True, twist[rows]
        reach_goal(physique, tried, HandGoal(side, slice(None), np.ones(len(rows)), *goal))
        placement = Placement(physique, tried)
        turn = multiply(inverse(placement.rotation(LOWER_ARMS[side])), rotation[rows])
        tried.angles[wrist] = attitude * to_angles(turn)
        tried.limit([wrist])
        gap = place[rows] - placement.point(wrist, pad(physique, side))
        palm[rows] += np.clip(gap, -0.05, 0.05)
        share = ease(least[rows], _CLOSE, 2 * _CLOSE) * (length(gap) < least[rows])
        poses.angles[:, rows] += (tried.angles - poses.angles[:, rows]) * share[:, None]
        least[rows] += (length(gap) - least[rows]) * share
        if not len(rows := np.flatnonzero(least > 1.3 * _CLOSE)):
            break
    return least


def holding(body: Acting, start: float, end: float, fade: float) -> Array:
    """1 between two times from the cue's start, and 0 from `fade` seconds outside them."""
    return window(body.since, start - fade, end + fade, fade)
