"""Reaching and pointing: the lean of the trunk, and the goal of the hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors, wrapped
from .cues import Cue
from .feet import Foot
from .gait import bend_spine
from .limbs import HandGoal
from .mixer import Layer
from .path import Path
from .pose import LOWER_ARMS, SIGNS, TOES, UPPER_ARMS, Physique, Placement, Poses
from .rotations import X, Z, about, inverse, multiply, rotate
from .signals import ease, limit_rate, mix, smooth, window
from .skeleton import ARM_PARTS, INDEX, Part

LEANING = frozenset({Part.TORSO, *ARM_PARTS})
# Seconds: how far ahead a lean is chosen, and how long a change of mind takes.
_ANTICIPATION, _CHANGING = 0.5, 0.4
_MOVED = 0.015  # metres between the shoulder and the target, after which it is chosen anew
# The least and most of each: bow, crouch, the trunk's tilt to the reaching side, its turn away from
# that, the hips moved onward, and tiptoe. All but the first two are only for straining.
_EFFORTS = np.array([(-0.25, 1.9), (0, 0.74), (-0.5, 0.6), (0, 0.7), (0, 0.8), (0, 1)])
_WHILE_SEATED = np.array([1, 0, 1, 1, 0, 0])
_HEEL_ANGLES = np.linspace(0, 0.75, 8)  # radians
_SPINE, _CHEST = slice(1, 6), INDEX["upper_chest"]


class Aim(NamedTuple):
    cue: Cue
    touches: bool  # or only points

    def extension(self, times: Array) -> Array:
        cue = self.cue
        fade = min(0.4 * cue.duration, 1.0 if self.touches else 0.6)
        return cue.weight * window(times, cue.start, cue.end, fade)


def with_second_hands(aims: Sequence[Aim]) -> Iterator[Aim]:
    """Each, and then one for the other hand if its thing takes both."""
    for aim in aims:
        yield aim
        cue = aim.cue
        for side in cue.touch.grasp.hands.keys() - {cue.side} if cue.touch else ():
            target = cue.target + cue.touch.palm(side) - cue.touch.palm(cue.side)
            yield aim._replace(cue=replace(cue, side=side, target=target))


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
    """The least bow, twist and crouch that bring a shoulder within reach of the target.

    Where none does, as with short arms at the floor or a high shelf, the body strains further.
    """
    side, bearing = aim.cue.side, np.arctan2(target[0], -target[1])
    # With both hands out, the shoulders stay square to the thing.
    sign = SIGNS[side] * (not aim.cue.touch or len(aim.cue.touch.grasp.hands) == 1)
    bearing *= abs(sign)
    hand = 0.75 * -physique.palm(side)[2] / physique.arm

    def tried(efforts: Array) -> tuple[Array, Array]:
        """How short each falls, in arms, and its cost."""
        leans, (bow, crouch, *strains) = _leans(efforts, physique, sign, bearing, seated), efforts.T
        posed = Poses(under.angles + leans.angles, under.shift + leans.shift)
        posed.limit(_SPINE)
        placement = Placement(physique, posed)
        way = (target - placement.position(UPPER_ARMS[side])) / physique.arm
        short = np.maximum(length(way) - (1 + hand - 0.08 * np.minimum(crouch, 0.72)), 0)
        # A raised arm cannot go back beyond the ear.
        _, back, up = rotate(inverse(placement.rotation(_CHEST)), unit(way)).T
        short += np.maximum(back + 0.5 * up, 0) * ease(up, 0.55, 0.75)
        effort = bow**2 + 2.5 * crouch + 0.3 * (crouch > 0) + 2 * np.square(strains).sum(axis=0)
        return short, 60 * short + effort

    bows, crouches = [0.0], [0.0]
    if aim.touches:
        bows = np.linspace(0, 1.9, 39)
        crouches = crouches if seated else np.linspace(0, 0.72, 25)
    efforts = np.pad(list(product(bows, crouches)), ((0, 0), (0, len(_EFFORTS) - 2)))
    short, cost = tried(efforts)
    best = efforts[np.argmin(cost)]
    if aim.touches and short[np.argmin(cost)] > 0.01:
        least, most = (_EFFORTS * np.where(seated, _WHILE_SEATED, 1)[:, None]).T
        steps = np.array(list(product((0, -1, 1), repeat=len(best)))) * (most - least)
        for share in (0.3, 0.3, 0.2, 0.1, 0.1, 0.05, 0.03):
            efforts = np.clip(best + share * steps, least, most)
            short, cost = tried(efforts)
            best = efforts[np.argmin(cost + 60 * short)]
    return _leans(best[None], physique, sign, bearing, seated)


def _leans(efforts: Array, physique: Physique, sign: float, bearing: float, seated: bool) -> Poses:
    """A pose for each row of (n, 6) `_EFFORTS`."""
    bow, crouch, tilt, turn, onward, tiptoe = efforts.T
    leans = Poses.zero(len(bow))
    sideways = np.clip(np.sin(bearing), -0.6, 0.6) * np.minimum(bow, 0.7)
    sideways += sign * (0.2 * crouch + tilt)
    twist = np.clip(0.4 * bearing - sign * 0.2 * np.minimum(bow + 0.3, 1), -0.6, 0.6) - sign * turn
    back = (0.06 * bow + 0.12 * crouch - 0.3 * onward) * (not seated)
    thigh = 1.55 if seated else np.arccos(1 - crouch) + np.arctan2(back, 1 - crouch)
    pelvis = np.minimum(0.55 * bow, 2.13 - thigh)  # bent legs leave the hips less room
    leans.angles[0, :, 0] = pelvis
    bend_spine(leans.angles, vectors(np.minimum(bow - pelvis, 1.2), sideways, twist))
    leans.angles[list(UPPER_ARMS), :, 0] = -0.75 * bow  # a free arm still hangs
    leans.angles[list(LOWER_ARMS), :, 0] = -1.8 * crouch
    leans.shift[:] = physique.leg * vectors(0.0, back, -crouch)
    leans.shift[:] += np.outer(tiptoe * (crouch == 0), _heel_rises(physique)[-1])
    return leans


def _heel_rises(physique: Physique) -> Array:
    """(k, 3) how far the ankle moves as the foot turns on its toes, by each of `_HEEL_ANGLES`."""
    knuckle = physique.bone(TOES[0])
    return knuckle - rotate(about(X, _HEEL_ANGLES), knuckle)


def raise_heels(lean: Layer, physique: Physique, feet: Sequence[Foot]) -> None:
    """A lean that lifts the hips stands on tiptoe."""
    rise = lean.weight * lean.poses.shift[:, 2]
    if rise.max(initial=0.0) <= 0:
        return
    for side, foot in enumerate(feet):
        angle = np.interp(rise, _heel_rises(physique)[:, 2], _HEEL_ANGLES)
        rotation, knuckle = foot.rotation[lean.rows], physique.bone(TOES[side])
        angle *= np.clip(1 + foot.toes[lean.rows] / 0.3, 0, 1)  # A heel may be up already.
        raised = multiply(rotation, about(X, angle))
        foot.ankle[lean.rows] += rotate(rotation, knuckle) - rotate(raised, knuckle)
        foot.rotation[lean.rows] = raised
        foot.toes[lean.rows] -= angle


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
    if cue.touch:
        rotation = multiply(about(Z, -path.facing[rows]), cue.touch.hand_turn(side))
    return HandGoal(side, rows, aim.extension(times), position, rotation)
