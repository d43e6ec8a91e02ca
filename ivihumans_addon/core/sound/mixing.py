"""Mix a score to stereo, as it is heard from the camera."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from ..arrays import Array
from ..motion.signals import sampled
from ..motion.speech.line import Audio
from ..random_streams import shares_of
from .score import PLACE_STEP, Score, place_times

_HEAD = 0.7  # metres, within which a sound is no longer to one side
_SPREAD, _WIDEST = 1.4, 0.85  # A picture spans less than the speakers do; no ear hears nothing.
_FADE = 0.03  # seconds over which a clip that is cut off dies away
_MOST_AT_ONCE = 40  # on average. Of more, some of the faint ones stand for the rest.
_ROOM = 0.9  # seconds in which an echo falls by 60 dB
_PEAK = 0.98


@dataclass(frozen=True, eq=False)
class Ears:
    """From a score's first frame on."""

    fps: float
    reach: float  # metres, within which a sound has its full volume
    poses: Array  # (frames, 2, 3) the place in metres, and the direction to the right

    def gains(self, frames: Array, places: Array) -> Array:
        """(n, 2) left and right: by the inverse of the distance, and panned by the sine law."""
        place, right = self.poses[np.minimum(frames, len(self.poses) - 1)].transpose(1, 0, 2)
        distance = np.linalg.norm(places - place, axis=1)
        side = _SPREAD * ((places - place) * right).sum(axis=1) / np.maximum(distance, _HEAD)
        angle = np.pi / 4 * (1 + np.clip(side, -_WIDEST, _WIDEST))
        pan = np.minimum(np.sqrt(2) * np.stack([np.cos(angle), np.sin(angle)], axis=1), 1)
        return pan * (self.reach / np.maximum(distance, self.reach))[:, None]


def frames_in(score: Score, fps: float) -> int:
    return ceil(score.seconds * fps) + 1


def mix(score: Score, ears: Ears | None) -> Audio:
    """With no ears, everything is near and in the middle."""
    ears = ears or Ears(1.0, 1e30, np.zeros((1, 2, 3)))
    rate, events = score.rate, score.events
    mixed = np.zeros((2, ceil(score.seconds * rate) + 1), np.float32)
    gains = ears.gains((place_times(events) * ears.fps).astype(np.int64), score.places)
    powers = np.maximum.reduceat(gains.max(axis=1), events["place"]) ** 2 * events["gain"] ** 2
    boosts = _thinned(powers, events["seconds"], _MOST_AT_ONCE * score.seconds)
    for event, boost in zip(events[boosts > 0].tolist(), boosts[boosts > 0].tolist(), strict=True):
        first, last, start, seconds, step, gain, place, places = event
        clip, at = score.samples[first:last], round(start * rate)
        count = min(max(round(seconds * rate), 1), mixed.shape[1] - at)
        dry = np.interp(np.arange(count) * step, np.arange(len(clip)), clip) * (
            gain * boost / 2**15
        )
        if (count + 2) * step < len(clip):
            dry *= np.minimum(np.arange(count, 0, -1) / (_FADE * rate), 1)
        if places == 1:
            mixed[:, at : at + count] += gains[place, :, None] * dry
            continue
        frames = np.arange(int(start * ears.fps), ceil((start + seconds) * ears.fps) + 1)
        way = sampled(
            score.places[place : place + places], (frames / ears.fps - start) / PLACE_STEP
        )
        for channel, own in zip(mixed, ears.gains(frames, way).T, strict=True):
            stamps = frames / ears.fps * rate - at
            channel[at : at + count] += dry * np.interp(np.arange(count), stamps, own)
    mixed = _in_a_room(mixed, rate, score.echo) if score.echo else mixed
    pieces = np.array_split(mixed, ceil(mixed.shape[1] / rate), axis=1)
    over = max(max(each.std() for each in pieces) / score.loudest, np.abs(mixed).max() / _PEAK, 1)
    return Audio((mixed / np.float32(over)).T, rate)


def _thinned(powers: Array, seconds: Array, budget: float) -> Array:
    """A factor for each, 0 for those left out, that keeps the power of the whole."""
    chances, floor = np.ones(len(powers)), max(powers.min(), 1e-12)
    while chances @ seconds > budget:
        floor *= 1.3
        chances = np.minimum(np.maximum(powers, 1e-12) / floor, 1)
    return (shares_of(np.arange(len(powers))) < chances) / np.sqrt(chances)


def _in_a_room(dry: Array, rate: int, level: float) -> Array:
    """Each ear has an echo of its own: noise that dies away."""
    times, size = np.arange(round(_ROOM * rate)) / rate, 2**17
    tail = np.random.default_rng(0).standard_normal((2, len(times)))
    tail *= 10 ** (-3 * times / _ROOM) * (times > 0.012)
    response = np.fft.rfft(level * tail / np.linalg.norm(tail[0]), size)
    response /= np.hypot(1, np.fft.rfftfreq(size, 1 / rate) / 3500)  # Rooms swallow the treble.
    wet, middle = np.pad(dry, ((0, 0), (0, len(times)))), dry.mean(axis=0)
    for at in range(0, len(middle), size // 2):
        echo = np.fft.irfft(np.fft.rfft(middle[at : at + size // 2], size) * response)
        wet[:, at : at + size] += echo[:, : wet.shape[1] - at]
    return wet
