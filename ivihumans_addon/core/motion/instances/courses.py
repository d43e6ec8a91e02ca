"""Instances' courses: each one's path, gait and rest, sampled six times a second."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import wrapped
from ...world.bodies import SITTING_DOWN, Posture
from ...world.clock import STEP
from ...world.tracks import Tracks
from ..gait_phase import TELEPORT
from ..idling.sway import TURNED
from ..loops import PACES, SEATED, STANDING, Range
from ..signals import ease
from ..step_timing import LEAP
from .idles import idle_channels
from .seats import Cued, seating, usual_seat
from .strides import Walkers, paced

STEPS_A_SAMPLE = 4
INTERVAL = STEPS_A_SAMPLE * STEP
MARGIN = 2  # samples before the take and after it, which the spline through them needs
# What a byte of each channel counts.
UNITS = {"gait": 1 / 15, "rest": 1 / 14, "twist": 0.01, "turn": 0.01, "nod": 0.01, "slope": 0.01}
UNITS |= {"idle": 1, "posed": 1 / 40, "sway": 1 / 120}
_MOST_SWIVEL = 1.2  # radians between the legs and the chest
_BATCH = 400_000  # steps times people


class Courses(NamedTuple):
    """One person's samples after another's, each only from their coming to their going."""

    first: Array  # (n,) the number of each one's first sample; sample `MARGIN` is at time 0
    samples: Array  # (n,) how many
    # position (s, 3) metres from the tracks' origin, yaw of the legs and phase, all float32;
    # present, with a bit for each step, and those of `UNITS` that are not all 0, as int8.
    # If anyone sits, seat: which of the walker's it is.
    channels: dict[str, Array]


def sample_count(seconds: float) -> int:
    return int(np.ceil(seconds / INTERVAL)) + 2 * MARGIN + 1


def range_of(tracks: Tracks, columns: Array, sizes: Array, cues: Cued) -> Range:
    """What these people's loops must hold."""
    posture = tracks.posture[::STEPS_A_SAMPLE, columns]
    moves = np.diff(tracks.root[::STEPS_A_SAMPLE, columns, :2], axis=0)
    speeds = np.hypot(moves[..., 0], moves[..., 1]) / np.float32(INTERVAL)
    speeds[(posture[1:] != Posture.ON_FOOT) | (posture[:-1] != Posture.ON_FOOT)] = 0
    speeds[speeds > TELEPORT] = 0
    fastest = (speeds.max(axis=0, initial=0) / np.sqrt(sizes)).max()
    sits = any(cue.gesture.seats for _, cue in cues)
    return Range(
        gaits=int(np.clip(np.searchsorted(PACES, 1.2 * fastest), 2, len(PACES) - 1)),
        talks=any(cue.gesture.speaks for _, cue in cues),
        seat=usual_seat(tracks, cues) if sits or (posture == Posture.SEATED).any() else None,
        idles=bool(
            ((speeds < 0.1) & (posture[1:] != Posture.ABSENT)).sum(axis=0).max() * INTERVAL > 2
        ),
    )


def courses_of(tracks: Tracks, seconds: float, walkers: Walkers, cues: Cued) -> Courses:
    samples = sample_count(seconds)
    size = max(1, _BATCH // (samples * STEPS_A_SAMPLE))
    batches = [
        _courses(tracks, samples, walkers.rows(slice(start, start + size)), cues)
        for start in range(0, len(walkers.column), size)
    ]
    channels = {
        n: np.concatenate([each.channels[n] for each in batches]) for n in batches[0].channels
    }
    return Courses(
        np.concatenate([batch.first for batch in batches]),
        np.concatenate([batch.samples for batch in batches]),
        {name: values for name, values in channels.items() if name not in UNITS or values.any()},
    )


def _softened(signal: Array, passes: int = 1) -> Array:
    for _ in range(passes):
        padded = np.concatenate([signal[:1], signal, signal[-1:]])
        signal = (padded[:-2] + padded[2:]) / 4 + signal / 2
    return signal


def _nearest(known: Array) -> Array:
    """(s, n) for each row, the nearest in its column that is known."""
    rows, far = np.arange(len(known))[:, None], 2 * len(known)
    before = np.maximum.accumulate(np.where(known, rows, -far), axis=0)
    after = np.minimum.accumulate(np.where(known, rows, 2 * far)[::-1], axis=0)[::-1]
    return np.where(rows - before <= after - rows, before, after).clip(0, len(known) - 1)


def _during(cues: Cued, columns: Array, times: Array, inset: float = 0.0) -> Array:
    """(s, n) bool. `inset` seconds are left off each end."""
    places = {column: place for place, column in enumerate(columns.tolist())}
    during = np.zeros((len(times), len(columns)), bool)
    for column, cue in cues:
        if column in places:
            start = cue.start + inset if cue.start > 0 else -np.inf
            during[slice(*np.searchsorted(times, [start, cue.end - inset])), places[column]] = True
    return during


def _courses(tracks: Tracks, samples: int, walkers: Walkers, cues: Cued) -> Courses:
    columns = walkers.column
    seats = [(column, cue) for column, cue in cues if cue.gesture.seats]
    lines = [(column, cue) for column, cue in cues if cue.gesture.speaks]
    steps = (np.arange(samples * STEPS_A_SAMPLE) - MARGIN * STEPS_A_SAMPLE)[:, None]
    rows = tracks.rows(steps * STEP)
    posture = tracks.posture[rows, columns]
    present = posture != Posture.ABSENT
    # Before someone comes and after they go, they keep on as they were, so that the spline is true.
    recorded = present & (np.abs(tracks.times[rows] - steps * STEP) < STEP / 2)
    nearest = _nearest(recorded)
    beyond = np.arange(len(rows))[:, None] - nearest
    source = rows[nearest, 0]
    inner = rows[(nearest - np.sign(beyond)).clip(0, len(rows) - 1), 0]
    root = tracks.root[source, columns]
    onwards = root - tracks.root[inner, columns]
    onwards[np.abs(onwards).max(axis=-1) > TELEPORT * STEP] = 0
    root += onwards * np.abs(beyond).clip(0, 3 * STEPS_A_SAMPLE)[..., None]

    phase = tracks.phase[source, columns].astype(np.float64)
    stepped = (phase - tracks.phase[inner, columns]).clip(-LEAP / 2, LEAP / 2)
    phase += stepped * np.abs(beyond).clip(0, 3 * STEPS_A_SAMPLE)

    every = slice(None, None, STEPS_A_SAMPLE)
    position, source = _softened(root, 4)[every], source[every]
    heading = _softened(np.unwrap(tracks.heading[source, columns], axis=0))
    head = _softened(tracks.head[source, columns])
    posture, times = tracks.posture[source, columns], steps[every, 0] * STEP
    # Whoever moves while they sit is carried by the chair, or slides along the bench.
    down = _during(seats, columns, times, SITTING_DOWN - 2 * INTERVAL)
    afoot = np.where(down & (posture == Posture.SEATED), Posture.RIDING, posture)
    channels = {"position": position, **_stepping(position, heading, phase[every], afoot, walkers)}

    if walkers.seat is not None:
        channels["seat"], lifts = seating(tracks, cues, columns, walkers.seat, times)
        position[..., 2] += lifts

    beside = head[..., 0] - head[..., 0].clip(-0.6, 0.6)
    channels["twist"] += 0.4 * beside
    channels["turn"] = (head[..., 0] - 0.4 * beside).clip(-1.1, 1.1)
    channels["nod"] = (0.7 * head[..., 1]).clip(-0.7, 0.7)
    seated = (posture == Posture.SEATED) | _during(seats, columns, times)
    talking, sinking = _during(lines, columns, times), _sinking(cues, columns, times)
    channels["rest"] = _rest(seated & (channels["gait"] < 0.7), talking, sinking)
    channels |= dict.fromkeys(("idle", "posed", "sway"), np.zeros(seated.shape))
    resting = (channels["gait"] < 0.2) & np.isin(channels["rest"], (0, SEATED - STANDING))
    if walkers.ids is not None and walkers.life is not None and resting.any():
        life = idle_channels(walkers.ids, walkers.life, times, resting, channels["rest"] > 0)
        unwatched = _softened(1.0 * np.isnan(tracks.gaze[source, columns, 0]), 2)
        unwatched *= ease(np.abs(head[..., 0]), *TURNED)
        life["turn"] = (channels["turn"] + life["turn"] * unwatched).clip(-1.1, 1.1)
        channels |= life
    for name, unit in UNITS.items():
        channels[name] = np.round(channels[name] / unit).clip(-127, 127).astype(np.int8)
    bits = present.reshape(samples, STEPS_A_SAMPLE, -1) << np.arange(STEPS_A_SAMPLE)[:, None]
    channels["present"] = bits.sum(axis=1, dtype=np.int8)

    seen = channels["present"] > 0
    first = (seen.argmax(axis=0) - MARGIN).clip(0)
    end = (samples - seen[::-1].argmax(axis=0) + MARGIN).clip(0, samples)
    end = np.where(seen.any(axis=0), end, 1)
    numbers = np.arange(samples)
    kept = (numbers >= first[:, None]) & (numbers < end[:, None])
    return Courses(first, end - first, {n: c.swapaxes(0, 1)[kept] for n, c in channels.items()})


def _stepping(
    position: Array, heading: Array, recorded: Array, posture: Array, walkers: Walkers
) -> dict[str, Array]:
    """The legs point along the way, and the chest turns back towards the heading."""
    moves = np.diff(position, axis=0)
    walked = (posture[1:] != Posture.RIDING) & (np.abs(moves).max(axis=-1) < TELEPORT * INTERVAL)
    moves = moves * walked[..., None]
    padded = np.concatenate([moves[:1], moves, moves[-1:]])
    velocity = (padded[1:] + padded[:-1]) / (2 * INTERVAL)
    speed = np.hypot(velocity[..., 0], velocity[..., 1])
    pace = speed / np.sqrt(walkers.size)

    astray = wrapped(np.arctan2(velocity[..., 1], velocity[..., 0]) - heading)
    astray = np.where(np.abs(astray) > 0.62 * np.pi, wrapped(astray + np.pi), astray)
    swivel = _softened(astray.clip(-_MOST_SWIVEL, _MOST_SWIVEL) * ease(pace, 0.05, 0.3))
    facing = heading + swivel

    way, turning = (facing[1:] + facing[:-1]) / 2, np.abs(np.diff(facing, axis=0)) / INTERVAL
    ahead = moves[..., 0] * np.cos(way) + moves[..., 1] * np.sin(way)
    covered = np.hypot(moves[..., 0], moves[..., 1])
    gains = np.diff(recorded, axis=0, prepend=np.floor(recorded[:1])).clip(0)
    gains[1:] *= walked
    phase, gait = paced(walkers, gains.cumsum(axis=0).T, ahead.T, covered.T / INTERVAL, turning.T)

    rise = velocity[..., 2] * (
        velocity[..., 0] * np.cos(facing) + velocity[..., 1] * np.sin(facing)
    )
    return {
        "yaw": (facing + np.pi / 2).astype(np.float32),
        "phase": phase.T.astype(np.float32),
        "gait": gait.T,
        "twist": -0.8 * swivel,
        "slope": (rise / np.maximum(speed, 0.2) ** 2).clip(-0.7, 0.7),
    }


def _sinking(cues: Cued, columns: Array, times: Array) -> Array:
    """(s, n) how far down someone is who gets into a low posture; NaN at other times."""
    places = {column: place for place, column in enumerate(columns.tolist())}
    shares = np.full((len(times), len(columns)), np.nan)
    for column, cue in (pair for pair in cues if pair[1].gesture.low and pair[0] in places):
        inside = np.minimum(times - cue.start, cue.end - times)
        seconds = cue.settings.get("moving") or SITTING_DOWN
        shares[inside > 0, places[column]] = np.minimum(inside[inside > 0] / seconds, 1)
    return shares


def _rest(seated: Array, speaking: Array, sinking: Array) -> Array:
    """(s, n) rests, counted from standing. Getting up is over by when the posture says."""
    inside = np.abs(_nearest(~seated) - np.arange(len(seated))[:, None]) * INTERVAL
    down = np.where(seated.all(axis=0), 1, (inside / SITTING_DOWN).clip(0, 1))
    down = np.where(np.isnan(sinking), down, sinking)
    talk = _softened(speaking * ((down == 0) | (down == 1)).astype(float), 2)
    return (SEATED - STANDING) * down + talk * ((down == 1) * 1.0 - (down == 0))
