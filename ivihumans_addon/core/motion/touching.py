"""Putting a palm against a partner's: the lean that it takes, the arm, and the eyes."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors
from .acting import Acting
from .gait import bend_spine
from .limbs import HandGoal, reach_goal
from .pairs import Pair, Person
from .pose import EYES, HANDS, LOWER_ARMS, SIGNS, UPPER_ARMS, Physique, Placement, Poses
from .reaching import LEANING
from .rotations import rotate
from .signals import window
from .skeleton import ARM_PARTS, INDEX

_BOWS = np.linspace(0.1, 1.3, 41)  # radians. The captured handshake has 0.06 to 0.2
_MISSED = 0.01  # metres; two such hands are 2 cm apart
_SPINE = slice(1, 6)


def pad(physique: Physique, side: int) -> Array:
    """(3,) from the wrist to the skin in the middle of the palm, in the zero pose."""
    return physique.palm(side) * (0.42, 0, 0.66)


def reach_of(physique: Physique, share: float) -> float:
    """Metres from a shoulder to its palm, with the wrist at this share of the arm's length."""
    return share * physique.arm + float(length(pad(physique, 0)))


def lean_for(person: Person, point: Array, side: int, time: float, share: float) -> Poses:
    """One row to add: the least lean that brings a point of the set within `reach_of`."""
    physique, under, sign = person.physique, person.at_rest(time), SIGNS[side]
    target, afoot = person.local(point, np.array([time]))[0], person.seat(time) is None
    way = target - physique.skeleton.joints[0] - under.shift[0]
    bearing, leans = np.arctan2(way[0], -way[1]), Poses.zero(len(_BOWS))
    bow, aside = _BOWS * np.cos(bearing), 0.7 * _BOWS * np.sin(bearing)
    leans.angles[0, :, 0] = 0.45 * bow
    twist = np.clip(0.45 * bearing - sign * (0.1 + 0.25 * _BOWS), -0.8, 0.8)
    bend_spine(leans.angles, vectors(0.55 * bow, np.clip(aside, -0.6, 0.6), twist))
    leans.angles[list(UPPER_ARMS), :, 0] = -0.75 * bow  # a free arm still hangs
    low = np.maximum(_BOWS - 0.25, 0)
    leans.shift[:] = afoot * physique.leg * vectors(0.0, 0.1 * low, -0.2 * low**1.5)
    posed = Poses(under.angles + leans.angles, under.shift + leans.shift)
    far = length(target - Placement(physique, posed).position(UPPER_ARMS[side]))
    best = int(np.maximum(far, reach_of(physique, share)).argmin())
    return leans.rows(slice(best, best + 1))


def joint_of(person: Person, joint: int, times: Array, lean: Poses | None = None) -> Array:
    """(n, 3) about where a joint is in the set. `lean` has a row, or one for each time."""
    under, lean = person.at_rest(float(np.median(times))), lean or Poses.zero(1)
    posed = Poses(under.angles + lean.angles, under.shift + lean.shift)
    return person.in_set(Placement(person.physique, posed).position(joint), times)


def meet_eyes(body: Acting, lean: Poses | None = None, weight: Array | None = None) -> None:
    """Look into the partner's eyes, where its own body and its `lean` put them."""
    pair: Pair | None = body.cue.pair
    if pair and len(body.times):
        eyes = np.mean([joint_of(pair.other, eye, body.times, lean) for eye in EYES], axis=0)
        body.glance(body.fade(0.15) if weight is None else weight, body.local(eyes))


def lean_together(body: Acting, side: int, time: float, share: float, weight: Array) -> None:
    """Each leans as far as the cue's target calls for at a time, and they look at each other."""
    pair, point = body.cue.pair, body.cue.target_at(time)
    own, other = (lean_for(each, point, side, time, share) for each in (pair.own, pair.other))
    body.layer(own, LEANING, weight, additive=True)
    body.brace(weight)
    meet_eyes(body, Poses(other.angles * weight[:, None], other.shift * weight[:, None]))


def free_side(body: Acting) -> int:
    """The cue's hand, unless one of the two has that full and both have the other free."""
    pair, times = body.cue.pair, np.array([body.cue.middle])
    full = [any(p.holds(s, times)[0] for p in (pair.own, pair.other)) for s in range(2)]
    return 1 - body.side if full[body.side] and not full[1 - body.side] else body.side


def across(pair: Pair, side: int, time: float) -> Array:
    """(3,) from one's shoulder to the same of the other, in the set."""
    own, other = (
        joint_of(p, UPPER_ARMS[side], np.array([time]))[0] for p in (pair.own, pair.other)
    )
    return other - own


@dataclass(frozen=True, eq=False)
class Touch:
    """The skin of a palm on a place, in the root's frame. Arrays have a row for each time."""

    side: int
    place: Array
    rotation: Array  # of the hand
    weight: Array
    held: Array  # 1 while the partner's hand is there, so that it must not fall short
    twist: float = HandGoal.twist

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
            short = np.maximum(length(way) - reach_of(physique, 0.96), 0)[:, None] * unit(way)
            turn = np.cross(lever, short * held) / length(lever)[:, None] ** 2
            bend_spine(poses.angles, np.clip(turn, -0.25, 0.25))
            poses.limit(_SPINE)
        offset, rotation = physique.palm(side) - pad(physique, side), self.rotation
        solved, palm = (
            Poses(poses.angles.copy(), poses.shift),
            self.place + rotate(rotation, offset),
        )
        for _ in range(4):
            goal = HandGoal(side, slice(None), np.ones(len(held)), palm, rotation, True, self.twist)
            reach_goal(physique, solved, goal)
            gap = self.place - Placement(physique, solved).point(HANDS[side], pad(physique, side))
            palm = palm + np.clip(gap, -0.05, 0.05)
        poses.angles[:] += (solved.angles - poses.angles) * held
        if (worst := length(gap)[self.held > 0.999].max(initial=0.0)) > _MISSED:
            body.miss(f"its hand stays {worst:.2f} m from its partner's")


def holding(body: Acting, start: float, end: float, fade: float) -> Array:
    """1 between two times from the cue's start, and 0 from `fade` seconds outside them."""
    return window(body.since, start - fade, end + fade, fade)
