"""Tracks that follow a script instead of a simulation."""

from dataclasses import fields

import numpy as np
from ivihumans.ivihumans_addon.core.motion.gait_phase import with_phase
from ivihumans.ivihumans_addon.core.take import Take, Timeline
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from ivihumans.ivihumans_addon.core.world.clock import STEP
from ivihumans.ivihumans_addon.core.world.tracks import Tracks

RISE, GOING, TREADS = 0.17, 0.28, 10


def _along(value, times):
    """A number, or (time, value) pairs."""
    if np.isscalar(value):
        return np.full(len(times), float(value))
    return np.interp(times, *np.transpose(value))


def walk(seconds, speed=0.0, turning=0.0, heading=0.0, sideways=0.0, at=(0, 0), height=None):
    """One agent. `height` gives the ground from x, and is smoothed as the simulation's is."""
    times = np.arange(round(seconds / STEP) + 1) * STEP

    def summed(rate):
        return (np.cumsum(rate) - rate) * STEP

    headings = heading + summed(_along(turning, times))
    place = summed((_along(speed, times) + 1j * _along(sideways, times)) * np.exp(1j * headings))
    x, y = at[0] + place.real, at[1] + place.imag
    z = height(x[:, None] + np.linspace(-0.28, 0.28, 29)).mean(axis=1) if height else 0 * x
    count = len(times)
    tracks = Tracks(
        start=0.0,
        origin=np.zeros(3),
        root=np.stack([x, y, z], -1)[:, None].astype(np.float32),
        heading=headings[:, None].astype(np.float32),
        head=np.zeros((count, 1, 2), np.float32),
        phase=np.zeros((count, 1), np.float32),
        posture=np.full((count, 1), Posture.ON_FOOT, np.uint8),
        target=np.full((count, 1), -1, np.int32),
        gaze=np.full((count, 1, 3), np.nan, np.float32),
    )
    return stepped(tracks)


def stepped(tracks, ids=None, heights=None):
    """With the gait phase that a run would have recorded. Call it again after moving a root."""
    count = tracks.root.shape[1]
    return with_phase(tracks, ids or [7] * count, heights or [1.75] * count)


def jostled(random, seconds):
    """Speeds and turns that change at random, harder than any crowd's."""

    def changing(low, high):
        times = np.cumsum(random.uniform(0.15, 1.2, 24))
        return np.column_stack([times, random.uniform(low, high, 24) * (random.random(24) > 0.35)])

    return walk(seconds, changing(-0.4, 2.2), changing(-3.5, 3.5), 3.0, changing(-0.5, 0.5))


def stair_height(x):
    """A flight that rises along +X from x = 0."""
    return RISE * np.clip(np.floor(x / GOING) + 1, 0, TREADS)


def ramp_height(x):
    return 0.25 * np.clip(x, 0, 4)


def level(x):
    return 0 * x


def _paces(seconds):
    def stop_and_go(speed):
        return [(0.6, 0), (1.2, speed), (seconds - 2.2, speed), (seconds - 1.5, 0)]

    spin = [(0.5, 0), (0.7, 3), (1.5, 3), (1.7, 0), (3, 0), (3.2, -1), (5, -1), (5.2, 0)]
    steady = {f"{speed} m/s": {"speed": speed} for speed in (0.4, 0.8, 1.34, 1.8, 2.2, 3.0, 4.0)}
    return steady | {
        "start and stop": {"speed": stop_and_go(1.34)},
        "walk to run": {"speed": [(0.5, 0), (3, 4), (3.8, 4), (5.3, 0)]},
        "walking turn": {"speed": 1.2, "turning": 1.1, "heading": 2.0},
        "running turn": {"speed": 3.0, "turning": -0.9, "heading": -2.0},
        "turn on the spot": {"turning": spin, "heading": 2.0},
        "sidestep": {"sideways": stop_and_go(0.45)},
        "backing off": {"speed": stop_and_go(-0.6)},
        "upstairs": {"speed": 0.6, "at": (-0.6, 0), "height": stair_height},
        "downstairs": {"speed": 0.7, "at": (3.3, 0), "heading": np.pi, "height": stair_height},
        "upstairs fast": {"speed": 1.3, "at": (-2, 0), "height": stair_height},
        "downstairs fast": {"speed": 1.3, "at": (5, 0), "heading": np.pi, "height": stair_height},
        "uphill": {"speed": 1.1, "at": (-1, 0), "heading": 0.3, "height": ramp_height},
        "downhill": {"speed": 1.1, "at": (5, 0), "heading": np.pi, "height": ramp_height},
    }


PACE_SECONDS = 6
PACES = _paces(PACE_SECONDS)  # arguments for `walk`: every way of getting about


def together(*each):
    arrays = [f.name for f in fields(Tracks) if f.name not in ("start", "origin")]
    joined = {name: np.concatenate([getattr(t, name) for t in each], axis=1) for name in arrays}
    return Tracks(start=each[0].start, origin=each[0].origin, **joined)


def take_of(agents, tracks, timeline=None):
    """A take of the core's `Agent`s, with one `Tracks` each."""
    names, tracks = [agent.name for agent in agents], together(*tracks)
    ids, heights = [agent.id for agent in agents], [agent.height for agent in agents]
    seconds, tracks = (len(tracks.root) - 1) * STEP, stepped(tracks, ids, heights)
    return Take(names, ids, heights, names, 0, seconds, timeline or Timeline(), tracks, [])
