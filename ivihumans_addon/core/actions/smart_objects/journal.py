"""What agents did to smart objects and thought meanwhile. It is kept in the take."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ..situation import Situation

_RECORD = "behaviour/journal"


class Entry(NamedTuple):
    """`what` is one of these, with its `details`.

    claim, release: the slot's number. set: the property and its value. hold, drop: none.
    rest: the thing's middle and its turn. sit: where the agent came from. rise: none.
    glide: a chair's shift, the delay, the seconds, and whether the agent is on it.
    step: the number of the script's step. late: the step and the seconds.
    thought: the fields of a `Thought`.
    """

    time: float
    agent: int
    what: str
    subject: int
    details: tuple[Any, ...]


class Journal:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.entries: list[Entry] = []

    def note(self, agent: int, what: str, subject: int = -1, *details: Any) -> None:
        entry = Entry(self._situation.time, agent, what, subject, details)
        if what == "thought" and self.entries and self.entries[-1][:3] == entry[:3]:
            self.entries.pop()
        self.entries.append(entry)

    def records(self) -> dict[str, Array]:
        rows = [(*entry[:4], json.dumps(entry.details)) for entry in self.entries]
        width = max((len(row[4]) for row in rows), default=1)
        fields = zip(Entry._fields, ("f8", "i4", "S8", "i4", f"S{width}"), strict=True)
        return {_RECORD: np.array(rows, list(fields))}


def entries_of(records: Mapping[str, Array]) -> list[Entry]:
    """In order of time."""
    rows = records[_RECORD].tolist() if _RECORD in records else []
    entries = [
        Entry(time, agent, what.decode(), subject, tuple(json.loads(details)))
        for time, agent, what, subject, details in rows
    ]
    return sorted(entries, key=lambda entry: entry.time)
