"""Cues turned into layers for the mixer, goals for the hands and places to look at."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from ..arrays import Array
from ..geometry import length, vectors
from .clip_feet import PlayedClip, play_clip
from .clips import Clip
from .cues import BITE, REACHING, SITTING_DOWN, UPPER_BODY, Act, Cue, Hold
from .feet import Foot
from .gait import arm_clearance, bend_spine
from .gaze import NECK_JOINTS, Glance
from .hands import GRIP, OPEN, POINTING, fingers_of
from .limbs import HandGoal
from .mixer import Layer
from .path import Path
from .pose import (
    FEET,
    HANDS,
    LOWER_ARMS,
    SHOULDERS,
    SIGNS,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Placement,
    Poses,
    mirrored,
)
from .rotations import X, Z, about, multiply
from .signals import ease, hump, mix, window
from .skeleton import Part
from .staging import Sitting

ARM_PARTS = (Part.LEFT_ARM, Part.RIGHT_ARM)
_HAND_PARTS = (Part.LEFT_HAND, Part.RIGHT_HAND)
_TORSO = frozenset({Part.TORSO})
_LEANING = _TORSO | set(ARM_PARTS)
_HIGHEST_SEAT = 0.68  # of the leg's length, with the feet on the floor
# Within one of an author's priorities, a gesture covers carrying, which covers sitting.
_SEATED, _CARRYING, _GESTURING = range(3)


def _rank(cue: Cue, kind: int) -> int:
    return 3 * cue.priority + kind


class Acting:
    """Gathers what the cues of one agent ask for."""

    def __init__(self, path: Path, physique: Physique) -> None:
        self.path, self.physique = path, physique
        self.layers: list[Layer] = []
        self.plays: list[PlayedClip] = []
        self.goals: list[HandGoal] = []
        self.glances: list[Glance] = []
        self.perched = np.zeros(len(path.times))  # 1 on a seat too high for the feet to be down

    def _during(self, start: float, end: float) -> tuple[slice, Array]:
        first, last = np.searchsorted(self.path.times, [start, end])
        return slice(int(first), int(last)), self.path.times[first:last]

    def _shape_hand(self, side: int, shape: Array, rows: slice, weight: Array, rank: int) -> None:
        pose = Poses.zero(1)
        pose.angles[fingers_of(side), 0] = mirrored(shape, side)
        self.layers.append(Layer(pose, rows, weight, frozenset({_HAND_PARTS[side]}), rank))

    def sit(self, seat: Sitting, clip: Clip | None, feet: Sequence[Foot]) -> None:
        physique, (rows, times) = self.physique, self._during(seat.start, seat.end)
        down = np.minimum(times - seat.start, seat.end - times)
        down = np.clip(down / min(SITTING_DOWN, (seat.end - seat.start) / 2), 0, 1)
        weight, rank = ease(down), _rank(seat.cue, _SEATED)
        if clip:
            pose = clip.looped(times, physique)
        else:
            pose = Poses.zero(len(times))
            pose.angles[0, :, 0] = -0.22
            bend_spine(pose.angles, vectors(0.26 + 0.012 * np.sin(1.6 * times), 0.0, 0.0))
        hip = seat.surface + 0.085 * physique.size * Z
        zero = physique.skeleton.joints
        pose.shift[:] = hip - zero[list(UPPER_LEGS)].mean(axis=0)
        self.layers.append(Layer(pose, rows, weight, UPPER_BODY if clip else _TORSO, rank))
        self._rest_feet(seat, feet, rows, down)

        # The chest goes over the feet while the weight is between them and the seat.
        lean = Poses.zero(len(times))
        lean.angles[0, :, 0] = 0.55
        bend_spine(lean.angles, np.array([0.2, 0, 0]))
        lean.angles[list(UPPER_ARMS), :, 0] = -0.9
        self.layers.append(Layer(lean, rows, hump(down), _LEANING, additive=True))
        if not clip:
            for side, sign in enumerate(SIGNS):
                lap = hip * (0, 0.45, 1) + (
                    1.25 * zero[UPPER_LEGS[side], 0],
                    0,
                    0.05 * physique.size,
                )
                flat = multiply(about(X, -1.3), about(Z, -1.4 * sign))
                place = np.tile(lap, (len(times), 1))
                self.goals.append(HandGoal(side, rows, ease(down, 0.2, 1), place, flat, True))

    def _rest_feet(self, seat: Sitting, feet: Sequence[Foot], rows: slice, down: Array) -> None:
        """On a high seat they leave the floor, as for a rail, or the thighs would cut its edge."""
        physique, settled = self.physique, ease(down, 0.6, 1)
        lift = seat.surface[2] - _HIGHEST_SEAT * physique.leg
        if lift > 0:
            self.perched[rows] = ease(down)
        for foot in feet:
            # They shuffle, where the chair is drawn up, to keep the knees under the table.
            raised = np.maximum(foot.ankle[rows, 2] - physique.skeleton.joints[FEET[0], 2], 0)
            foot.ankle[rows, 2] -= 0.7 * settled * raised * (foot.swing[rows] > 0)
            if lift > 0:
                foot.ankle[rows] += np.outer(settled, (0, min(lift, 0.16), 1.4 * lift))

    def carry(self, hold: Hold) -> None:
        cue, side = hold.cue, hold.cue.side
        rows, times = self._during(hold.start - 0.5, hold.end + 0.5)
        inside = np.minimum(times - hold.start, hold.end - times)
        pose = Poses.zero(1)
        pose.angles[UPPER_ARMS[side]] = mirrored((0.05, -arm_clearance(self.physique), -0.1), side)
        pose.angles[LOWER_ARMS[side], :, 0] = -1.6
        pose.angles[HANDS[side]] = mirrored((0.05, -0.15, 0.0), side)
        rank, arm = _rank(cue, _CARRYING), frozenset({ARM_PARTS[side]})
        # A little of the walk's swing is left in the arm.
        raised = ease(inside, 0, 0.3) if cue.act == Act.PICK_UP else ease(inside, -0.5, 0)
        self.layers.append(Layer(pose, rows, 0.9 * cue.weight * raised, arm, rank))
        self._shape_hand(side, GRIP, rows, ease(inside, -0.25, 0), _rank(cue, _GESTURING) + 1)

    def perform(self, cue: Cue, clips: Mapping[str, Clip]) -> None:
        """The cues that do not depend on the pose under them."""
        rows, times = self._during(cue.start, cue.end)
        weight, since = cue.weight * window(times, cue.start, cue.end, 0.5), times - cue.start
        pose, rank, side = Poses.zero(len(times)), _rank(cue, _GESTURING), cue.side
        if cue.act == Act.WAVE:
            beat = 2 * np.pi * 2.0 * since
            pose.angles[SHOULDERS[side]] = mirrored((0.0, -0.15, 0.0), side)
            arm = vectors(-0.6, -0.85, 0.95 + 0.16 * np.sin(beat))
            pose.angles[UPPER_ARMS[side]] = mirrored(arm, side)
            forearm = vectors(-1.8 + 0.2 * np.sin(beat), 0.0, -0.75)
            pose.angles[LOWER_ARMS[side]] = mirrored(forearm, side)
            wrist = vectors(0.22 * np.sin(beat - 0.9), -0.15, -0.3)
            pose.angles[HANDS[side]] = mirrored(wrist, side)
            # The forearm comes up in front before the arm opens out.
            pose.angles[UPPER_ARMS[side], :, 1:] *= weight[:, None] ** 2
            pose.angles[LOWER_ARMS[side], :, 0] -= 1.2 * (1 - weight)
            self.layers.append(Layer(pose, rows, weight, frozenset({ARM_PARTS[side]}), rank))
            self._shape_hand(side, OPEN, rows, weight, rank)
        elif cue.act == Act.NOD:
            dips = np.sin(np.pi * max(1, round(cue.duration / 0.55)) * since / cue.duration) ** 2
            pose.angles[NECK_JOINTS, :, 0] = np.outer([0.05, 0.08, 0.17], dips)
            fading = cue.weight * (1 - 0.4 * since / cue.duration)
            self.layers.append(Layer(pose, rows, fading, frozenset({Part.HEAD}), additive=True))
        elif cue.act == Act.EAT:
            self._eat(cue, rows, times, weight)
            return
        elif cue.act == Act.CLIP:
            self.plays.append(play_clip(cue, clips[cue.name], self.path, self.physique, rows, rank))
            self.layers += self.plays[-1].layers
        elif cue.act in REACHING | {Act.POINT}:
            self._shape_hand(side, POINTING if cue.act == Act.POINT else OPEN, rows, weight, rank)
        if cue.target is not None and cue.act != Act.SIT:
            if cue.act != Act.LOOK:
                weight = window(times, cue.start, cue.start + 0.7 * cue.duration, 0.1)
            else:
                weight = cue.weight * window(times, cue.start, cue.end, 0.1)
            self.glances.append(Glance(rows, weight, self.path.local(cue.target_at(times), rows)))

    def _eat(self, cue: Cue, rows: slice, times: Array, weight: Array) -> None:
        """The hand goes from the food, which may be in it, to the mouth."""
        side, rank = cue.side, _rank(cue, _GESTURING)
        bites = (times - cue.start) / cue.duration * max(1, round(cue.duration / BITE)) % 1
        at_mouth = ease(bites, 0.3, 0.55) * ease(bites, 1.0, 0.75)
        pose = Poses.zero(1)
        pose.angles[UPPER_ARMS[side]] = mirrored((-0.62, -0.18, -0.5), side)
        pose.angles[LOWER_ARMS[side]] = mirrored((-2.3, 0.0, 0.5), side)
        pose.angles[HANDS[side]] = mirrored((0.0, 0.25, 0.0), side)
        self.layers.append(Layer(pose, rows, weight * at_mouth, frozenset({ARM_PARTS[side]}), rank))
        self._shape_hand(side, GRIP, rows, weight, rank)
        stoop = Poses.zero(1)
        bend_spine(stoop.angles, np.array([0.16, 0, 0]))
        self.layers.append(Layer(stoop, rows, weight * at_mouth, _TORSO, additive=True))
        if cue.target is not None:
            food = self.path.local(cue.target_at(times), rows)
            over = food + np.array([0.04 * SIGNS[side], 0.07, 0.05])
            flat = multiply(about(X, -1.4), about(Z, -0.8 * SIGNS[side]))
            self.goals.append(HandGoal(side, rows, weight * (1 - at_mouth), over, flat))
            self.glances.append(Glance(rows, weight * ease(bites, 0.35, 0.3), food))

    def lean_towards(self, cue: Cue, poses: Poses, seated: bool) -> Layer:
        """The least bow, twist and crouch that bring a shoulder within reach of the target."""
        physique, row = self.physique, self.path.row(cue.middle)
        target = self.path.local(cue.target_at(cue.middle), row)
        bearing = np.arctan2(target[0], -target[1])
        if cue.act == Act.POINT:
            bows, crouches = [0.0], [0.0]
        else:
            bows, crouches = np.linspace(0, 1.9, 39), np.linspace(0, 0.72 * (not seated), 25)
        bow, crouch = np.array(list(product(bows, crouches))).T
        options = Poses.zero(len(bow))
        sideways = np.clip(np.sin(bearing), -0.6, 0.6) * np.minimum(bow, 0.7)
        sideways += 0.2 * SIGNS[cue.side] * crouch
        twist = np.clip(0.4 * bearing - SIGNS[cue.side] * 0.2 * np.minimum(bow + 0.3, 1), -0.6, 0.6)
        back = (0.06 * bow + 0.12 * crouch) * (not seated)
        thigh = 1.55 if seated else np.arccos(1 - crouch) + np.arctan2(back, 1 - crouch)
        pelvis = np.minimum(0.55 * bow, 2.13 - thigh)  # bent legs leave the hips less room
        options.angles[0, :, 0] = pelvis
        bend_spine(options.angles, vectors(np.minimum(bow - pelvis, 1.2), sideways, twist))
        options.angles[list(UPPER_ARMS), :, 0] = -0.75 * bow  # a free arm still hangs
        options.angles[list(LOWER_ARMS), :, 0] = -1.8 * crouch
        options.shift[:] = physique.leg * vectors(0.0, back, -crouch)
        under = poses.rows(slice(row, row + 1))
        tried = Poses(under.angles + options.angles, under.shift + options.shift)
        gap = length(target - Placement(physique, tried).position(UPPER_ARMS[cue.side]))
        short = np.maximum(gap - (1.12 - 0.08 * crouch) * physique.arm, 0) / physique.arm
        best = int(np.argmin(60 * short + bow**2 + 2.5 * crouch + 0.3 * (crouch > 0)))
        rows, times = self._during(cue.start, cue.end)
        weight = _extension(cue, times)
        return Layer(options.rows(slice(best, best + 1)), rows, weight, _LEANING, additive=True)

    def aim_hand(self, cue: Cue, poses: Poses) -> None:
        physique, (rows, times) = self.physique, self._during(cue.start, cue.end)
        if not len(times):
            return
        side, sign = cue.side, SIGNS[cue.side]
        shoulder = Placement(physique, poses.rows(rows)).position(UPPER_ARMS[side])
        way = self.path.local(cue.target_at(times), rows) - shoulder
        level = np.hypot(way[:, 0], way[:, 1])
        # An arm cannot follow a target round the back, nor far across the chest.
        bearing = np.unwrap(np.arctan2(way[:, 0], -way[:, 1]))
        bearing -= 2 * np.pi * np.round(bearing[len(times) // 2] / (2 * np.pi))
        bearing = sign * np.clip(sign * bearing, -1.1, 2.0)
        allowed = vectors(level * np.sin(bearing), -level * np.cos(bearing), way[:, 2])
        way = mix(way, allowed, ease(level / physique.arm, 0.6, 0.9)[:, None])
        distance, slope = length(way), np.arctan2(way[:, 2], level)
        if cue.act == Act.POINT:
            stretch, pitch, roll = 1.12 * physique.arm, slope, -0.9 * sign
        else:
            stretch = distance
            pitch, roll = 0.75 * (slope + 0.45 * np.cos(slope)), -0.2 * sign
            bearing = (
                np.arctan2(way[:, 0], np.maximum(-way[:, 1], 0.4 * physique.arm)) - 0.25 * sign
            )
        position = shoulder + way * (stretch / np.maximum(distance, 1e-6))[:, None]
        rotation = multiply(about(Z, bearing), about(X, -np.pi / 2 - pitch), about(Z, roll))
        self.goals.append(HandGoal(side, rows, _extension(cue, times), position, rotation))


def _extension(cue: Cue, times: Array) -> Array:
    fade = min(0.4 * cue.duration, 0.6 if cue.act == Act.POINT else 1.0)
    return cue.weight * window(times, cue.start, cue.end, fade)
