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


def _padded(signal: Array, before: int, after: int) -> Array:
    return np.concatenate([signal[:1].repeat(before, 0), signal, signal[-1:].repeat(after, 0)])


def _filtered(signal: Array, weights: Array, before: int) -> Array:
    padded = _padded(signal, before, len(weights) - 1 - before)
    weights = weights / weights.sum()
    if signal.ndim == 1:
        return np.convolve(padded, weights, "valid")
    return np.stack([np.convolve(column, weights, "valid") for column in padded.T], -1)


def smooth(signal: Array, reach: float) -> Array:
    """A raised-cosine average over `reach` samples either way."""
    count = max(1, round(reach))
    return _filtered(signal, np.hanning(2 * count + 3)[1:-1], count)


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


def limit_rate(signal: Array, most: float) -> Array:
    """The signal with each jump spread, before and after, to at most `most` a sample."""
    slope = most * np.arange(len(signal))

    def below(values: Array) -> Array:
        forwards = np.minimum.accumulate(values - slope) + slope
        return np.minimum.accumulate((forwards + slope)[::-1])[::-1] - slope

    return 0.5 * (below(signal) - below(-signal))


def spans(mask: Array) -> Array:
    """(k, 2) the first index of each run of True, and the one after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
