"""The multiple path search: the ways through the key locations that Equation 3 scores highest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .activation import Planning


class Choice(NamedTuple):
    positions: tuple[int, ...]  # a candidate of each key location
    value: float  # V of Equation 3
    length: float  # metres


def best_paths(
    activations: Sequence[Array], distances: Sequence[Array], planning: Planning, count: int = 1
) -> list[Choice]:
    """The `count` best, in order; none if there is no way.

    V = sum over t of w(t) [alpha A(P_t) + (1 - alpha) D(P_t-1, P_t)]. `activations[t]` is A for
    each candidate of a key location, and `distances[t]` has the walks to them from those of the
    one before, or from the start; infinite where there is none. A term links neighbours only, so
    keeping the best few paths into each candidate is exact.
    """
    values, lengths, steps = np.zeros((1, 1)), np.zeros((1, 1)), []
    weights = planning.weights(len(activations))
    for weight, activation, distance in zip(weights, activations, distances, strict=True):
        # Rows are (candidate before, its rank), and columns the candidates here.
        ranks = values.shape[1]
        values = values[:, :, None] + weight * planning.term(activation, distance)[:, None]
        lengths = lengths[:, :, None] + distance[:, None]
        values, lengths = (each.reshape(-1, len(activation)) for each in (values, lengths))
        kept = np.argsort(_cost(values, lengths, planning), axis=0, kind="stable")[:count]
        values, lengths = (np.take_along_axis(each, kept, 0).T for each in (values, lengths))
        steps.append((kept.T, ranks))
    choices = []
    for end in np.argsort(_cost(values, lengths, planning).ravel(), kind="stable")[:count]:
        candidate, rank = divmod(int(end), values.shape[1])
        value, length, positions = values[candidate, rank], lengths[candidate, rank], []
        for kept, ranks in reversed(steps):
            positions.append(candidate)
            candidate, rank = divmod(int(kept[candidate, rank]), ranks)
        if np.isfinite(length):
            choices.append(Choice(tuple(positions[::-1]), float(value), float(length)))
    return choices


def _cost(values: Array, lengths: Array, planning: Planning) -> Array:
    walkable = np.isfinite(lengths)
    return np.where(walkable, planning.tie_break * np.where(walkable, lengths, 0) - values, np.inf)
