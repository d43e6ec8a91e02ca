"""Who of a crowd joins in an action, and when."""

import zlib
from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from .action import Action


def joiners(action: Action, ids: Sequence[int] | Array, seed: int) -> tuple[Array, Array]:
    """The indices into `ids` of those who join in, and the seconds by which each is late.

    Each draw is keyed by the agent's id, so it is the same whoever else is in the crowd.
    """
    key = zlib.crc32(f"{action.verb} {action.tag} {action.at or 0.0:.3f}".encode())
    draws = np.array([np.random.default_rng((seed, int(each), key)).random(2) for each in ids])
    chance, lateness = draws.reshape(-1, 2).T
    rows = np.flatnonzero(chance < action.share)
    return rows, action.spread * lateness[rows]
