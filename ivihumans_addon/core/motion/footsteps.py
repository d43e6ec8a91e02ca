"""When and where each foot is put down.

The whole path is known, so steps are planned outright. A beat is the middle of one foot's stance
and of the other's swing. The footprint of a beat lies under the root at that moment. Walking begins
and ends on a beat, which makes the first and last steps half steps, as people's are.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, vectors
from .heights import Heights
from .path import Path
from .pose import SIGNS, UPPER_LEGS, Physique
from .signals import ease, mix, smooth, widen
from .stride import running
from .style import Style
from .terrain import settle, tread_times

_QUICKEST = 2.9  # steps a second, when turning or sidestepping
_PATTER = 3.7  # treads a second, above which they are taken two at a time
_SLOWEST = 0.95
_TURN_A_STEP = 0.8  # radians
_SIDESTEP = 0.21  # metres
_DRIFT = 0.07  # metres that the root may stray before the feet follow
_TWIST = 0.3  # radians, likewise
_FOREVER = 1e6


@dataclass(frozen=True, eq=False)
class Prints:
    """One foot's footprints, in the space of `Path.position`."""

    position: Array  # (p, 3) on the ground under the ankle
    yaw: Array  # (p,)
    normal: Array  # (p, 3) of the ground
    land: Array  # (p,) seconds
    lift: Array  # (p,) seconds


@dataclass(frozen=True, eq=False)
class Footsteps:
    prints: tuple[Prints, Prints]  # left and right
    phase: Array  # (n,) strides: whole when the left foot is in mid-stance
    stepping: Array  # (n,) 0 standing to 1 on the move
    running: Array  # (n,) 0 to 1
    swivel: Array  # (n,) radians by which the legs turn from the root's heading to their way


def plan_footsteps(
    path: Path,
    physique: Physique,
    style: Style,
    cadence: Array,
    stance: Array | None,
    ground: Heights,
) -> Footsteps:
    """`cadence` is (n,) steps a second, for going straight ahead on the level.

    `stance` is (2, 3): the x, y and yaw of each foot when standing, if a clip gives them.
    """
    size, quickness = physique.size, physique.size**-0.5
    swivel = _swivel(path, size)
    yaw = path.yaw + swivel
    velocity = turned(path.velocity, -swivel)
    turning = np.gradient(yaw) * path.rate
    needed = np.maximum.reduce(
        [
            np.abs(turning) / _TURN_A_STEP,
            np.abs(velocity[:, 0]) / (_SIDESTEP * size),
            velocity[:, 1] / (0.45 * size),
        ]
    )
    needed = np.clip(widen(needed, 0.25 * path.rate), _SLOWEST * quickness, _QUICKEST * quickness)
    count = np.cumsum(np.maximum(cadence, needed)) / path.rate
    run = smooth(running(path.speed, np.array(physique.gait_height)), 0.4 * path.rate)
    treads = tread_times(path, ground)
    track = abs(physique.skeleton.joints[UPPER_LEGS[0], 0]) * style.stance

    # Rows of x, y, z, yaw, the time to look at the ground, land, lift and whether it is walked on.
    rows: list[list[Array]] = [[], []]
    for side, sign in enumerate(SIGNS):
        place = path.position[0] + turned(np.array([sign * 1.1 * track, 0, 0]), yaw[0])
        rows[side].append(np.array([*place, yaw[0], path.times[0], -_FOREVER, _FOREVER, 0]))
    stepping = np.zeros(len(path.times))
    beat_times, beat_phases = [path.times[0] - 1.0], [0.0]
    for first, last in _bouts(path, yaw, turning, size):
        opening = 1 + abs(style.footed) if first == 0 else 1.15 - 0.4 * abs(style.footed)
        beats = _beats(path, count, (first, last), opening, treads, quickness)
        soon = min(first + round(0.4 * path.rate), last)
        way = turned(path.position[soon] - path.position[first], -yaw[first])[0]
        lead = int(way + 0.2 * (yaw[soon] - yaw[first]) + 0.01 * style.footed < 0)
        sides = (lead + np.arange(len(beats))) % 2
        steps, lifts = _steps(path, yaw, run, beats, sides, track, size)
        for side, step, lift in zip(sides, steps, lifts, strict=True):
            previous = rows[side][-1]
            previous[6] = min(max(lift, previous[5] + 0.08), step[5] - 0.08)
            rows[side].append(step)
        stepping[first:last] = 1
        start = np.floor(beat_phases[-1]) + 2 + (0.5 if lead == 0 else 0.0)
        half = (beats[1] - beats[0]) / 2, (beats[-1] - beats[-2]) / 2
        beat_times += [beats[0] - min(half[0], 0.3), *beats, beats[-1] + min(half[1], 0.3)]
        phases = start + 0.5 * np.arange(len(beats))
        beat_phases += [start - 0.25, *phases, phases[-1] + 0.25]

    prints = []
    for side, sign in enumerate(SIGNS):
        table = np.array(rows[side])
        foot_yaw = table[:, 3] + sign * style.toe_out * (1.3 - 0.5 * table[:, 7])
        if stance is not None:
            stood = table[:, 7] == 0
            offset = stance[side] * (1, 1, 0) - (sign * 1.1 * track, 0, 0)
            table[stood, :3] += turned(offset, table[stood, 3])
            foot_yaw[stood] = table[stood, 3] + stance[side, 2]
        contacts = physique.skeleton.contacts[side]
        position, normal = settle(path, ground, table[:, :3], foot_yaw, table[:, 4], contacts)
        prints.append(Prints(position, foot_yaw, normal, table[:, 5], table[:, 6]))
    return Footsteps(
        (prints[0], prints[1]),
        phase=np.interp(path.times, beat_times, beat_phases),
        stepping=smooth(stepping, 0.3 * path.rate),
        running=run,
        swivel=swivel,
    )


def _swivel(path: Path, size: float) -> Array:
    """Nobody sidesteps fast: the hips turn to the way, and the chest keeps the heading."""
    left, back = (path.velocity[:, axis] / np.maximum(path.speed, 1e-6) for axis in (0, 1))
    brisk = ease(path.speed / np.sqrt(size), 0.45, 1.1)
    return smooth(0.9 * brisk * left * np.tanh(4 * (0.45 - back)), 0.5 * path.rate)


def _bouts(path: Path, yaw: Array, turning: Array, size: float) -> list[tuple[int, int]]:
    """The first and last rows of each spell of stepping."""
    end = len(yaw) - 1
    moving = (path.speed > 0.06 * size) | (np.abs(turning) > 0.25)
    place = vectors(path.position[:, 0] / size, path.position[:, 1] / size, yaw * _DRIFT / _TWIST)
    shuffle, pause = round(0.45 * path.rate), 0.75 * path.rate * max(1.0, size**0.5)
    bouts: list[tuple[int, int]] = []
    stood = 0
    while (strayed := length(place[stood:] - place[stood]) > _DRIFT).any():
        row = stood + int(strayed.argmax())
        first = row - int(np.append(moving[stood:row][::-1], False).argmin())
        last = row + int(np.append(moving[row:], False).argmin())
        first = max(min(first, last - shuffle), stood)
        last = min(max(last, first + shuffle), end)
        if bouts and first - bouts[-1][1] < pause:
            first = bouts.pop()[0]
        bouts.append((first, last))
        stood = last
    return bouts


def _beats(
    path: Path, count: Array, bout: tuple[int, int], opening: float, treads: Array, quickness: float
) -> Array:
    """The times of a bout's beats. The first is `opening` steps long; on stairs they are treads."""
    start, end = path.times[list(bout)]
    anchors = [start]
    second = np.interp(count[bout[0]] + opening, count, path.times)
    if end - second > 2 and not ((treads > start) & (treads < second + 0.5)).any():
        anchors.append(second)
    for tread in treads[(treads > start) & (treads < end - 0.35)]:
        if tread - anchors[-1] > 1 / (_PATTER * quickness):
            anchors.append(tread)
    marks = np.interp([*anchors, end], path.times, count)
    if end == path.times[-1]:  # nobody sees how this walk ends, so it keeps its own time
        marks[-1] = marks[-2] + np.ceil(marks[-1] - marks[-2] - 0.3).clip(1)
    counts = [
        np.linspace(before, after, max(1, int(after - before + 0.6)), endpoint=False)
        for before, after in pairwise(marks)
    ]
    return np.interp(np.concatenate([*counts, marks[-1:]]), count, path.times)


def _steps(
    path: Path, yaw: Array, run: Array, beats: Array, sides: Array, track: float, size: float
) -> tuple[Array, Array]:
    """For the swing round each beat, the row of the footprint that it ends on, and its start."""
    periods = np.diff(beats)
    before, after = np.append(periods[0], periods), np.append(periods, periods[-1])
    speed, running_now = path.at(path.speed, beats), path.at(run, beats)
    like_speed = speed / np.sqrt(size)
    # The share of a stride spent in the air: a foot stays down only while the leg can reach it.
    travel = size * mix(1.04, 0.6 + 0.06 * like_speed, running_now)
    swing = np.maximum(0.335 + 0.037 * like_speed, 1 - travel / (speed * (before + after) + 1e-6))
    swing = np.minimum(swing, 0.8)
    longest = 0.3 * np.sqrt(size)
    # A footprint holds the ball of the foot, which is off the ground a little before the toes are.
    sooner = 0.07 * np.minimum(like_speed / 1.3, 1) * (1 - running_now)
    lift = beats - np.minimum((swing + sooner) * before, longest + running_now)
    land = beats + np.minimum(swing * after, longest + running_now)

    # The ankle passes under the hip a third of the way through the stance, not half way.
    moments = np.append(beats[1:], beats[-1])
    walked = (np.arange(len(beats)) < len(beats) - 2).astype(float)
    facing = path.at(yaw, moments)
    move = turned(path.at(path.position, moments) - path.at(path.position, beats), -facing)
    forwards = -move[:, 1] / np.maximum(length(move), 1e-6)
    early = mix(0.27, 0.35, running_now) * (moments - land) * forwards * walked
    centre = path.at(path.position, moments - early)
    signs = np.where(sides == 0, 1.0, -1.0)
    narrow = mix(0.95, mix(0.74, 0.6, running_now), ease(like_speed, 0.3, 1.2))
    width = track * mix(1.1, narrow, walked)
    # The feet never cross: each keeps to its side of the other's last and next footprints.
    places = np.vstack([path.at(path.position, beats[:1]), centre, centre[-1:]])
    yielding = np.pad(walked, 1)
    for neighbours in (slice(None, -2), slice(2, None)):
        overlap = turned(places[neighbours] - centre, -facing)[:, 0] * signs + 0.12 * size
        clear = mix(overlap - 1.1 * track, overlap / 2, yielding[neighbours])
        width = np.maximum(width, np.minimum(clear, 0.26 * size) * walked)
    position = centre + turned(vectors(signs * width, 0.0, 0.0), facing)
    stays = np.full(len(beats), _FOREVER)
    return np.column_stack([position, facing, moments, land, stays, walked]), lift
