"""Instances' idle life: which pose each holds, how far, and on which leg, at each sample."""

import numpy as np

from ...arrays import Array
from ...random_streams import shares_of
from ..idle_episode import FADE
from ..idling.sway import changes, drift, glances, weight_shifts
from ..loops import IDLE_RUNGS, IDLE_SWAY, IDLES

_GAP = 15.0  # mean seconds between two changes of pose
_PLAIN = 0.35  # odds of no pose, against 1 for all the others together


def idle_channels(
    ids: Array, life: Array, times: Array, resting: Array, seated: Array
) -> dict[str, Array]:
    """(s, n) `idle`, from 1 among `IDLES` or 0 for the ordinary rests, `posed`, `sway` and `turn`.

    `life` has a row for each person: their restlessness, whether they look about, and whether each
    of `IDLES` is allowed. `resting` is where they neither walk, talk, sit down nor get up.
    """
    interval, sits = float(times[1] - times[0]), np.array([each for _, each in IDLES])
    resting = resting & life.any(axis=1)
    likes = life[:, 2:] * shares_of(ids[:, None] * len(IDLES) + np.arange(len(IDLES)), 80) ** 2
    throw, chosen = (changes(ids, 81, times, _GAP, 1e6) + 1) / 2, np.zeros(resting.shape, np.int64)
    for posture in (False, True):
        odds = np.cumsum(likes * (sits == posture), axis=1)
        odds /= np.maximum((1 + _PLAIN + posture) * odds[:, -1:], 1e-9)
        chosen += (seated == posture) * (throw[..., None] >= odds).sum(axis=2)
    plain = chosen == len(IDLES)
    # Every pose starts from the same one, at which they are exchanged.
    idle = resting * np.where(plain, ~seated, chosen + 1)
    posed = _inside(
        np.where(plain, 0, idle), FADE / interval * (1.25 + 0.4 * drift(ids, 84, times, 6.0))
    )
    calm = _inside(resting.astype(np.int64), 1.2 / interval)
    aside = weight_shifts(ids, times, life[:, 0])[0] * calm * ~seated
    return {
        "idle": idle,
        "posed": (IDLE_RUNGS - 1) * posed,
        "sway": np.clip(aside / IDLE_SWAY, -1, 1),
        "turn": glances(ids, times)[..., 0] * calm * life[:, 1],
    }


def _inside(kinds: Array, samples: Array | float) -> Array:
    """(s, n) 0 for kind 0 and beside each change of kind, rising to 1 over so many samples."""
    rows, far = np.arange(len(kinds))[:, None], len(kinds) + 100
    edge = kinds == 0
    edge[1:] |= kinds[1:] != kinds[:-1]
    edge[:-1] |= kinds[1:] != kinds[:-1]
    since = rows - np.maximum.accumulate(np.where(edge, rows, -far), axis=0)
    until = np.minimum.accumulate(np.where(edge, rows, far)[::-1], axis=0)[::-1] - rows
    return np.minimum(np.minimum(since, until) / samples, 1)
