"""When someone's palms meet in a clap, and how far apart they are in between."""

from math import ceil

import numpy as np

from ..arrays import Array
from ..random_streams import random_stream
from .cues import Cue
from .signals import hump

RAISING = 0.45  # seconds for the hands to come up, and again to go down
_OWN_TEMPO = 2.4, 4.2  # claps a second
_TOGETHER = 0.045  # seconds for which palms touch: over a frame, so that every clap shows
_LONGEST = 4 * 3600.0  # seconds


def clap_times(cue: Cue, agent_id: int) -> Array:
    """Seconds. With a `tempo` in its settings, everyone keeps to the same beat."""
    chance, tempo = random_stream(agent_id, "clap"), cue.settings.get("tempo", 0.0) / 60
    own, early = chance.uniform(*_OWN_TEMPO), chance.random()
    first, last = cue.start + RAISING, min(cue.end, cue.start + _LONGEST) - RAISING
    beats = np.arange(max(ceil(1.2 * (last - first) * (tempo or own)), 0) + 1)
    errors = chance.standard_normal(len(beats)).clip(-2, 2)
    if tempo:
        times = (ceil(first * tempo) + beats) / tempo + 0.012 * errors + 0.03 * (early - 0.5)
    else:
        times = first + (early - 1 + np.cumsum(1 + 0.04 * errors)) / own
    return times[times <= last]


def palms_apart(times: Array, claps: Array) -> Array:
    """0 as they touch, and 1 at their widest. They part gently and close fast."""
    if not len(claps):
        return np.ones(len(times))
    claps = np.concatenate([[claps[0] - 0.5], claps, [claps[-1] + 0.7]])
    turn = np.clip(np.searchsorted(claps, times, "right") - 1, 0, len(claps) - 2)
    share = (times - claps[turn] - _TOGETHER) / (claps[turn + 1] - claps[turn] - _TOGETHER)
    share = np.clip(share, 0.6 * (turn == 0), np.where(turn == len(claps) - 2, 0.6, 1))
    return hump(share, 1.2, 0.8)
