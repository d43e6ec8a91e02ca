"""The ball's sounds for the movie: a damped ring at each impact's pitch, over a click."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..motion.speech.line import Audio
from .ball import PITCHES
from .flight import Impact

_RATE = 11_025
_PAUSE = 3.0  # seconds of silence, after which a new strip begins
# For each impact: its peak, and the seconds in which it dies to a third.
_RINGS = {
    Impact.RACKET: (0.55, 0.014),
    Impact.GROUND: (0.25, 0.018),
    Impact.NET: (0.25, 0.04),
    Impact.FENCE: (0.15, 0.03),
}


def _sound_of(impact: Impact) -> Array:
    (peak, decay), times = _RINGS[impact], np.arange(_RATE // 5) / _RATE
    ring = sum(np.sin(np.pi * PITCHES[impact] * part * times) / part**2 for part in (1, 2))
    click = np.random.default_rng(impact).uniform(-0.6, 0.6, len(times)) * np.exp(-times / 0.004)
    return peak * (ring + click) * np.exp(-times / decay)


def rally_sounds(ball: Array, fps: float) -> Iterator[tuple[int, Audio]]:
    """From the ball's rows: each rally's sound, and the frames into the take at which it starts."""
    rows = ball[(ball["impact"] > 0) & (ball["time"] >= 0)]
    sounds = {impact: _sound_of(impact) for impact in _RINGS}
    for rally in np.split(rows, 1 + np.flatnonzero(np.diff(rows["time"]) > _PAUSE)):
        if not len(rally):
            continue
        frame = int(rally["time"][0] * fps)
        starts = np.round((rally["time"] - frame / fps) * _RATE).astype(int)
        samples = np.zeros(starts[-1] + _RATE // 5, np.float32)
        for start, row in zip(starts, rally, strict=True):
            force = min(float(np.linalg.norm(row["velocity"])) / 6 + 0.2, 1.0)
            samples[start : start + _RATE // 5] += force * sounds[row["impact"]]
        yield frame, Audio(samples[:, None], _RATE)
