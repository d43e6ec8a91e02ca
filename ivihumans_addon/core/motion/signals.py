"""Easing and filtering of evenly sampled signals. Widths are in samples; time is the first axis."""

import numpy as np

from ..arrays import Array


def ease(value: Array | float, start: Array | float = 0.0, end: Array | float = 1.0) -> Array:
    """0 at `start` and 1 at `end`, level at both."""
    share = np.clip((np.asarray(value) - start) / (end - start), 0.0, 1.0)
    return share * share * (3 - 2 * share)


def window(times: Array, start: float, end: float, fade: float) -> Array:
    """1 between two times, fading in and out inside them."""
    fade = max(min(fade, (end - start) / 2), 1e-6)
    return ease(times, start, start + fade) * ease(times, end, end - fade)


def mix(start: Array | float, end: Array | float, share: Array | float) -> Array:
    return np.asarray(start + (end - start) * share)


def hump(share: Array, rise: Array | float = 2.0, fall: Array | float = 2.0) -> Array:
    """u^rise (1 - u)^fall, scaled to peak at 1."""
    peak = rise / (rise + fall)
    return (share / peak) ** rise * ((1 - share) / (1 - peak)) ** fall


def sampled(signal: Array, places: Array, columns: Array | None = None) -> Array:
    """Between the rows, whose ends are held: whole rows, or one column's value for each place."""
    places = np.clip(places, 0, len(signal) - 1)
    row = np.minimum(places.astype(np.int64), len(signal) - 2)
    before, after = (
        signal[at] if columns is None else signal[at, columns] for at in (row, row + 1)
    )
    share = np.reshape(places - row, row.shape + (1,) * (before.ndim - row.ndim))
    return before + (after - before) * share


def _padded(signal: Array, before: int, after: int) -> Array:
    return np.concatenate([signal[:1].repeat(before, 0), signal, signal[-1:].repeat(after, 0)])


def _filtered(signal: Array, weights: Array, before: int) -> Array:
    """All columns go end to end through one convolution."""
    padded = _padded(signal, before, len(weights) - 1 - before)
    columns = padded.reshape(len(padded), -1).T
    whole = np.convolve(np.append(columns, weights[1:]), weights / weights.sum(), "valid")
    return np.ascontiguousarray(whole.reshape(columns.shape)[:, : len(signal)].T).reshape(
        signal.shape
    )


def smooth(signal: Array, reach: float, ahead: float | None = None) -> Array:
    """A raised-cosine average over `reach` samples either way, held back to see only `ahead`."""
    count = max(1, round(reach))
    before = count if ahead is None else 2 * count - min(int(ahead), count)
    return _filtered(signal, np.hanning(2 * count + 3)[1:-1], before)


def lag(signal: Array, delay: float) -> Array:
    """A critically damped follower, `delay` samples behind on average."""
    ages = np.arange(int(5 * delay) + 2) + 0.5
    return _filtered(signal, ages * np.exp(-2 * ages / delay), len(ages) - 1)


def widen(signal: Array, reach: float) -> Array:
    """The greatest value within `reach` samples."""
    count = max(1, round(reach))
    result, covered = _padded(signal, count, count), 1
    while covered < 2 * count + 1:
        shift = min(covered, 2 * count + 1 - covered)
        result, covered = np.maximum(result[shift:], result[:-shift]), covered + shift
    return result


def smooth_above(signal: Array, reach: float) -> Array:
    """A smooth curve that hugs the signal and is nowhere below it."""
    curve = smooth(signal, reach)
    for _ in range(2):
        curve = smooth(np.maximum(curve, signal), reach)
    return curve + smooth(widen(np.maximum(signal - curve, 0.0), reach), reach)


def draped(signal: Array, reach: float, sag: float) -> Array:
    """The signal with its peaks rounded: the lowest curve over it that bends down by at most `sag`.

    It sees only `reach` samples ahead, where `smooth_above` sees five times as far.
    """
    count = max(1, round(reach))
    padded, curve = _padded(signal, 2 * count, count), signal.copy()
    for away in range(-2 * count, count + 1):
        shifted = padded[2 * count + away :][: len(signal)]
        np.maximum(curve, shifted - 0.5 * sag * away**2, out=curve)
    return curve


def limit_rate(signal: Array, most: float) -> Array:
    """A follower that rises and falls by at most `most` a sample."""
    slope = most * np.arange(len(signal)).reshape(-1, *[1] * (signal.ndim - 1))
    rising = np.minimum.accumulate(signal - slope) + slope
    return np.maximum.accumulate(rising + slope) - slope


def spans(mask: Array) -> Array:
    """(k, 2) the first index of each run of True, and the one after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
