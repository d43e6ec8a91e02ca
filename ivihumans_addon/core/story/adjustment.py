"""Local position adjustment: nobody stands between the viewer and what is being shown."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..arrays import Array
from ..geometry import level_distance
from .candidates import MARGIN
from .company import Company
from .planner import Planner
from .viewer import Viewer
from .viewing import clearance

_GRAZING = 0.03  # metres from the view area at which someone steps aside
_ELBOW_ROOM = 0.65


class Adjustment:
    def __init__(self, planner: Planner, company: Company, viewer: Viewer) -> None:
        self._planner, self._company, self._viewer = planner, company, viewer
        self._setting = planner.setting

    def is_clear(self, names: Sequence[str], speaker: int, seconds: float) -> bool:
        """Whether everyone will have left the view area for good in so many seconds."""
        return all(
            self._gaps(agent, self._company.ahead(agent, seconds), names, speaker).min() >= 0
            for agent in self._movable()
        )

    def adjust(self, names: Sequence[str], speaker: int) -> None:
        """Whoever stands in the view area, or is about to, goes to its edge instead."""
        company, position = self._company, self._setting.situation.bodies.position
        for agent in self._movable():
            spot = company.destination(agent)
            if self._gaps(agent, spot[None], names, speaker)[0] < _GRAZING:
                is_free = partial(self._is_free, agent, names, speaker)
                aside = self._planner.surveyor.step_aside(spot, position[agent], is_free)
                if aside is not spot:
                    company.send(agent, aside)

    def _movable(self) -> list[int]:
        if not self._planner.planning.enabled:
            return []
        company = self._company
        return [a for a in company.members if company.obeys(a) and a != self._viewer.agent]

    def _is_free(self, agent: int, names: Sequence[str], speaker: int, points: Array) -> Array:
        company, setting = self._company, self._setting
        free = self._gaps(agent, points, names, speaker) >= 2 * MARGIN
        for other in set(company.members) - {agent}:
            free &= level_distance(points, company.destination(other)) > _ELBOW_ROOM
        for name in filter(setting.sphere, names):
            free &= setting.gap_to(name, points) >= self._planner.planning.stand_off
        return free

    def _gaps(self, agent: int, feet: Array, names: Sequence[str], speaker: int) -> Array:
        setting, gaps = self._setting, np.full(len(feet), np.inf)
        others = (name for name in names if setting.agents.get(name) != agent)
        for sphere in filter(None, map(setting.sphere, others)):
            for eye in self._viewer.eyes():
                gaps = np.minimum(gaps, clearance(feet, eye, sphere, agent == speaker))
        return gaps
