"""A body's motion as two ladders of loops, between whose rungs a crowd's people are blended.

The gaits go from a shuffle to a sprint, and are played by distance. The rests go from talking, by
standing and sitting down, to talking in a seat, and are played by the clock.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...world.clock import STEP
from ..animate import Animation, Performer, animate_straight
from ..cues import SITTING_DOWN, Act, Cue
from ..gait import bend_spine
from ..gaze import NECK_JOINTS, neck_angles
from ..pose import FEET, LOWER_LEGS, Placement, Poses
from ..rotations import Z, about

# m/s of each gait, for legs of the usual length. Gait 0 is a rest.
PACES = (0.0, 0.3, 0.6, 0.95, 1.34, 1.9, 2.4, 3.4, 5.0)
FASTEST_WALK = 5  # the gaits above are runs
TALKING, STANDING, SEATED, TALKING_SEATED = 0, 1, 8, 9  # rests; those between are sitting down
REST_SECONDS = 12.0
PROBE = 0.4  # radians by which the head, and then the chest, turn in the last two rows
_GAIT_ROWS = 32
_REST_ROWS = {TALKING: 72, STANDING: 36, SEATED: 12, TALKING_SEATED: 72}
_GAIT_RATE, _REST_RATE = 48, 24  # samples a second
_SPELL = 5.0  # seconds at each pace, of which the middle is steady


class Range(NamedTuple):
    """What a crowd does. The rest is left out of its loops."""

    gaits: int = len(PACES) - 1
    talks: bool = True
    seat: float | None = 0.46  # metres, if anyone sits

    def rows(self) -> tuple[list[int], list[int]]:
        """How many poses each gait from the first on has, and each rest."""
        sits = self.seat is not None
        used = {TALKING: self.talks, STANDING: True, SEATED: sits}
        used[TALKING_SEATED] = sits and self.talks
        rests = [_REST_ROWS[rest] if used.get(rest) else 1 for rest in range(TALKING_SEATED + 1)]
        return [_GAIT_ROWS] * self.gaits, rests


@dataclass(frozen=True, eq=False)
class Loops:
    poses: Poses  # the gaits, the rests, and last the zero pose and its two probes
    strides: Array  # (gaits + 1,) metres covered in a loop of each gait, from gait 0
    neck: Array  # (rows, 3) metres: what the head and the chest are turned about


def loops_of(performer: Performer, scope: Range) -> Loops:
    gaits, strides = _gaits(performer, scope.gaits)
    probes = Poses.zero(3)
    probes.angles[NECK_JOINTS, 1] = neck_angles(about(Z, PROBE))
    bend_spine(probes.angles[:, 2:], np.array([[0, 0, PROBE]]))
    poses = Poses.joined([*gaits, *_rests(performer, scope), probes])
    return Loops(poses, strides, Placement(performer.physique, poses).position(NECK_JOINTS[1]))


def _played(performer: Performer, speeds: Array, rate: int, *cues: Cue) -> Animation:
    """Straight ahead, at a speed for each step. Of its own cues, it keeps what it carries."""
    carried = [cue for cue in performer.cues if cue.act == Act.CARRY]
    performer = replace(performer, cues=(*carried, *cues), lines={})
    return animate_straight(performer, speeds, round((len(speeds) - 1) * STEP * rate), rate)


def _at(motion: Animation, times: Array) -> Poses:
    return motion.poses.at(times / motion.times[1])


def _loop(motion: Animation, start: float, end: float, rows: int) -> Poses:
    return _at(motion, np.linspace(start, end, rows + 1)).closed().rows(slice(rows))


def _gaits(performer: Performer, count: int) -> tuple[list[Poses], Array]:
    """Each begins as the right foot passes the left."""
    physique = performer.physique
    beat = np.sqrt(physique.size)
    speeds, steps = np.array(PACES[1 : count + 1]) * beat, round(_SPELL * beat / STEP)
    motion = _played(performer, speeds.repeat(steps), _GAIT_RATE)
    placement = Placement(physique, motion.poses)
    lead = placement.position(FEET[0])[:, 1] - placement.position(FEET[1])[:, 1]
    rows = np.flatnonzero((lead[:-1] < 0) & (lead[1:] >= 0))
    passings = (rows + lead[rows] / (lead[rows] - lead[rows + 1])) / _GAIT_RATE
    middles = (passings[:-1] + passings[1:]) / 2
    loops, strides = [], [0.0]
    for spell, speed in enumerate(speeds):
        stride = np.abs(middles - (spell + 0.5) * steps * STEP).argmin()
        start, end = passings[stride : stride + 2]
        loops.append(_loop(motion, start, end, _GAIT_ROWS))
        strides.append(speed * (end - start))
    return loops, np.array(strides)


def _rests(performer: Performer, scope: Range) -> list[Poses]:
    rows, margin = scope.rows()[1], 2.0
    still = np.zeros(round((REST_SECONDS + 3 * margin) / STEP))
    talk = Cue(Act.SPEAK, 0.0, len(still) * STEP)

    def rest(number: int, *cues: Cue) -> tuple[Poses, Animation]:
        motion = _played(performer, still, _REST_RATE, *cues)
        return _loop(motion, 2 * margin, 2 * margin + REST_SECONDS, rows[number]), motion

    standing = rest(STANDING)[0]
    rests = [standing.rows(slice(1))] * len(rows)
    rests[STANDING] = standing
    if scope.talks:
        rests[TALKING] = rest(TALKING, talk)[0]
    if scope.seat is not None:
        physique = performer.physique
        behind = 0.9 * physique.span(LOWER_LEGS[0])
        sit = Cue(Act.SIT, margin, 1e3, np.array([[-behind, 0, scope.seat]]), heading=0.0)
        rests[SEATED], sitting = rest(SEATED, sit)
        rests[TALKING_SEATED] = (
            rest(TALKING_SEATED, sit, talk)[0] if scope.talks else rests[SEATED].rows(slice(1))
        )
        for number in range(STANDING + 1, SEATED):
            share = (number - STANDING) / (SEATED - STANDING)
            rests[number] = _at(sitting, np.array([margin + share * SITTING_DOWN]))
    return rests
