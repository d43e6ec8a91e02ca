"""Murmur, claps and cheers: a few clips of each, which every person plays at their own pitch."""

from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from ..motion.clapping import clap_times
from ..motion.cues import Cue
from ..motion.speech import piper
from ..motion.speech.line import Audio, phrase
from ..motion.speech.phones import from_ipa
from ..motion.speech.throat import Throat
from ..motion.speech.utterance import Utterance
from ..random_streams import random_stream
from .formants import RATE, voiced
from .score import Event

_MURMUR, _SHOUT, _CLAP = 0.022, 0.06, 0.65  # the RMS of the first two, and the peak of a clap
_MUFFLED = 1400.0  # Hz, over which murmur falls away, so that nobody listens for words
_CLAP_RATE, _HANDS = 32_000, 16
_SHOUTS = ("hei", "wu", "lea", "wou", "ha", "lei")


def murmur(said: Utterance, column: int, throat: Throat, voice: piper.Voice | None) -> list[Event]:
    """The phrases that the lips make. `voice` is one of the person's sex, if there is any."""
    speed = 2 ** (throat.semitones / 12)
    starts = ((number, said.start + offset) for number, offset in said.line.phrases)
    return [
        Event(_murmured(number, throat.feminine, voice), column, start, said.end, speed)
        for number, start in starts
        if start < said.end
    ]


@lru_cache(64)
def _murmured(number: int, feminine: bool, voice: piper.Voice | None) -> Audio:
    line = phrase(number)
    if voice:
        samples = piper.babble(line, voice).samples[:, 0]
    else:
        accents = 2 ** np.random.default_rng(number).normal(np.linspace(0.15, -0.2, 11), 0.11)
        tune = accents * (200 if feminine else 112)
        samples = voiced(line.phones, line.edges, tune, feminine, 0.0, number)
    spectrum = np.fft.rfft(samples)
    spectrum /= np.hypot(1, (np.arange(len(spectrum)) / line.seconds / _MUFFLED) ** 2)
    samples = np.fft.irfft(spectrum, round(line.seconds * RATE))
    return Audio((_MURMUR / max(samples.std(), 1e-6) * samples)[:, None], RATE)


def claps(cue: Cue, column: int, agent_id: int, people: int = 1) -> Iterator[Event]:
    """One each time that the palms meet, as loud as so many people's."""
    own, times = random_stream(agent_id, "hands"), clap_times(cue, agent_id)
    hands, size, force = own.integers(_HANDS), own.uniform(0.85, 1.18), own.uniform(0.6, 1)
    each = random_stream(agent_id, f"claps {cue.start:.2f}").uniform(-1, 1, (len(times), 3))
    for time, (cupped, pitch, gain) in zip(times.tolist(), each.tolist(), strict=True):
        clip = _clap(min(max(int(hands + 1.5 * cupped), 0), _HANDS - 1))
        yield Event(
            clip, column, time, np.inf, size * 1.04**pitch, force * 1.35**gain * people**0.5
        )


@cache
def _clap(hands: int) -> Audio:
    """A burst of noise rings the hollow between the palms: low if they are cupped, high if flat."""
    times = np.arange(_CLAP_RATE // 20) / _CLAP_RATE
    noise = np.random.default_rng(hands).standard_normal(len(times))
    burst = noise * np.minimum(times / 0.0004, 1) * np.exp(-times / 0.0055)
    ratio = np.fft.rfftfreq(2 * len(times), 1 / _CLAP_RATE) / (750 * 3.2 ** (hands / _HANDS))
    hollow = 1j * ratio / (1 - ratio**2 + 1j * ratio / 2.5)
    samples = np.fft.irfft(np.fft.rfft(burst, 2 * len(times)) * hollow)[: len(times)]
    return Audio((_CLAP / np.abs(samples).max() * samples)[:, None], _CLAP_RATE)


def cheers(cue: Cue, column: int, agent_id: int, throat: Throat) -> Iterator[Event]:
    """Shouts, with a breath between."""
    random = random_stream(agent_id, f"cheers {cue.start:.2f}")
    time = cue.start + random.uniform(0.1, 0.5)
    while time < cue.end - 0.7:
        clip = _shout(int(random.integers(len(_SHOUTS))), throat.feminine)
        speed = 2 ** (throat.semitones / 12 + random.uniform(-0.15, 0.15))
        yield (shout := Event(clip, column, time, cue.end, speed, random.uniform(0.5, 1)))
        time = shout.end + random.uniform(0.15, 0.9)


@cache
def _shout(number: int, feminine: bool) -> Audio:
    random, sounds = np.random.default_rng(number), from_ipa(_SHOUTS[number])
    lengths = [0.02, 0.1, random.uniform(0.7, 1.5), *[0.3] * (len(sounds) - 2), 0.2]
    tune = np.array([0.7, 0.97, 1.03, 1, 0.98, 0.9, 0.78, 0.6]) * random.uniform(0.88, 1.2)
    phones, edges = np.array([0, *sounds, 0]), np.cumsum([0, *lengths])
    samples = voiced(phones, edges, tune * (480 if feminine else 300), feminine, 1.0, number)
    dying = np.linspace(1, 0, len(samples)) ** 0.5
    return Audio((_SHOUT * dying * samples)[:, None], RATE)
