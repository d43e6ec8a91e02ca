"""The decider by which some people hold handrails unasked, the old above all."""

from collections.abc import Mapping

import numpy as np

from ..actions.action import Action, Control
from ..actions.rail_holding import AHEAD, EVERY, FURTHEST, SLOPE, RailHolder, heights_under
from ..actions.situation import Situation
from ..arrays import Array
from ..geometry import unit
from ..random_streams import shares_of
from ..world.bodies import Posture
from ..world.stage import Inputs

BY = "habit"
_NEAR = 0.9  # metres that the young go aside for a rail
_OLD = 62.0  # years, from which people seek a rail out, and regrip
# Years, and the share who hold a rail. These are set by eye.
_ODDS = (3, 8, 14, 50, 65, 78), (0.7, 0.45, 0.15, 0.2, 0.6, 1.0)


def habits_of(ids: Array, ages: Array, always: bool = False) -> dict[int, tuple[float, bool]]:
    """By the ids of those who hold rails: how far they go aside for one, and if they regrip."""
    holds = always | (shares_of(ids, 18) < np.interp(ages, *_ODDS))
    pairs = zip(ids[holds].tolist(), (ages[holds] >= _OLD).tolist(), strict=True)
    return {id_: (FURTHEST if always or old else _NEAR, old) for id_, old in pairs}


class Handrails:
    def __init__(self, situation: Situation, habits: Mapping[int, tuple[float, bool]]) -> None:
        self._situation, ids = situation, situation.bodies.ids
        self._agents = np.flatnonzero(np.isin(ids, list(habits)))
        self._habits = {agent: habits[ids.item(agent)] for agent in self._agents.tolist()}
        self._holders: dict[int, RailHolder] = {}

    def records(self) -> dict[str, Array]:
        return {}

    def step(self, inputs: Inputs) -> None:
        situation, actions = self._situation, self._situation.actions
        if situation.step % EVERY == 0 and len(self._agents):
            for agent in self._come_to_slopes():
                far, regrips = self._habits[agent]
                own = Action("HOLD_RAIL", (agent,), parameters={"regrips": regrips}, by=BY)
                self._holders.setdefault(agent, RailHolder(own.but(rank=Control.CROWD), far))
            for agent, holder in list(self._holders.items()):
                if not (self._is_free(agent, holder) and holder.look(actions)):
                    self._holders.pop(agent).let_go(actions)
        for holder in self._holders.values():
            holder.steer(actions)

    def _come_to_slopes(self) -> list[int]:
        bodies, agents = self._situation.bodies, self._agents
        agents = agents[bodies.velocity[agents].any(axis=1)]
        if not len(agents := agents[bodies.posture[agents] == Posture.ON_FOOT]):
            return []
        soon = bodies.position[agents] + (0, 0, 0.9)
        soon[:, :2] += AHEAD * unit(bodies.velocity[agents])
        rises = heights_under(self._situation.actions, soon, 1.9) - bodies.position[agents, 2]
        return agents[(np.abs(rises) > SLOPE) & (np.abs(rises) < 0.85)].tolist()

    def _is_free(self, agent: int, holder: RailHolder) -> bool:
        """Not while it hurries, is steered by hand, or has a rail by another's word."""
        situation = self._situation
        if situation.claims[agent] >> Control.GUIDED or situation.repeats(agent):
            return False
        others = (each for each in situation.actions.of(agent) if each.id != holder.gesture)
        busy = any(each.verb == "HOLD_RAIL" or len(each.actors) > 1 for each in others)
        return not busy and np.hypot(*situation.traffic.intended(np.array([agent]))[0]) < 2.0
