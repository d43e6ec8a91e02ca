"""The lasting actions of crowds, kept in arrays, as an object for each member would be too slow."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..world.records import json_of, json_record
from .action import FOR_GOOD, Action, BodyPart, Control, State
from .record import ACTORS, DETAILS, POINTS, ROW, ROWS

_ROW = np.dtype([("agent", "i4"), ("verb", "i4"), ("subject", "i4"), ("times", "f8", 2)])


class BulkActions:
    """They take the legs at the lowest rank. Whoever starts them moves all their actors at once."""

    def __init__(self, count: int) -> None:
        self.doing = np.full(count, -1, np.int64)  # each agent's row, while it lasts
        self._rows, self._count, self._verbs = np.zeros(0, _ROW), 0, list[str]()

    def start(self, verb: str, agents: Array, time: float, subjects: Array | int = -1) -> None:
        if not len(agents):
            return
        self.stop(agents, time)
        self._verbs += [verb] * (verb not in self._verbs)
        first, self._count = self._count, self._count + len(agents)
        if self._count > len(self._rows):
            self._rows = np.resize(self._rows, 2 * self._count)
        rows = self._rows[first : self._count]
        rows["agent"], rows["verb"] = agents, self._verbs.index(verb)
        rows["subject"], rows["times"] = subjects, (time, np.nan)
        self.doing[agents] = np.arange(first, self._count)

    def stop(self, agents: Array, time: float) -> None:
        rows = self.doing[agents]
        self._rows["times"][rows[rows >= 0], 1], self.doing[agents] = time, -1

    def added_to(self, records: Mapping[str, Array], first_id: int) -> dict[str, Array]:
        """The take's records of actions, with these after the others."""
        if not len(own := self._rows[: self._count]):
            return dict(records)
        details = json_of(records[DETAILS]) if records else []
        rows, (start, end) = np.zeros(len(own), ROW), own["times"].T
        rows["id"], rows["parent"], rows["after"] = first_id + np.arange(len(own)), -1, -1
        rows["subject"], rows["actors"], rows["details"] = (
            own["subject"],
            1,
            len(details) + own["verb"],
        )
        rows["state"] = np.where(np.isnan(end), State.PERFORMING, State.INTERRUPTED)
        rows["seconds"], rows["at"] = FOR_GOOD, np.nan
        rows["phases"] = np.column_stack([start, start, end, end])
        kinds = (
            Action(v, parts=BodyPart.LEGS, by="crowd", rank=Control.CROWD) for v in self._verbs
        )
        details += [kind.to_data() for kind in kinds]
        return {
            ROWS: np.concatenate([records.get(ROWS, rows[:0]), rows]),
            ACTORS: np.concatenate([records.get(ACTORS, own["agent"][:0]), own["agent"]]),
            POINTS: records.get(POINTS, np.empty((0, 3))),
            DETAILS: json_record(details),
        }
