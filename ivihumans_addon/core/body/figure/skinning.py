"""Weights in the form that a host takes quickly and a game engine keeps."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Array

WEIGHT_STEPS = 48
_MOST_JOINTS = 4  # glTF keeps no more for a point


def influences(weights: Array) -> Iterator[tuple[int, int, list[int]]]:
    """(joint, weight in steps, points). Each point's steps add up to `WEIGHT_STEPS`."""
    rows = np.arange(len(weights))
    remaining = weights.copy()
    joints = np.empty((len(weights), _MOST_JOINTS), int)
    kept = np.empty(joints.shape)
    for rank in range(_MOST_JOINTS):
        joints[:, rank] = strongest = remaining.argmax(1)
        kept[:, rank] = remaining[rows, strongest]
        remaining[rows, strongest] = 0
    steps = np.round(kept * (WEIGHT_STEPS / kept.sum(1, keepdims=True))).astype(int)
    steps[:, 0] += WEIGHT_STEPS - steps.sum(1)

    points = np.nonzero(steps)[0]
    keys = (joints * (WEIGHT_STEPS + 1) + steps)[steps > 0].astype(np.int16)
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    ordered, bounds = points[order].tolist(), [*starts.tolist(), len(order)]
    for key, start, end in zip(distinct.tolist(), bounds, bounds[1:], strict=False):
        yield (*divmod(key, WEIGHT_STEPS + 1), ordered[start:end])
