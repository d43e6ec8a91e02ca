"""Pose loops of one body, made once by `animate`, which instances and stand-ins play.

The gaits go from a shuffle to a sprint, and are played by the gait phase. The rests go from
talking, by standing and sitting down, to talking in a seat, and are played by the clock.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..world.bodies import SITTING_DOWN
from .animate import animate
from .cues import SITTING, SPEECH, Cue, Grip
from .gait import bend_spine
from .gait_phase import steady_cadence
from .gaze import NECK_JOINTS, neck_angles
from .idle_episode import FADE, Episode
from .idling.arms import joints_of
from .idling.sway import put_weight
from .live.reference import REFERENCE
from .low.posing import low_cue
from .low.ways import WAYS
from .performer import Animation, Performer
from .pose import FEET, Placement, Poses
from .rotations import Z, about
from .signals import mix
from .sources import MotionSource, Posing
from .steady import steady_tracks
from .surroundings import Surroundings

# m/s of each gait, for legs of the usual length. Gait 0 is a rest.
PACES = (0.0, 0.3, 0.6, 0.95, 1.34, 1.9, 2.4, 3.4, 5.0)
FASTEST_WALK = 5  # the gaits above are runs
TALKING, STANDING, SEATED, TALKING_SEATED = 0, 1, 8, 9  # rests; those between are sitting down
REST_SECONDS = 12.0
# In place of a seat's height, for loops that end on the ground. No scale makes one like another.
LOW_SEATS = {"KNEEL": -1e2, "SIT_ON_GROUND": -1e4, "LIE_DOWN": -1e6}
# After those rests come the idle poses, each with whether it is seated. Each has a few rests, from
# the plain pose to its own, and a standing one has in each a row for either leg and for both.
IDLES = (
    *((n, False) for n in ("FOLD_ARMS", "POCKETS", "CLASP", "HANDS_BEHIND", "HANDS_ON_HIPS")),
    *((n, True) for n in ("FOLD_ARMS", "CLASP")),
)
IDLE_RUNGS = 4
IDLE_SWAY = 0.04  # metres from both legs to one
PROBE = 0.4  # radians by which the head, and then the chest, turn in the last two rows
_GAIT_ROWS = 32
_REST_ROWS = {TALKING: 72, STANDING: 36, SEATED: 12, TALKING_SEATED: 72}
_GAIT_RATE, _REST_RATE = 48, 24  # samples a second


class Range(NamedTuple):
    """What a crowd does. The rest is left out of its loops."""

    gaits: int = len(PACES) - 1
    talks: bool = True
    seat: float | None = 0.46  # metres, if anyone sits
    idles: bool = False

    def rows(self) -> tuple[list[int], list[int]]:
        """How many poses each gait from the first on has, and each rest."""
        sits = self.seat is not None
        used = {TALKING: self.talks, STANDING: True, SEATED: sits}
        used[TALKING_SEATED] = sits and self.talks
        rests = [_REST_ROWS[rest] if used.get(rest) else 1 for rest in range(TALKING_SEATED + 1)]
        for _, seated in IDLES if self.idles else ():
            rests += [1 if seated else 3] * IDLE_RUNGS
        return [_GAIT_ROWS] * self.gaits, rests


@dataclass(frozen=True, eq=False)
class Loops:
    poses: Poses  # the gaits, the rests, and last the zero pose and its two probes
    strides: Array  # (gaits + 1,) metres covered in a loop of each gait, from gait 0
    openings: Array  # (gaits + 1,) the phase at which each begins, just short of a whole one
    landings: Array  # (gaits + 1,) the phase at which the left foot lands in each
    neck: Array  # (rows, 3) metres: what the head and the chest are turned about
    scope: Range

    def rows_at(self, speed: Array, phase: Array, seated: Array) -> Array:
        """The pose that is nearest to each state. Speeds are those of legs of the usual length."""
        gait = np.rint(self._gait(speed)).astype(np.int64)
        row = np.rint((phase - self.openings[gait]) * _GAIT_ROWS).astype(np.int64)
        moving = (gait - 1) * _GAIT_ROWS + row % _GAIT_ROWS
        resting = np.where(seated, self._first_of(SEATED), self._first_of(STANDING))
        return np.where((gait > 0) & ~seated, moving, resting)

    def pose_at(self, speed: float, phase: float, seated: bool) -> Poses:
        """One pose, between the loops."""
        if seated or speed <= 0:
            return self.poses.rows(np.array([self._first_of(SEATED if seated else STANDING)]))
        gait = max(float(self._gait(np.array(speed))), 1.0)
        place = (phase - np.interp(gait, range(len(self.openings)), self.openings)) % 1
        gaits = np.minimum(int(gait) + np.arange(2), self.scope.gaits)[:, None]
        rows = (gaits - 1) * _GAIT_ROWS + (int(place * _GAIT_ROWS) + np.arange(2)) % _GAIT_ROWS
        shares = np.outer(
            *(mix(np.eye(2)[0], np.eye(2)[1], x % 1) for x in (gait, place * _GAIT_ROWS))
        )
        corners, shares = self.poses.rows(rows.ravel()), shares.reshape(1, 4)
        return Poses(shares @ corners.angles, shares @ corners.shift)

    def landing_at(self, speed: float) -> float:
        """The phase at which the left foot lands."""
        return float(np.interp(speed, PACES[1 : self.scope.gaits + 1], self.landings[1:]))

    def _gait(self, speed: Array) -> Array:
        return np.interp(speed, PACES[: self.scope.gaits + 1], range(self.scope.gaits + 1))

    def _first_of(self, rest: int) -> int:
        gaits, rests = self.scope.rows()
        return sum(gaits) + sum(rests[:rest])


def loops_of(performer: Performer, scope: Range) -> Loops:
    """Of its own cues, the performer keeps what it carries."""
    carried = tuple(cue for cue in performer.cues if cue.gesture.grip == Grip.HOLDS)
    performer = replace(performer, cues=carried, lines={}, height=performer.physique.gait_height)
    performer = replace(performer, restlessness=0.0)  # it would show as a loop
    gaits, (strides, openings, landings) = _gaits(performer, scope.gaits)
    probes = Poses.zero(3)
    probes.angles[NECK_JOINTS, 1] = neck_angles(about(Z, PROBE))
    bend_spine(probes.angles[:, 2:], np.array([[0, 0, PROBE]]))
    poses = Poses.joined([*gaits, *_rests(performer, scope), probes])
    neck = Placement(performer.physique, poses).position(NECK_JOINTS[1])
    return Loops(poses, strides, openings, landings, neck, scope)


@cache
def reference_loops() -> Loops:
    """Those of an average person, for the viewport, for guests and for the protocol's states."""
    return loops_of(Performer(1, REFERENCE), Range(talks=False))


def _at(motion: Animation, times: Array) -> Poses:
    return motion.poses.at(times / motion.times[1])


def _loop(motion: Animation, start: float, end: float, rows: int) -> Poses:
    return _at(motion, np.linspace(start, end, rows + 1)).closed().rows(slice(rows))


def _played(cast: list[Performer], speeds: Array, seconds: float, rate: int) -> list[Animation]:
    heights, phases = np.array([each.height for each in cast]), np.where(speeds > 0, -0.25, 0.0)
    tracks = steady_tracks(speeds, phases, heights, seconds)
    return list(animate(tracks, dict(enumerate(cast)), round(seconds * rate) + 2, rate).values())


def _gaits(performer: Performer, count: int) -> tuple[list[Poses], Array]:
    """Each begins with the left ankle under the root, so that a change of gait does not move it.

    Returns (3, count + 1) their strides, openings and landings too.
    """
    physique = performer.physique
    speeds = np.array(PACES[1 : count + 1]) * np.sqrt(physique.size)
    longest = 2 / float(steady_cadence(speeds[0], physique.gait_height))
    # A source or a style may change the cadence, and so shift the steps.
    seconds = longest * (2.8 if performer.sources or performer.style.tempo != 1 else 1.3)
    motions = _played([performer] * count, speeds, seconds, _GAIT_RATE)
    loops, measures = [], [(0.0, 0.0, 0.0)]
    for speed, motion in zip(speeds, motions, strict=True):
        phase = motion.phase - np.ceil(motion.phase[0] + 0.2)
        ankle = (
            Placement(physique, motion.poses).position(FEET[0]) - physique.skeleton.joints[FEET[0]]
        )
        down = np.abs(phase + 0.05) < 0.15
        opening = np.interp(0, np.maximum.accumulate(ankle[down, 1]), phase[down])
        start, end = np.interp([opening, opening + 1], phase, motion.times)
        loops.append(_loop(motion, start, end, _GAIT_ROWS))
        lands = 1 + np.argmax((motion.aloft[0, :-1] > 0) & (motion.aloft[0, 1:] == 0))
        measures.append((speed * (end - start), opening, phase[lands] % 1))
    return loops, np.transpose(measures)


def _rests(performer: Performer, scope: Range) -> list[Poses]:
    rows, margin = scope.rows()[1], 2.0
    talk = Cue(SPEECH, 0.0, REST_SECONDS + 3 * margin)
    sit = Cue(SITTING, margin, 1e3, np.array([[0, 0, scope.seat or 0.0]]))
    for verb in (verb for verb, seat in LOW_SEATS.items() if seat == scope.seat):
        sit = low_cue(verb, list(WAYS[verb])[performer.id % len(WAYS[verb])], margin, SITTING_DOWN)
    cues = {STANDING: (), TALKING: (talk,), SEATED: (sit,), TALKING_SEATED: (sit, talk)}
    cues = {rest: own for rest, own in cues.items() if rows[rest] > 1}
    cast = [replace(performer, cues=(*performer.cues, *own)) for own in cues.values()]
    played = _played(cast, np.zeros(len(cast)), REST_SECONDS + 2 * margin, _REST_RATE)
    motions = dict(zip(cues, played, strict=True))
    rests = {
        rest: _loop(motion, 2 * margin, 2 * margin + REST_SECONDS, rows[rest])
        for rest, motion in motions.items()
    }
    if SEATED in rests:
        rests.setdefault(TALKING_SEATED, rests[SEATED].rows(slice(1)))
        for rest in range(STANDING + 1, SEATED):
            share = (rest - STANDING) / (SEATED - STANDING)
            rests[rest] = _at(motions[SEATED], np.array([margin + share * SITTING_DOWN]))
    plain = [rests.get(rest, rests[STANDING].rows(slice(1))) for rest in range(TALKING_SEATED + 1)]
    return plain + (_idles(performer, sit) if scope.idles else [])


class _OnEachLeg(MotionSource):
    """On the right leg at 0 s, on both at 1 s and on the left at 2 s."""

    def move_trunk(self, body: Posing) -> None:
        aside = IDLE_SWAY * np.clip(np.rint(body.path.times) - 1, -1, 1)
        put_weight(body.poses, body.physique, aside, 0 * aside, 0 * aside)


def _idles(performer: Performer, sit: Cue) -> list[Poses]:
    """The arms are posed once, and put on each way of standing."""
    starts, seat = 4.0 + 2 * np.arange(len(IDLES)), Surroundings(seat=0.46)
    episodes = [
        Episode(name, start, start + 2, around=seat if seated else Surroundings())
        for (name, seated), start in zip(IDLES, starts.tolist(), strict=True)
    ]
    cast = [
        replace(performer, idles=tuple(each for each in episodes if each.around is not seat)),
        replace(
            performer,
            idles=tuple(each for each in episodes if each.around is seat),
            cues=(*performer.cues, sit),
        ),
        replace(performer, sources=(*performer.sources, _OnEachLeg())),
    ]
    *motions, legs = _played(cast, np.zeros(3), starts[-1] + 2, _REST_RATE)
    stances, rests = _at(legs, np.arange(3.0)), []
    arms = [*joints_of(0), *joints_of(1)]
    for (_, seated), start in zip(IDLES, starts, strict=True):
        for share in np.linspace(0, 1, IDLE_RUNGS):
            pose = _at(motions[seated], np.array([start + FADE * share]))
            rests.append(pose if seated else Poses(stances.angles.copy(), stances.shift))
            if share:
                rests[-1].angles[arms] = pose.angles[arms]
    return rests
