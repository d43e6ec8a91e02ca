"""Pose a way down, the rest and the way up, on any body and on whatever lies under it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, turned, unit, vectors
from ...random_streams import random_stream
from .. import rotations
from ..acting import Acting
from ..arm_poses import bend_arm
from ..cues import Cue, Gesture
from ..feet import Foot, sole_points
from ..foot_goals import FootGoal, aim_knee
from ..gait import bend_spine
from ..gaze import NECK_JOINTS, neck_angles
from ..hands import CUPPED, FLAT, PALM_DEPTH, fingers_of, hand_turn
from ..lying import lift_arm
from ..pose import (
    EYES,
    FEET,
    HANDS,
    LOWER_ARMS,
    LOWER_LEGS,
    SHOULDERS,
    TOES,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Placement,
    Poses,
    mirrored,
)
from ..rotations import X, Y, Z, about, from_angles, inverse, multiply, rotate, to_angles
from ..signals import ease, hump, mix, sampled, smooth
from ..skeleton import ARM_PARTS, HAND_PARTS, INDEX
from .keys import GROUND, Hand, Key, between_keys
from .ways import WAYS, Rest

_ROWS, _STEADYING = 140, 3  # poses on the way down, and how many each side of one smooth it
_CHEST, _HEAD = INDEX["upper_chest"], INDEX["head"]
# Metres, on an adult.
_KNEE, _ANKLE, _SHOULDER, _ELBOW, _FINGER = 0.059, 0.05, 0.06, 0.04, 0.008  # from bone to skin
_RADII = {0: 0.115, 1: 0.1, INDEX["chest"]: 0.11, _HEAD: 0.09}  # where no skin is known
_GIVE = 0.012  # by which flesh and clothes are pressed flat
_SOFT = 0.012  # more, for what is sat on
_WALL = 0.22  # what is higher than this over a part stands beside it, and is not lain on
_BALL = np.array([each * sign for each in np.eye(3) for sign in (1, -1)])


class _Trunk(NamedTuple):
    """Rows of a `Key`'s numbers."""

    hips: Array
    pelvis: Array
    spine: Array
    yaw: Array
    sits: Array
    lies: Array


def _stamps(keys: tuple[Key, ...]) -> Array:
    stamps = np.cumsum([key.seconds for key in keys])
    return stamps / stamps[-1]


def _trunk(keys: tuple[Key, ...], shares: Array, size: float) -> _Trunk:
    table = np.array([(*k.hips, *k.pelvis, *k.spine, k.yaw, k.sits, k.lies) for k in keys])
    rows = between_keys(_stamps(keys), table, shares)
    return _Trunk(size * rows[:, :3], rows[:, 3:6], rows[:, 6:9], *rows[:, 9:].T)


def _posed(physique: Physique, trunk: _Trunk) -> Poses:
    pose, joints = Poses.zero(len(trunk.yaw)), physique.skeleton.joints
    pelvis = multiply(about(Z, trunk.yaw), from_angles(trunk.pelvis))
    pose.angles[0] = to_angles(pelvis)
    bend_spine(pose.angles, trunk.spine)
    pose.limit(slice(1, _CHEST + 1))
    between = rotate(pelvis, joints[list(UPPER_LEGS)].mean(axis=0) - joints[0])
    pose.shift[:] = trunk.hips - between - joints[0]
    return pose


def eyes_along(rest: Rest, physique: Physique, shares: Array) -> Array:
    """(n, 3) from where they are when standing, on level ground, at these shares of the way."""
    size, joints = physique.size, physique.skeleton.joints
    trunk = _trunk(rest.keys(size), np.append(0.0, shares), size)
    placement = Placement(physique, _posed(physique, trunk))
    # The head stays more upright than the chest.
    neck = joints[list(EYES)].mean(axis=0) - joints[NECK_JOINTS[0]]
    carried = rotate(placement.rotation(_CHEST), neck)
    upright = mix(turned(neck, trunk.yaw), carried, (0.4 + 0.6 * trunk.lies)[:, None])
    eyes = placement.position(NECK_JOINTS[0]) + upright
    # Standing, the run has them over the root.
    return eyes[1:] - eyes[0] + np.outer(shares, eyes[0] * (1, 1, 0))


def _pose(verb: str, body: Acting) -> None:
    cue, rest = body.cue, Rest.of(verb, body.cue.settings)
    seconds = min(rest.seconds(body.physique.size), cue.duration / 2)
    inside = np.minimum(body.since, cue.end - body.times)
    _Descent(body, rest, int(inside.argmax())).ask(inside / seconds, ease(inside, 0, 0.35))


LOW_GESTURES = {verb: Gesture(partial(_pose, verb), low=True, lasts=True) for verb in WAYS}


def low_cue(verb: str, way: str, start: float, seconds: float) -> Cue:
    """Down on level ground in so many seconds, to stay."""
    return Cue(
        LOW_GESTURES[verb], start, 1e3, priority=-1, settings={"way": way, "moving": seconds}
    )


class _Descent:
    """The poses of the whole way down, from where the agent is at a `row` of the cue."""

    def __init__(self, body: Acting, rest: Rest, row: int) -> None:
        self._body, self._physique, self._row = body, body.physique, row
        self._size = size = float(body.physique.size)
        self._keys, self._shares = rest.keys(size), np.linspace(0, 1, _ROWS)
        shares, rows = self._shares, np.full(_ROWS, row)
        self._slope = abs(rest.slope)
        self._above = rest.above * (rest.verb == "LIE_DOWN")
        self._trunk = trunk = _trunk(self._keys, shares, size)
        homes = [Foot(*(a[rows] for a in vars(body.foot(side)).values())) for side in range(2)]
        legs = [self._leg(side, home) for side, home in enumerate(homes)]
        self._feet, self._knees = [leg[0] for leg in legs], [leg[1] for leg in legs]
        self._neck = np.zeros((3, len(shares), 3))
        for foot, _, kneels, _ in legs:
            self._kneel(foot.ankle, kneels)
        self._reach_props()
        self._settle_trunk()
        for _ in range(3):
            self._pose = _posed(self._physique, trunk)
            for side, (_, _, _, slack) in enumerate(legs):
                self._bend_leg(side, slack)
            placement = Placement(self._physique, self._pose)
            knees = np.array([placement.position(joint) for joint in LOWER_LEGS])
            sunk = self._depth(knees - _KNEE * size * Z).max(axis=0) * (1 - trunk.sits)
            if sunk.max() < 0.002:
                break
            trunk.hips[:, 2] += 1.2 * np.maximum(sunk, 0)
        self._pose.angles[NECK_JOINTS] = self._neck
        self._props = np.maximum(self._place_arm(0), self._place_arm(1))
        arms = [*SHOULDERS, *UPPER_ARMS, *LOWER_ARMS, *HANDS, *NECK_JOINTS]
        self._pose.angles[arms] = _steadied(self._pose.angles[arms].swapaxes(0, 1)).swapaxes(0, 1)

    def _surface(self, points: Array) -> Array:
        return self._body.ground(points, self._row)

    def _depth(self, points: Array) -> Array:
        """How far each of (..., 3) points is in the ground; negative over it."""
        depth = self._surface(points) - points[..., 2]
        return np.where(depth > _WALL * self._size, -0.05, depth)

    def _level(self, point: Array) -> float:
        """The ground at a key's point, or the point's own level beside a bed or a wall."""
        found = float(self._surface(point + 0.1 * Z))
        return point[2] if abs(found - point[2]) > (0.15 if point[2] else 0.39) else found

    def _leg(self, side: int, home: Foot) -> tuple[Foot, Array, Array, Array]:
        """Its foot, the way that its knee points, and how far it kneels and is slack."""
        physique, size, table = self._physique, self._size, []
        knuckle, zero = physique.bone(TOES[side]), physique.skeleton.joints
        for leg in (key.legs[side] for key in self._keys):
            at = size * np.array(leg.at)
            ball = at + turned(knuckle * (0, 1, 0), leg.yaw) * (1 - leg.slack)
            ball[2] = (0.0 if leg.home else self._level(ball)) + size * leg.lift
            ball[2] += _ANKLE * size if leg.slack else zero[TOES[side], 2]
            toes = -min(leg.pitch, 1.2) * (not leg.lift and leg.pitch < 1.5)
            table.append((*ball, *leg.knee, leg.pitch, leg.yaw, toes, *leg[5:]))
        rows = between_keys(_stamps(self._keys), np.array(table), self._shares)
        pitch, yaw, toes, stays, kneels, slack = rows[:, 6:].T
        stood = home.ankle + rotate(home.rotation, knuckle) - table[0][:3]
        flat = rotations.blend(about(Z, yaw), home.rotation, stays)
        rotation = multiply(flat, about(X, pitch))
        ankle = rows[:, :3] + stays[:, None] * stood
        ankle -= rotate(rotation, knuckle) * (1 - slack)[:, None]
        foot = Foot(ankle, rotation, yaw, toes + stays * home.toes, 0 * yaw, 0 * yaw)
        self._clear(side, foot, (1 - stays) * (1 - slack))
        # The weight goes over the feet, wherever they stood.
        self._trunk.hips[:] += stood / 2 * (stays * (1 - self._trunk.sits))[:, None]
        return foot, rows[:, 3:6], kneels, slack

    def _clear(self, side: int, foot: Foot, weight: Array) -> None:
        """Lift a foot until no side of its shoe is in the ground."""
        sole, size = sole_points(self._physique, side, foot), self._size
        ways = size * np.array([(0.04, 0, 0.01), (-0.04, 0, 0.01), (0, 0, 0.045), (0, 0.015, 0.02)])
        points = sole + rotate(foot.rotation, np.append(ways, [0 * Z], 0)[:, None, None])
        foot.ankle[:, 2] += np.maximum(self._depth(points).max(axis=(0, 1)), 0) * ease(
            weight, 0, 0.3
        )

    def _kneel(self, ankle: Array, kneels: Array) -> None:
        """Keep the hip a thigh's length from a knee that is down, so that the knee stays."""
        if not kneels.any():
            return
        physique, hips = self._physique, self._trunk.hips
        thigh, shin = physique.span(LOWER_LEGS[0]), physique.span(FEET[0])
        knee = ankle - shin * Y
        knee[:, 2] = self._surface(knee) + _KNEE * self._size
        drop = np.minimum(np.abs(ankle[:, 2] - knee[:, 2]), 0.9 * shin)
        knee[:, 1] = ankle[:, 1] - np.sqrt(shin**2 - drop**2)
        way = (
            hips
            + np.outer(np.sign(ankle[:, 0]), X) * physique.skeleton.joints[UPPER_LEGS[0]]
            - knee
        )
        hips += unit(way) * ((thigh - length(way)) * ease(kneels, 0.5, 1))[:, None]

    def _reach_props(self) -> None:
        """Lean, and sink, until a hand that is to bear weight is on the ground."""
        physique, trunk = self._physique, self._trunk
        for side in (0, 1, 0, 1) * any(h.joint == GROUND for k in self._keys for h in k.hands):
            self._pose = _posed(physique, trunk)
            place, turn, _, flat = self._hand(side)
            wrist = place - rotate(turn, physique.palm(side))
            shoulder = Placement(physique, self._pose).position(UPPER_ARMS[side])
            short = np.clip(length(wrist - shoulder) / physique.arm - 0.98, 0, 0.3)
            short = _steadied(short * ease(flat, 0.6, 1) * ease(-trunk.pelvis[:, 0], 1.2, 0.9))
            x, y, _ = turned(unit((wrist - trunk.hips) * (1, 1, 0)), -trunk.yaw).T
            trunk.spine[:] += short[:, None] * vectors(-y, 0.7 * x, 0.0)
            trunk.pelvis[:] += short[:, None] * vectors(-0.5 * y, 0.4 * x * (1 - trunk.sits), 0.0)
            trunk.hips[:, 2] -= 0.15 * physique.arm * short * (1 - trunk.sits)

    def _skin(self, placement: Placement, joints: range) -> Array:
        """(k, n, 3) the lowest points of some of the trunk's parts."""
        flesh, found = self._physique.flesh, []
        outlines = flesh.outlines if flesh and len(flesh.skin) else None
        outlines = outlines or {j: _BALL * r * self._size for j, r in _RADII.items()}
        for joint in (each for each in joints if each in outlines):
            points = placement.point(joint, outlines[joint][:, None])
            lowest = np.argsort(points[..., 2], axis=0)[:8, :, None]
            found.append(np.take_along_axis(points, lowest, axis=0))
        limbs = {0: (UPPER_LEGS, 0.085), _CHEST: (UPPER_ARMS, _SHOULDER), _HEAD: ((_HEAD,), 0.06)}
        for ends, radius in (limbs[joint] for joint in joints if joint in limbs):
            found += [placement.position(end)[None] - radius * self._size * Z for end in ends]
        return np.concatenate(found) + _GIVE * Z

    def _sunk(self, placement: Placement, joints: range, rests: Array) -> Array:
        """How far some parts are to rise. Where they rest, they also come down."""
        points = self._skin(placement, joints)
        # A large head may start far under the ground, so what is lain on is told by its level.
        level = self._surface(self._trunk.hips)
        surface = self._surface(
            vectors(*points.T[:2].swapaxes(1, 2), np.maximum(points[..., 2], level))
        )
        lain_on = surface - level < _WALL + self._slope * length(
            (points - self._trunk.hips)[..., :2]
        )
        depth = np.where(lain_on, surface - points[..., 2], -0.05).max(axis=0)
        if self._above:  # Rays miss a bed that moves or can be walked through.
            under = self._above - 0.04 - points[..., 2].min(axis=0)
            depth = np.where(depth < -0.2, under, depth)
        return np.maximum(depth, np.maximum(depth, -0.4) * ease(rests, 0.4, 1))

    def _settle_trunk(self) -> None:
        """The pelvis rises, the trunk tips and the neck bends, until each just touches."""
        physique, trunk, nod = self._physique, self._trunk, np.zeros(len(self._shares))
        if not trunk.sits.any():
            return
        across, reclines = turned(X, trunk.yaw), ease(-trunk.pelvis[:, 0], 0.9, 1.3)
        for _ in range(3):
            pose = _posed(physique, trunk)
            pose.shift[:, 2] += _SOFT * self._size * trunk.sits * (1 - reclines)
            trunk.hips[:, 2] += self._sunk(Placement(physique, pose), range(2), trunk.sits)
            if trunk.lies.any():
                sunk = self._sunk(
                    Placement(physique, _posed(physique, trunk)), range(2, 6), trunk.lies
                )
                trunk.pelvis[:, 0] += reclines * sunk / (0.42 * self._size)
        height, joints = physique.skeleton.height, physique.skeleton.joints
        skull, crown = 0.7 * (height - joints[NECK_JOINTS[0], 2]), 0.85 * (height - joints[0, 2])
        for _ in range(5 * trunk.lies.any()):
            pose = _posed(physique, trunk)
            axis = rotate(inverse(Placement(physique, pose).rotation(_CHEST)), across)
            pose.angles[NECK_JOINTS] = neck_angles(about(axis.T, nod))
            pose.limit(NECK_JOINTS)
            sunk = self._sunk(Placement(physique, pose), range(_HEAD, _HEAD + 1), trunk.lies)
            nod = np.clip(nod + reclines * sunk / skull, -0.62, 0.9)
            # A head that the neck cannot lift clear raises the chest.
            trunk.pelvis[:, 0] += (nod == 0.9) * np.maximum(sunk, 0) / crown
            lifted = 0.55 * (1 - trunk.lies)  # on the way down, to look along the body
            self._neck = neck_angles(about(axis.T, np.maximum(nod, nod * trunk.lies + lifted)))

    def _pole(self, side: int) -> Array:
        return self._trunk.hips + 5 * self._knees[side]

    def _bend_leg(self, side: int, slack: Array) -> None:
        physique, foot, all_ = self._physique, self._feet[side], np.ones(len(slack))
        goal = FootGoal(side, slice(None), all_, foot.ankle, foot.rotation, knee=self._pole(side))
        aim_knee(physique, self._pose, goal, foot)
        if slack.any():
            shin = Placement(physique, self._pose).rotation(LOWER_LEGS[side])
            hanging = multiply(shin, about(X, 0.42))
            foot.rotation[:] = rotations.blend(foot.rotation, hanging, slack)
            self._clear(side, foot, slack)
            aim_knee(physique, self._pose, goal, foot)

    def _palm(self, hand: Hand, side: int, placement: Placement) -> tuple[Array, ...]:
        """Rows of its place, its rotation and the way that its elbow points."""
        physique, count = self._physique, len(self._shares)
        at, turn = self._size * np.array(hand.at), hand_turn(hand.fingers, hand.palm, side)
        if hand.joint == GROUND:
            if hand.straight:
                shoulder = placement.position(UPPER_ARMS[side])[-1]
                rise = shoulder[2] - self._level(at) - 0.04 * self._size
                out = np.sqrt(max((0.975 * physique.arm) ** 2 - rise**2, 0)) + 0.14 * physique.arm
                at = (shoulder + out * unit((at - shoulder) * (1, 1, 0))) * (1, 1, 0)
            at[2] = self._level(at)
            beside = [at + 0.05 * way for way in (X, -X, Y, -Y)]
            slope = -np.diff(np.reshape([self._level(each) for each in beside], (2, 2)))[:, 0]
            slope = np.where(np.abs(slope) < 0.06, slope, 0)
            turn = multiply(rotations.between(Z, unit(np.append(-slope, 0.1))), turn)
            at[2] += self._size * (0.032 + (0.032 - PALM_DEPTH) * hand.palm[2] * 2.2)
            return tuple(np.tile(each, (count, 1)) for each in (at, turn, hand.elbow))
        if hand.joint in UPPER_LEGS:
            at[2] = hand.at[2] / 0.42 * physique.span(LOWER_LEGS[0])
            at[:2] *= np.clip(physique.girth / (0.185 * self._size), 1, 1.4)
        elif hand.joint in UPPER_ARMS:
            at *= physique.arm / (0.54 * self._size)
        elif hand.joint < _CHEST and physique.flesh and hand.joint in physique.flesh.outlines:
            at[1] = physique.flesh.outlines[hand.joint][:, 1].min() + 0.6 * PALM_DEPTH
        frame = placement.rotation(hand.joint) if hand.carried else about(Z, self._trunk.yaw)
        place = placement.position(hand.joint) + rotate(frame, at)
        return place, multiply(frame, turn), rotate(frame, np.array(hand.elbow))

    def _hand(self, side: int) -> tuple[Array, Array, Array, Array]:
        """Its place, its rotation, the way that its elbow points, and how far it is down flat."""
        hands, stamps = [key.hands[side] for key in self._keys], _stamps(self._keys)
        placement, rows = Placement(self._physique, self._pose), np.arange(len(self._shares))
        found = {hand: self._palm(hand, side, placement) for hand in dict.fromkeys(hands)}
        places, turns, elbows = (np.array([found[hand][n] for hand in hands]) for n in range(3))
        key = np.minimum(np.searchsorted(stamps, self._shares, "right"), len(stamps) - 1)
        share = ease(self._shares, stamps[key - 1], stamps[key])
        before, after = (key - 1, rows), (key, rows)
        place, elbow = (mix(each[before], each[after], share[:, None]) for each in (places, elbows))
        # On its way it is lifted, and goes round the body.
        arc = np.minimum(0.25 * length(places[after] - places[before]), 0.1 * self._size)
        outwards = unit(place - self._trunk.hips) * (1, 1, 0)
        place += (arc * hump(share, 1.5, 1.5))[:, None] * (0.7 * Z + 0.7 * outwards)
        down = np.array([1.0 * (hand.joint == GROUND) for hand in hands])
        turn = rotations.blend(turns[before], turns[after], share)
        return place, turn, elbow, mix(down[key - 1], down[key], share)

    def _place_arm(self, side: int) -> Array:
        """Returns how far its hand is flat on the ground."""
        place, turn, elbow, flat = self._hand(side)
        physique, pose, size = self._physique, self._pose, self._size
        shapes = mix(CUPPED, FLAT, flat[:, None, None]).swapaxes(0, 1)
        pose.angles[fingers_of(side)] = mirrored(shapes, side)
        tips = range(fingers_of(side).start + 2, fingers_of(side).stop, 6)
        for _ in range(4):
            bend_arm(physique, pose, side, place, turn, elbow)
            placement = Placement(physique, pose)
            points = np.array([placement.point(tip, physique.bone(tip)) for tip in tips])
            fingers = np.maximum(self._depth(points - _FINGER * size * Z).max(axis=0), 0)
            fingers *= ease(
                length(place - placement.position(_HEAD)) / size, 0.14, 0.25
            )  # a pillow
            joint = placement.position(LOWER_ARMS[side]) - _ELBOW * size * Z
            sunk = np.maximum(self._depth(joint), 0)
            if max(fingers.max(), sunk.max()) < 0.003:
                break
            place, elbow = place + np.outer(fingers, Z), unit(elbow) + np.outer(5 * sunk / size, Z)
        return flat

    def ask(self, shares: Array, weight: Array) -> None:
        """Make the demands, for rows that are at these shares of the way."""
        body, trunk, places = self._body, self._trunk, shares.clip(0, 1) * (_ROWS - 1)
        draw, pose = random_stream(body.id, "resting").uniform, self._pose.at(places)

        def now(rows: Array) -> Array:
            return sampled(rows, places)

        breath = np.sin(draw(1.3, 1.8) * body.times + draw(0, 6)) * ease(shares, 0.8, 1)
        spine = now(trunk.spine) + np.outer(0.014 * breath, X)
        body.place_hips(now(trunk.hips), pose.angles[0], spine, weight)
        for side, foot in enumerate(self._feet):
            rotation, knee = unit(now(rotations.continuous(foot.rotation))), now(self._pole(side))
            body.foot_goal(side, now(foot.ankle), rotation, weight, knee, now(foot.toes))
        body.layer(pose, {*ARM_PARTS, *HAND_PARTS}, weight)
        reclines = ease(-now(trunk.pelvis[:, 0]), 0.8, 1.25)
        body.brace(np.maximum(reclines, now(self._props)))
        glancing = draw(0.1, 0.3) * np.tanh(2 * np.sin(draw(0.2, 0.35) * body.times + draw(0, 6)))
        pose.angles[_HEAD, :, 2] += glancing * now(np.cos(trunk.pelvis[:, 2]) * trunk.lies)

        def finish(poses: Poses) -> None:
            neck, share = pose.angles[NECK_JOINTS], reclines[:, None]
            poses.angles[NECK_JOINTS] = mix(poses.angles[NECK_JOINTS], neck, share)
            poses.angles[list(EYES)] *= 1 - share
            for side, arm in enumerate(zip(UPPER_ARMS, LOWER_ARMS, strict=True)):
                moved = np.abs(poses.angles[list(arm)] - pose.angles[list(arm)]).max(axis=(0, 2))
                self._lift_arm(poses, side, reclines * ease(moved, 0.03, 0.3))

        body.finish(finish)

    def _lift_arm(self, poses: Poses, side: int, weight: Array) -> None:
        """Keep an arm that another verb moves out of what the body lies on."""
        if not len(rows := np.flatnonzero(weight)):
            return
        own = poses.rows(rows)
        placement = Placement(self._physique, own)
        points = np.array([placement.position(j[side]) for j in (LOWER_ARMS, HANDS)])
        own.shift[:, 2] -= (points[..., 2] + self._depth(points)).min(axis=0) - _GIVE
        lift_arm(self._physique, own, side)
        poses.angles[:, rows] = mix(poses.angles[:, rows], own.angles, weight[rows, None])


def _steadied(rows: Array) -> Array:
    """Smoothed, as edges and limits jolt a limb, but for the two ends."""
    inside = ease(np.minimum(*(np.arange(len(rows))[::way] for way in (1, -1))), 0, _STEADYING)
    return mix(rows, smooth(rows, _STEADYING), inside.reshape(-1, *[1] * (rows.ndim - 1)))
