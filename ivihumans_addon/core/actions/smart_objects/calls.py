"""The log of what users' generators were told, by which they are carried on from any frame."""

import json
from collections import defaultdict
from typing import Any

from ..logs import Logs

CALLS = "behaviour/calls"
_FIELDS = [("agent", "i4"), ("name", bytes), ("text", bytes)]
_WIDTH = 64  # bytes in a row, as the table's column is as wide as its widest


class Calls:
    """Each generator has a JSON list for its start, and then one for each time that it yielded."""

    HISTORY = ("_texts",)

    def __init__(self, logs: Logs) -> None:
        self._clock, self._texts = logs.clock, defaultdict[tuple[int, bytes], list[bytes]](list)
        self._log = logs.declare(CALLS, _FIELDS, self._apply)

    def _apply(self, _time: float, agent: int, name: bytes, text: bytes) -> None:
        if text:
            self._texts[agent, name].append(text)
        else:
            self._texts.pop((agent, name), None)

    def begin(self, agent: int, name: str, seed: int) -> None:
        self._log.keep(agent, name.encode(), b"")
        self.add(agent, name, seed)

    def add(self, agent: int, name: str, *values: Any) -> None:
        text = json.dumps([self._clock.time, *values], default=float).encode() + b","
        for start in range(0, len(text), _WIDTH):
            self._log.keep(agent, name.encode(), text[start : start + _WIDTH])

    def take(self, agent: int, name: str) -> list[Any]:
        """Those of the repeated take, each with its time first. A damaged one gives anything."""
        return json.loads(b"[%b]" % b"".join(self._texts.pop((agent, name.encode()), ()))[:-1])
