"""Reaching and pointing: the lean of the trunk, and the goal of the hand."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, vectors, wrapped
from .cues import Cue
from .gait import bend_spine
from .limbs import HandGoal
from .mixer import Layer
from .path import Path
from .pose import LOWER_ARMS, SIGNS, UPPER_ARMS, Physique, Placement, Poses
from .rotations import X, Z, about, multiply
from .signals import ease, limit_rate, mix, smooth, window
from .skeleton import ARM_PARTS, Part

LEANING = frozenset({Part.TORSO, *ARM_PARTS})
# Seconds: how far ahead a lean is chosen, and how long a change of mind takes.
_ANTICIPATION, _CHANGING = 0.5, 0.4
_MOVED = 0.015  # metres between the shoulder and the target, after which it is chosen anew


class Aim(NamedTuple):
    cue: Cue
    touches: bool  # or only points

    def extension(self, times: Array) -> Array:
        cue = self.cue
        fade = min(0.4 * cue.duration, 1.0 if self.touches else 0.6)
        return cue.weight * window(times, cue.start, cue.end, fade)


def lean_towards(aim: Aim, path: Path, physique: Physique, poses: Poses, seats: list[Cue]) -> Layer:
    """The lean is chosen as the cue begins, and again if the agent or the target then moves."""
    cue, (rows, times) = aim.cue, path.during(aim.cue.start, aim.cue.end)
    leans, chosen_for = Poses.zero(len(times)), np.full(3, np.inf)
    for time in np.linspace(cue.start, max(cue.middle - _CHANGING, cue.start), 4).tolist():
        row, soon = path.row(time), min(time + _ANTICIPATION, cue.middle)
        under, target = (
            poses.rows(slice(row, row + 1)),
            path.local(cue.target_at(soon), path.row(soon)),
        )
        way = target - Placement(physique, under).position(UPPER_ARMS[cue.side])[0]
        if length(way - chosen_for) > _MOVED:
            seated = any(seat.start < soon < seat.end for seat in seats)
            lean = _least_lean(aim, physique, under, target, seated)
            chosen_for, onwards = way, slice(int(np.searchsorted(times, time)), None)
            leans.angles[:, onwards], leans.shift[onwards] = lean.angles, lean.shift
    for signal in (leans.shift, *(each for each in leans.angles if each.any())):
        signal[:] = smooth(signal, _CHANGING / 2 * path.rate, ahead=0)
    return Layer(leans, rows, aim.extension(times), LEANING, additive=True)


def _least_lean(aim: Aim, physique: Physique, under: Poses, target: Array, seated: bool) -> Poses:
    """The least bow, twist and crouch that bring a shoulder within reach of the target."""
    side, bearing = aim.cue.side, np.arctan2(target[0], -target[1])
    bows, crouches = [0.0], [0.0]
    if aim.touches:
        bows = np.linspace(0, 1.9, 39)
        crouches = crouches if seated else np.linspace(0, 0.72, 25)
    bow, crouch = np.array(list(product(bows, crouches))).T
    options = Poses.zero(len(bow))
    sideways = np.clip(np.sin(bearing), -0.6, 0.6) * np.minimum(bow, 0.7)
    sideways += 0.2 * SIGNS[side] * crouch
    twist = np.clip(0.4 * bearing - SIGNS[side] * 0.2 * np.minimum(bow + 0.3, 1), -0.6, 0.6)
    back = (0.06 * bow + 0.12 * crouch) * (not seated)
    thigh = 1.55 if seated else np.arccos(1 - crouch) + np.arctan2(back, 1 - crouch)
    pelvis = np.minimum(0.55 * bow, 2.13 - thigh)  # bent legs leave the hips less room
    options.angles[0, :, 0] = pelvis
    bend_spine(options.angles, vectors(np.minimum(bow - pelvis, 1.2), sideways, twist))
    options.angles[list(UPPER_ARMS), :, 0] = -0.75 * bow  # a free arm still hangs
    options.angles[list(LOWER_ARMS), :, 0] = -1.8 * crouch
    options.shift[:] = physique.leg * vectors(0.0, back, -crouch)
    tried = Poses(under.angles + options.angles, under.shift + options.shift)
    gap = length(target - Placement(physique, tried).position(UPPER_ARMS[side]))
    short = np.maximum(gap - (1.12 - 0.08 * crouch) * physique.arm, 0) / physique.arm
    best = int(np.argmin(60 * short + bow**2 + 2.5 * crouch + 0.3 * (crouch > 0)))
    return options.rows(slice(best, best + 1))


def aim_hand(aim: Aim, path: Path, physique: Physique, poses: Poses) -> HandGoal:
    cue, (rows, times) = aim.cue, path.during(aim.cue.start, aim.cue.end)
    side, sign = cue.side, SIGNS[cue.side]
    shoulder = Placement(physique, poses.rows(rows)).position(UPPER_ARMS[side])
    way = path.local(cue.target_at(times), rows) - shoulder
    level = np.hypot(way[:, 0], way[:, 1])
    # An arm cannot follow a target round the back, nor far across the chest.
    outwards = wrapped(sign * np.arctan2(way[:, 0], -way[:, 1]) - 0.45) + 0.45
    bearing = sign * limit_rate(np.clip(outwards, -1.1, 2.0), 5.0 / path.rate)
    allowed = vectors(level * np.sin(bearing), -level * np.cos(bearing), way[:, 2])
    way = mix(way, allowed, ease(level / physique.arm, 0.6, 0.9)[:, None])
    distance, slope = length(way), np.arctan2(way[:, 2], level)
    stretch, pitch, roll = 1.12 * physique.arm, slope, -0.9 * sign
    if aim.touches:
        stretch, pitch, roll = distance, 0.75 * (slope + 0.45 * np.cos(slope)), -0.2 * sign
        bearing = np.arctan2(way[:, 0], np.maximum(-way[:, 1], 0.4 * physique.arm)) - 0.25 * sign
    position = shoulder + way * (stretch / np.maximum(distance, 1e-6))[:, None]
    rotation = multiply(about(Z, bearing), about(X, -np.pi / 2 - pitch), about(Z, roll))
    return HandGoal(side, rows, aim.extension(times), position, rotation)
