"""Find the agents who perceive the deed that a reaction is to."""

import numpy as np

from ...actions.run_state import RunState
from ...arrays import Array
from ...perception.displays import PLACES
from ...perception.observing import Way
from ...world.deeds import Deed
from ...world.signs import Sign

_AGAIN = 6  # steps between two looks at what is still being perceived


class Witnesses:
    def __init__(self, situation: RunState, deed: Deed, distance: float) -> None:
        self._situation, self._deed, self._distance = situation, deed, distance
        self._cells, self._revision = np.empty(0, np.int64), -1

    def find(self, agents: Array) -> tuple[Array, Array]:
        """Pairs of one of the (a,) chosen agents and the subject that it may react to."""
        situation, displays = self._situation, self._situation.minds.displays
        if self._revision != displays.revision:
            fitting = [cell for cell, sign in displays.signs.items() if self._fits(sign)]
            self._cells, self._revision = np.array(sorted(fitting), np.int64), displays.revision
        if not len(self._cells):
            return self._cells, self._cells
        who, cells = self._sensing(agents)
        if situation.step % _AGAIN == 0:
            who, cells = map(np.concatenate, zip((who, cells), *self._knowing(agents), strict=True))
        targets = displays.cells["at"][cells]
        kept = (targets == situation.first_agent + who) | (not self._deed.at_me)
        subjects = targets if self._deed.to_target else situation.first_agent + cells // PLACES
        kept &= subjects >= 0
        return who[kept], subjects[kept]

    def _fits(self, sign: Sign) -> bool:
        target = self._situation.names[sign.at] if sign.at >= 0 else ""
        return sign.verb == self._deed.verb and self._deed.matches(sign.text or target)

    def _sensing(self, agents: Array) -> tuple[Array, Array]:
        minds, deed = self._situation.minds, self._deed
        observers = minds.observers
        # Whoever follows a point has looked away from the arm by the time it finds the target.
        lasting = observers.rows if deed.to_target else observers.current
        rows = observers.new if self._situation.step % _AGAIN else lasting
        rows = rows[np.isin(rows["cell"], self._cells) & agents[minds.roster.agent[rows["mind"]]]]
        if deed.at_me or deed.matching or deed.to_target:
            rows = rows[rows["way"] != Way.MUFFLED]
        if deed.matching:
            told = map(observers.observation, rows)
            rows = rows[np.array([bool(each.text) or each.target >= 0 for each in told], bool)]
        return minds.roster.agent[rows["mind"]].astype(np.int64), rows["cell"]

    def _knowing(self, agents: Array) -> list[tuple[Array, Array]]:
        """An agent whose senses are off knows everything."""
        position = self._situation.bodies.position
        others, pairs = np.flatnonzero(agents & (self._situation.minds.roster.mind_of < 0)), []
        for cell in self._cells.tolist() if len(others) else ():
            away = np.linalg.norm(position[others] - position[cell // PLACES], axis=1)
            near = others[(away <= self._distance) & (others != cell // PLACES)]
            pairs.append((near, np.full(len(near), cell)))
        return pairs
