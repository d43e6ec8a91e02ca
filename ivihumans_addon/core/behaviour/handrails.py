"""The decider by which some people hold handrails unasked, the old above all."""

from collections.abc import Mapping

import numpy as np

from ..actions.action import Action, Control
from ..actions.rail_holding import (
    AHEAD,
    EVERY,
    FURTHEST,
    SLOPE,
    RailHolder,
    free_sides,
    heights_under,
)
from ..actions.situation import Situation
from ..arrays import Array
from ..geometry import unit
from ..navigation.walkers import WALKING
from ..random_streams import shares_of
from ..world.stage import Inputs

BY = "habit"
_NEAR = 0.9  # metres that the young go aside for a rail
_CELL, _MOST_LOOKS = 0.7, 8  # metres; and new looks in one round
_MOST_HOLDERS = 40  # at once, as each takes thousands of rays a second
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
        self._bare: set[tuple[float, ...]] = set()

    def records(self) -> dict[str, Array]:
        return {}

    def step(self, inputs: Inputs) -> None:
        situation, actions = self._situation, self._situation.actions
        if situation.step % EVERY == 0 and len(self._agents):
            for agent, holder in list(self._holders.items()):
                if not (self._is_free(agent, holder) and holder.look(actions)):
                    self._holders.pop(agent).let_go(actions)
            self._look_for_rails()
        for holder in self._holders.values():
            holder.steer(actions)

    def _look_for_rails(self) -> None:
        """A look takes many rays, so one that finds nothing spares all who come that way."""
        bodies, looks = self._situation.bodies, 0
        if len(self._holders) >= _MOST_HOLDERS or self._situation.traffic.is_flat:
            return
        agents = self._come_to_slopes()
        ways = np.arctan2(*bodies.velocity[agents].T) / (np.pi / 4)
        cells = np.column_stack([bodies.position[agents] / _CELL, ways]).round().astype(np.int64)
        for agent, cell in zip(agents.tolist(), cells.tolist(), strict=True):
            far, regrips = self._habits[agent]
            if agent in self._holders or (key := (*cell, far)) in self._bare:
                continue
            asked = Action("HOLD_HANDRAIL", (agent,), parameters={"regrips": regrips}, by=BY)
            holder = RailHolder(asked.but(rank=Control.CROWD), far)
            if not self._is_free(agent, holder):
                continue
            if holder.look(self._situation.actions):
                self._holders[agent] = holder
            elif free_sides(self._situation.actions, agent).all():
                self._bare.add(key)
            if (looks := looks + 1) == _MOST_LOOKS:
                break

    def _come_to_slopes(self) -> Array:
        bodies, agents = self._situation.bodies, self._agents
        walking = (np.hypot(*bodies.velocity[agents].T) > 0.25) & (
            self._situation.traffic.modes[agents] == WALKING
        )
        if not len(agents := agents[walking]):
            return agents
        here, way = bodies.position[agents], unit(bodies.velocity[agents] @ np.eye(2, 3))
        ahead = np.array([0.4, 1.0])[:, None, None] * AHEAD * way
        rises = np.abs(
            heights_under(self._situation.actions, here + ahead + (0, 0, 1.4), 2.8) - here[:, 2]
        )
        return agents[(rises > SLOPE * AHEAD).any(axis=0)]

    def _is_free(self, agent: int, holder: RailHolder) -> bool:
        """Not while it hurries, is steered by hand, or has a rail by another's word."""
        situation = self._situation
        if situation.claims[agent] >> Control.GUIDED or situation.repeats(agent):
            return False
        others = (each for each in situation.actions.of(agent) if each.id != holder.gesture)
        busy = any(each.verb == "HOLD_HANDRAIL" or len(each.actors) > 1 for each in others)
        return not busy and np.hypot(*situation.traffic.intended(np.array([agent]))[0]) < 2.0
