"""Test a story's conditions against the world."""

import operator

import numpy as np

from .setting import Setting
from .units import Check, Condition, Relation
from .viewer import Viewer
from .wording import folded

NEAR = 2.0  # metres from an object's box
_COMPARE = {
    Relation.IS: np.isclose,
    Relation.ABOVE: operator.gt,
    Relation.BELOW: operator.lt,
    Relation.AT_LEAST: operator.ge,
    Relation.AT_MOST: operator.le,
}


class Facts:
    def __init__(self, setting: Setting, viewer: Viewer) -> None:
        self._setting, self._situation, self._viewer = setting, setting.situation, viewer
        self._noticed: set[tuple[str, str]] = set()

    def step(self) -> None:
        noticed = (event for event in self._situation.news if event.kind == "noticed")
        self._noticed.update((event.agent, event.subject) for event in noticed)

    def __call__(self, condition: Condition, who: str) -> bool:
        setting, situation = self._setting, self._situation
        if condition.check == Check.AFTER:
            return situation.time >= float(condition.value)
        subject, agent = setting.targets[condition.subject].subject, setting.agents.get(who)
        if condition.check == Check.NEAR:
            feet = self._viewer.feet if agent is None else situation.bodies.position[agent]
            return feet is not None and bool(setting.gap_to(condition.subject, feet) <= NEAR)
        if subject < 0:
            return False
        if condition.check == Check.PROPERTY:
            return self._property(condition, subject)
        if condition.check == Check.NOTICED:
            return (who, situation.names[subject]) in self._noticed
        beliefs = () if agent is None else situation.minds.beliefs(agent)
        return any(belief.subject == subject for belief in beliefs)

    def _property(self, condition: Condition, subject: int) -> bool:
        holdings = self._situation.minds.holdings
        held = holdings.values[holdings.index[condition.text], subject]
        if np.isnan(held) or condition.relation == Relation.HOLDS:
            return not np.isnan(held)
        if isinstance(condition.value, str):
            return folded(list(holdings.words)[int(held)]) == folded(condition.value)
        # Blender stores single precision, in which 0.1 is above 0.1.
        return bool(_COMPARE[condition.relation](np.float32(held), np.float32(condition.value)))
