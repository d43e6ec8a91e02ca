"""Where actions turn the eyes, overruling attention."""

import numpy as np

from ..arrays import Array
from .run_state import RunState


class Gazes:
    def __init__(self, situation: RunState) -> None:
        self._situation = situation
        # By agent, then by whether the action claims the eyes and by its id. The greatest wins.
        self._aims: dict[int, dict[tuple[bool, int], int | Array]] = {}
        count = len(situation.scenario.agents)
        self._aimed = np.zeros(count, bool)
        self._subject, self._point = np.full(count, -1, np.int64), np.full((count, 3), np.nan)

    def aim(self, agent: int, action: int, at: int | Array | None, claims: bool = False) -> None:
        """At a subject or a (3,) point, until None."""
        if at is not None:
            self._aims.setdefault(agent, {})[claims, action] = at
        elif self._aims.get(agent, {}).pop((claims, action), None) is None:
            return
        self._aimed[agent] = bool(aims := self._aims[agent])
        if aims:
            at = aims[max(aims)]
            is_point = isinstance(at, np.ndarray)
            self._subject[agent], self._point[agent] = (-1, at) if is_point else (at, np.nan)
        else:
            del self._aims[agent]
            minds = self._situation.minds
            minds.target[agent], minds.gaze[agent] = -1, np.nan

    def direct(self) -> None:
        if not self._aims:
            return
        situation, agents = self._situation, np.flatnonzero(self._aimed)
        subjects, points = self._subject[agents], self._point.take(agents, axis=0)
        others = subjects - situation.first_agent
        if (at_things := (subjects >= 0) & (others < 0)).any():
            points[at_things] = situation.stage.centres[subjects[at_things]]
        if (at_agents := others >= 0).any():
            bodies, rows = situation.bodies, others[at_agents]
            eyes = bodies.eyes.take(rows, axis=0)
            eyes[bodies.posture[rows] == 0] = np.nan
            points[at_agents] = eyes
        situation.minds.target[agents], situation.minds.gaze[agents] = subjects, points
