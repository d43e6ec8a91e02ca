"""A crowd as a run knows it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array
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
