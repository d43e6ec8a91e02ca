"""Logs: tables in the take from which a director's lasting state follows, row by row.

A director changes such state only by adding a row, which calls its `apply`. While agents repeat an
earlier take, that take's rows are fed to the same function. So the state comes back at any frame,
also in a scene that has been edited, and no director has code of its own for that.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from ..arrays import Array
from ..take.past import Past

Row = tuple[Any, ...]  # a time in seconds, and then the log's fields
Fields = Sequence[tuple[Any, ...]]  # as for `np.dtype`; `str` and `bytes` are as wide as needed


class _Clock(Protocol):
    time: float


def table(fields: Fields, rows: Sequence[Row]) -> Array:
    kinds = [("time", np.float64), *fields]
    for column, (name, kind, *_) in enumerate(kinds):
        if kind in (str, bytes):
            kinds[column] = (name, kind, max((len(row[column]) for row in rows), default=0) + 1)
    return np.array(list(rows), kinds)


class Log:
    """A row is the agent's that its field "agent" names, or else that of all the log's owners."""

    HISTORY = ("rows", "coming")

    def __init__(
        self,
        logs: "Logs",
        name: str,
        fields: Fields,
        apply: Callable[..., object],
        owners: Sequence[int],
        lead: float,
    ) -> None:
        self._logs, self.fields, self._apply, self._lead = logs, fields, apply, lead
        self._owners, names = np.array(owners, np.int64), ["time", *(each[0] for each in fields)]
        self._agent = names.index("agent") if "agent" in names else None
        self.rows: list[Row] = []
        earlier = logs.past.rows(name, names) if logs.past else []
        # Those of the earlier take that are yet to be fed.
        self.coming = deque(row for row in earlier if row[0] < self._until(row) + lead)

    @property
    def until(self) -> float:
        """The time up to which any of its owners repeats a take."""
        return float(self._logs.until[self._owners].max(initial=-np.inf))

    @property
    def repeats(self) -> bool:
        return self._logs.clock.time < self.until

    def _until(self, row: Row) -> float:
        return self.until if self._agent is None else float(self._logs.until[row[self._agent]])

    def add(self, *values: Any, time: float | None = None) -> None:
        """Keep a row and apply it."""
        if row := self.keep(*values, time=time):
            self._apply(*row)

    def keep(self, *values: Any, time: float | None = None) -> Row | None:
        """Keep a row of what has been done already. An agent that repeats a take has its own."""
        now = self._logs.clock.time
        row = (now if time is None else time, *values)
        if self._agent is not None and now < self._until(row):
            return None
        self.rows.append(row)
        return row

    def feed(self, time: float) -> None:
        """Apply the rows that the earlier take added up to the step at this time."""
        while self.coming and self.coming[0][0] <= time + self._lead + 1e-9:
            row = self.coming.popleft()
            if time < self._until(row):  # a lock may have ended early
                self.rows.append(row)
                self._apply(*row)


class Logs:
    def __init__(self, clock: _Clock, past: Past | None, until: Array) -> None:
        """`until` has the time up to which each agent repeats the past."""
        self.clock, self.past, self.until = clock, past, until
        self._logs: dict[str, Log] = {}

    def declare(
        self,
        name: str,
        fields: Fields,
        apply: Callable[..., object],
        owners: Sequence[int] = (),
        lead: float = 0.0,
    ) -> Log:
        """`apply` gets each row, and must put up with one from a scene that was different.

        Fields named "agent", "subject" and "thing" are renumbered. `lead` is the seconds by which
        a row's time may be ahead of the step that adds it.
        """
        self._logs[name] = Log(self, name, fields, apply, owners, lead)
        return self._logs[name]

    def earlier(self, name: str) -> Array | None:
        """A record of the take that is repeated, by which to refuse a scene that is too changed."""
        return self.past and self.past.take.records.get(name)

    def feed(self) -> None:
        for log in self._logs.values():
            log.feed(self.clock.time)

    def records(self) -> dict[str, Array]:
        return {name: table(log.fields, log.rows) for name, log in self._logs.items() if log.rows}
