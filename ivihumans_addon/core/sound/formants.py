"""A voice from no model: a buzz and a hiss through the resonances of a mouth.

It will do in a crowd, but not for a line.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Array
from ..motion.signals import smooth
from ..motion.speech.phones import Phone

RATE = 11_025
_HOP = 64  # samples
# For each phone: the levels of the buzz and of the hiss, and a man's first three formants in Hz.
_MOUTHS = {
    Phone.REST: (0, 0, 500, 1500, 2500),
    Phone.A: (1.0, 0.06, 730, 1150, 2450),
    Phone.E: (0.9, 0.06, 540, 1800, 2500),
    Phone.I: (0.7, 0.05, 310, 2150, 2850),
    Phone.O: (1.0, 0.05, 520, 880, 2400),
    Phone.U: (0.7, 0.04, 330, 920, 2250),
    Phone.SCHWA: (0.7, 0.05, 500, 1450, 2450),
    Phone.P: (0, 0.02, 350, 900, 2200),
    Phone.M: (0.35, 0, 260, 1000, 2200),
    Phone.F: (0, 0.04, 400, 1200, 2400),
    Phone.TH: (0.1, 0.04, 400, 1500, 2600),
    Phone.T: (0, 0.04, 400, 1700, 2600),
    Phone.K: (0, 0.04, 400, 1900, 2500),
    Phone.N: (0.35, 0, 260, 1600, 2600),
    Phone.S: (0, 0.06, 400, 1600, 2700),
    Phone.SH: (0, 0.1, 400, 1900, 2600),
    Phone.H: (0, 0.15, 600, 1500, 2500),
    Phone.L: (0.5, 0.02, 340, 1200, 2800),
    Phone.R: (0.6, 0.02, 380, 1150, 1600),
    Phone.W: (0.5, 0.02, 300, 650, 2200),
}
_TABLE = np.array([_MOUTHS[phone] for phone in Phone], float)
_WIDTHS = (110, 140, 200, 300)  # Hz
_FOURTH = 3600  # Hz
_WOMAN = 1.17  # a factor on the formants


def voiced(
    phones: Array, edges: Array, tune: Array, feminine: bool, effort: float, seed: int
) -> Array:
    """(n,) with an RMS of 1. `tune` is in Hz, evenly spread over it; `effort` is 1 for a shout."""
    random, count = np.random.default_rng(seed), int(edges[-1] * RATE / _HOP)
    rows = _TABLE[phones[np.searchsorted(edges[1:-1], np.arange(count) * _HOP / RATE)]]
    levels, formants = smooth(rows[:, :2], 4 + 14 * effort), smooth(rows[:, 2:], 7 + 14 * effort)
    formants = np.c_[formants, np.full(count, _FOURTH)] * (_WOMAN if feminine else 1)
    formants[:, 0] *= 1 + 0.2 * effort  # The jaw drops.

    def spread(values: Array) -> Array:
        return np.interp(
            np.linspace(0, 1, _HOP * (count + 3)), np.linspace(0, 1, len(values)), values
        )

    pitch = spread(tune) * (
        1 + (0.01 + 0.015 * effort) * spread(random.standard_normal(count // 3))
    )
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    harmonics = range(1, int(RATE / 2 / pitch.max()) + 1)
    buzz = sum(np.sin(number * phase) / number ** (1.1 - 0.6 * effort) for number in harmonics)
    breath = levels[:, 1] + 0.45 * effort * levels[:, 0]
    source = spread(levels[:, 0]) * buzz + spread(breath) * random.standard_normal(len(phase))

    window, hertz = np.hanning(4 * _HOP), np.fft.rfftfreq(4 * _HOP, 1 / RATE)
    mouth = np.ones((count, len(hertz)))
    for formant, width in zip(formants.T[..., None], _WIDTHS, strict=True):
        mouth *= formant**2 / np.hypot(formant**2 - hertz**2, (1 + effort) * width * hertz)
    mouth /= np.sqrt((mouth**2).mean(axis=1, keepdims=True))
    pieces = sliding_window_view(source, 4 * _HOP)[::_HOP] * window
    pieces = np.fft.irfft(np.fft.rfft(pieces) * mouth) * window
    samples = np.zeros(len(source))
    for part, columns in enumerate(np.split(pieces, 4, axis=1)):
        samples[part * _HOP :][: count * _HOP] += columns.ravel()
    return samples / samples.std()
