"""A crowd's settings, as plain data for the simulation."""

from dataclasses import dataclass

import numpy as np

from ..actions.action import Action, Control, Setting
from ..actions.registry import verb_named
from ..arrays import Array
from .areas import Area

ROUTE = "ROUTE"
ROAMING = ("WANDER", "STROLL")  # the verbs that a whole crowd does in bulk


@dataclass(frozen=True, eq=False)
class Troupe:
    """One crowd, with all the entries of its mix. The arrays have a row for each member."""

    name: str
    agents: Array  # indices into `Scenario.agents`
    party: Array  # shared by those who keep together; 0 for one alone
    slot: Array  # in the party; the lowest leads
    role: Array
    enters: Array  # seconds after its delay; 0 for one who is there from the start
    activity: str = ROUTE  # the verb that its members do with no script
    area: Area | None = None  # wandered in; None for all the ground
    places: tuple[int, ...] = ()  # the key locations strolled among
    stroll_for: float = np.inf  # seconds, on average, before it takes its route to an exit
    chat_for: float = np.inf
    action: Action | None = None  # for an activity that is neither its route nor roaming
    hand_in_hand: float = 0.0  # the share of its couples and families who walk so

    @property
    def moves(self) -> bool:
        """Whether its activity takes the place of its route."""
        return self.activity != ROUTE and verb_named(self.activity).moves

    @property
    def roams(self) -> bool:
        return self.activity in ROAMING


def crowd_action(
    verb: str,
    agent: int,
    points: Array | None = None,
    seconds: float = 0.0,
    at: float | None = None,
    **parameters: Setting,
) -> Action:
    rank = Control.CROWD
    return Action(verb, (agent,), -1, points, seconds, parameters, at=at, by="crowd", rank=rank)
