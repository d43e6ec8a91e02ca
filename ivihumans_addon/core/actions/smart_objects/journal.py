"""What agents did to smart objects and thought meanwhile. It is kept in the take."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ...arrays import Array
from ..run_state import RunState

_RECORD = "behaviour/journal"
_FIELDS = [("agent", "i4"), ("what", "S8"), ("subject", "i4"), ("details", bytes)]


class Entry(NamedTuple):
    """`what` is one of these, with its `details`.

    claim, release: the slot's number. set: the property and its value. hold, drop: none.
    rest: the thing's middle and its turn. sit: where the agent came from. rise: none.
    glide: a chair's shift, the delay, the seconds, and whether the agent is on it.
    step: the number of the script's step. late: the step and the seconds.
    thought: the fields of a `Thought`. queue, unqueue: none, for joining and leaving a line.
    use: the offer's number, the share of its duration, and the thing's middle. used: none.
    until: seconds that were drawn. spent: the seconds of a step so far, and whether it has waited.
    pursue: the need. caught: none. home: an entry's tag, and the spot left for it. back: none.
    react: the reaction's rank and verb, whether it reacted, and whether with its legs.
    spot: a step, and which of its points it goes to. told: where the subject was said to be.
    ended: the tag of an entry that lasts for as long as it takes.
    renew, calm: the rank of a reaction that is set off afresh, or is over.
    """

    time: float
    agent: int
    what: str
    subject: int
    details: tuple[Any, ...]


class Journal:
    """The log of smart objects and scripts."""

    def __init__(self, situation: RunState) -> None:
        self._handlers: dict[tuple[int, str], Callable[..., object]] = {}
        self.last: dict[tuple[int, str], Entry] = {}  # by agent and kind, of a repeated take's
        self._log = situation.logs.declare(_RECORD, _FIELDS, self._apply)
        self.on("used", lambda agent, _: self.last.pop((agent, "use"), None))

    def on(self, what: str, handler: Callable[..., object], agent: int = -1) -> None:
        """Name what applies such entries, or one agent's: `handler(agent, subject, *details)`."""
        self._handlers[agent, what] = handler

    def _apply(self, *row: Any) -> None:
        _, agent, what, subject, details = entry = _entry(*row)
        self.last[agent, what] = entry
        if handler := self._handlers.get((agent, what)) or self._handlers.get((-1, what)):
            handler(agent, subject, *details)

    def note(self, agent: int, what: str, subject: int = -1, *details: Any) -> None:
        rows = self._log.rows
        row = self._log.keep(agent, what.encode(), subject, json.dumps(details).encode())
        if row and what == "thought" and len(rows) > 1 and rows[-2][:3] == row[:3]:
            del rows[-2]

    def coming(self, what: str) -> list[Entry]:
        """Those that agents who repeat a take have yet to make."""
        return [_entry(*row) for row in self._log.coming if row[2] == what.encode()]


def _entry(time: float, agent: int, what: bytes, subject: int, details: bytes) -> Entry:
    return Entry(time, agent, what.decode(), subject, tuple(json.loads(details)))


def entries_of(records: Mapping[str, Array]) -> list[Entry]:
    """In order of time."""
    rows = records[_RECORD].tolist() if _RECORD in records else []
    return sorted((_entry(*row) for row in rows), key=lambda entry: entry.time)
