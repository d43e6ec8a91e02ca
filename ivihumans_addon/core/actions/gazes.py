"""Where actions turn the eyes, overruling attention."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array

if TYPE_CHECKING:
    from .situation import Situation


class Gazes:
    def __init__(self, situation: "Situation") -> None:
        self._situation = situation
        # By agent, then by whether the action claims the eyes and by its id. The greatest wins.
        self._aims: dict[int, dict[tuple[bool, int], int | Array]] = {}

    def aim(self, agent: int, action: int, at: int | Array | None, claims: bool = False) -> None:
        """At a subject or a (3,) point, until None."""
        if at is not None:
            self._aims.setdefault(agent, {})[claims, action] = at
        elif self._aims.get(agent, {}).pop((claims, action), None) is not None:
            if not self._aims[agent]:
                del self._aims[agent]
            minds = self._situation.minds
            minds.target[agent], minds.gaze[agent] = -1, np.nan

    def direct(self) -> None:
        minds = self._situation.minds
        for agent, aims in self._aims.items():
            at = aims[max(aims)]
            if isinstance(at, np.ndarray):
                minds.target[agent], minds.gaze[agent] = -1, at
            else:
                minds.target[agent], minds.gaze[agent] = at, self._situation.position_of(at)
