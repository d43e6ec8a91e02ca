"""A crowd as a run knows it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...arrays import Array
from .areas import Area


class Activity(IntEnum):
    ROUTE = 0
    WANDER = 1
    STROLL = 2


@dataclass(frozen=True, eq=False)
class Troupe:
    """One crowd, with all the entries of its mix. The arrays have a row for each member."""

    name: str
    agents: Array  # indices into `Scenario.agents`
    party: Array  # shared by those who keep together; 0 for one alone
    slot: Array  # in the party; the lowest leads
    role: Array
    enters: Array  # seconds after its delay; 0 for one who is there from the start
    activity: Activity = Activity.ROUTE
    area: Area | None = None  # wandered in; None for all the ground
    places: tuple[int, ...] = ()  # the key locations strolled among
    stroll_for: float = np.inf  # seconds, on average, before it takes its route to an exit
    chat_for: float = np.inf


class Dice:
    """Random numbers in bulk. An agent's depend only on the seed, its id and its own throws."""

    def __init__(self, ids: Array, seed: int) -> None:
        self._state = _mixed(_mixed(ids.astype(np.uint64)) + np.uint64(seed))

    def throw(self, agents: Array, count: int) -> Array:
        """(count, n) from 0 up to 1, by SplitMix64."""
        steps = np.arange(1, count + 1, dtype=np.uint64)[:, None] * np.uint64(0x9E3779B97F4A7C15)
        states = self._state[agents] + steps
        self._state[agents] = states[-1]
        return (_mixed(states) >> np.uint64(11)) / 2.0**53


def _mixed(bits: Array) -> Array:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)
