"""Finding when each sound of a known text is said in a recording.

A semi-Markov model: each phone has a spectrum and a log-normal length. The spectra start from
rough phonetics, and are then fitted to the speaker by aligning and averaging in turn.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Array
from ..signals import ease, smooth, widen
from .phones import Phone

HOP = 0.01  # seconds between the rows of a spectrum

_WINDOW = 0.02  # seconds
_BAND_EDGES = (80, 450, 1100, 3000, 8000)  # Hz: voicing, first formant, the others, hiss
_RANGE = 45.0  # dB under a band's peak that count as nothing
# For each phone: its usual seconds, and its dB under the peak of each band.
_MODELS = {
    Phone.REST: (0.200, 42, 43, 43, 43),
    Phone.A: (0.100, 5, 3, 5, 15),
    Phone.E: (0.085, 4, 6, 5, 14),
    Phone.I: (0.070, 3, 15, 8, 13),
    Phone.O: (0.095, 4, 4, 12, 22),
    Phone.U: (0.070, 3, 12, 14, 22),
    Phone.SCHWA: (0.050, 5, 10, 11, 19),
    Phone.P: (0.080, 22, 34, 33, 34),
    Phone.M: (0.070, 5, 22, 22, 32),
    Phone.F: (0.080, 24, 32, 28, 20),
    Phone.TH: (0.060, 18, 30, 28, 24),
    Phone.T: (0.060, 22, 33, 28, 21),
    Phone.K: (0.080, 24, 31, 26, 25),
    Phone.N: (0.060, 5, 22, 21, 31),
    Phone.S: (0.090, 26, 34, 26, 5),
    Phone.SH: (0.095, 28, 33, 12, 3),
    Phone.H: (0.060, 24, 26, 21, 22),
    Phone.L: (0.065, 5, 12, 16, 24),
    Phone.R: (0.055, 5, 10, 11, 26),
    Phone.W: (0.060, 6, 14, 23, 33),
}
SECONDS = np.array([_MODELS[phone][0] for phone in Phone])
_SPECTRA = -np.array([_MODELS[phone][1:] for phone in Phone], float)
_SPREAD = np.array([7.0, 7.0, 8.0, 9.0])  # dB
_LENGTH_SPREAD = 0.45  # of the logarithm
_TRUST = 0.35  # Neighbouring rows and bands say much the same, so each counts for less.
_PRIOR_ROWS = 12  # how many rows of a phone weigh as much as its model
_LONGEST = 45  # rows of one phone
_PAUSE_COST = 6.0  # of a pause between words with no punctuation
_HURRY = (0.4, 2.5)  # how far speech can be from the usual pace and still be this text


@dataclass(frozen=True, eq=False)
class Heard:
    bands: Array  # (t, 4) dB from each band's peak
    sounding: Array  # (t,) 0 in silence to 1
    strength: Array  # (t,) 0 to 1: how much it is like a loud vowel


def hear(samples: Array, rate: int) -> Heard:
    """From (n,) samples. Their volume does not matter, and steady noise is taken off."""
    size = round(_WINDOW * rate)
    starts = np.round(np.arange(max(1, round(len(samples) / rate / HOP))) * HOP * rate)
    padded = np.pad(samples - samples.mean(), (round((_WINDOW - HOP) / 2 * rate), 2 * size))
    windows = sliding_window_view(padded, size)[starts.astype(int)] * np.hanning(size)
    power = np.abs(np.fft.rfft(windows)) ** 2
    band = np.digitize(np.fft.rfftfreq(size, 1 / rate), _BAND_EDGES)
    power = np.stack([power[:, band == number].sum(axis=1) for number in range(1, 5)], axis=1)
    noise = np.percentile(smooth(power, 2), 3, axis=0)
    power = np.maximum(power - 3 * noise, 0)
    peaks = np.percentile(widen(power, 5), 90, axis=0)
    # A band that the recording lacks, or a silent recording, is not turned up into speech.
    peaks = np.maximum(peaks, max(1e-4 * peaks.max(), 1e-2 * power.max(), 1e-7 * size**2))
    bands = 10 * np.log10(power / peaks + 10 ** (-_RANGE / 10))
    sounding = ease(smooth(bands.max(axis=1), 1), -34, -22)
    return Heard(bands, sounding, ease(smooth(bands[:, 1:3].max(axis=1), 2), -24, 0))


def _costs(bands: Array, spectra: Array) -> Array:
    """(phones, t) how unlike each phone each row is. Heavy tails forgive clicks and bursts."""
    misfit = ((bands - spectra[:, None]) / _SPREAD) ** 2
    return _TRUST * 3 * np.log1p(misfit / 5).sum(axis=2)


def align(heard: Heard, phones: Array, pauses: Array) -> Array | None:
    """(p + 1,) the seconds at which the (p,) phones start and end, or None if they cannot fit.

    A REST may take no time. Where `pauses` is true, it is expected to take some.
    """
    spoken = phones[phones != Phone.REST]
    speaking = HOP * (widen(heard.sounding, 3) > 0.5).sum()
    pace = speaking / SECONDS[spoken].sum()
    if not _HURRY[0] <= pace <= _HURRY[1] or len(spoken) > len(heard.bands):
        return None
    spectra, edges = _SPECTRA, np.zeros(0, int)
    for _ in range(3):
        edges = _best_edges(_costs(heard.bands, spectra), phones, pauses, pace)
        chosen = np.repeat(phones, np.diff(edges)) == np.arange(len(Phone))[:, None]
        total = chosen @ heard.bands + _PRIOR_ROWS * _SPECTRA
        spectra = total / (chosen.sum(axis=1, keepdims=True) + _PRIOR_ROWS)
    return edges * HOP


def _best_edges(costs: Array, phones: Array, pauses: Array, pace: float) -> Array:
    count = costs.shape[1]
    sums = np.pad(np.cumsum(costs, axis=1), ((0, 0), (1, 0)))
    rows, lengths = np.arange(count + 1), np.arange(_LONGEST, 0, -1)
    ratio = np.log(lengths * HOP / (pace * SECONDS[:, None]))
    stretch = ratio**2 / (2 * _LENGTH_SPREAD**2)
    best = np.where(rows == 0, 0.0, np.inf)  # of having said the phones so far by each row
    starts = np.empty((len(phones), count + 1), np.int16 if count < 2**15 else np.int32)
    for index, phone in enumerate(phones):
        before = best - sums[phone]
        if phone == Phone.REST:
            least = np.minimum.accumulate(before)
            since = np.maximum.accumulate(np.where(before == least, rows, 0))
            rested = least + sums[phone] + (0.0 if pauses[index] else _PAUSE_COST)
            starts[index] = np.where(rested < best, since, rows)
            best = np.minimum(rested, best)
        else:
            earlier = np.concatenate([np.full(_LONGEST, np.inf), before[:-1]])
            options = sliding_window_view(earlier, _LONGEST) + stretch[phone]
            choice = options.argmin(axis=1)
            starts[index] = rows - lengths[choice]
            best = options[rows, choice] + sums[phone]
    edges = [count]
    for start in starts[::-1]:
        edges.append(int(start[edges[-1]]))
    return np.array(edges[::-1])


def recognise(heard: Heard) -> tuple[Array, Array]:
    """The likeliest phones, and the seconds at which they start and end, with no text to go by."""
    phones = smooth(_costs(heard.bands, _SPECTRA).T, 2).argmin(axis=1)
    starts = np.flatnonzero(np.diff(phones, prepend=-1))
    return phones[starts], np.append(starts, len(phones)) * HOP
