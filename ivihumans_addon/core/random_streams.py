"""Random numbers keyed by an agent's id, so that adding one agent reshuffles no other."""

import numpy as np

from .arrays import Array


def random_stream(agent_id: int, purpose: str) -> np.random.Generator:
    """For what is an agent's own in every take. `Situation.random` also goes by the seed."""
    return np.random.default_rng([agent_id, *purpose.encode()])


def shares_of(ids: Array, salt: int = 0) -> Array:
    """A number from 0 up to 1 for each id."""
    return _shares(np.asarray(ids, np.int64).astype(np.uint64) + np.uint64(salt * 0x9E3779B9))


class Dice:
    """Random numbers in bulk. An agent's depend only on the seed, its id and its own throws."""

    def __init__(self, ids: Array, seed: int) -> None:
        self._state = _mixed(_mixed(ids.astype(np.uint64)) + np.uint64(seed))

    def throw(self, agents: Array, count: int) -> Array:
        """(count, n) from 0 up to 1, by SplitMix64."""
        steps = np.arange(1, count + 1, dtype=np.uint64)[:, None] * np.uint64(0x9E3779B97F4A7C15)
        states = self._state[agents] + steps
        self._state[agents] = states[-1]
        return _shares(states)


def _mixed(bits: Array) -> Array:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


def _shares(bits: Array) -> Array:
    return (_mixed(bits) >> np.uint64(11)) / 2.0**53
