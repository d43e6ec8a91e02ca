"""A match's records in the take. Places are in the court's metres, and times in seconds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import IntEnum
from functools import reduce

import numpy as np

from ..actions.logs import Log, Logs
from ..arrays import Array
from ..world.records import json_of, json_record
from .court import Court
from .judging import Call, Standing, Verdict
from .scoring import Rules, Score


class Phase(IntEnum):
    """Of the ball."""

    AWAY = 0
    HELD = 1
    LIFTED = 2  # by the server's hand, for the toss
    FREE = 3


class StrokeKind(IntEnum):
    SERVE = 0
    FOREHAND = 1
    BACKHAND = 2


def _table(*fields: tuple) -> np.dtype:
    return np.dtype([("time", "f8"), *fields])


_POINT, _PLAYER = ("point", "f4", 3), ("player", "i1")
TABLES = {
    # At each step, and just after each impact. `player` last held or struck it.
    "ball": _table(("phase", "u1"), ("impact", "u1"), _PLAYER, _POINT, ("velocity", "f4", 3)),
    # The middle of the racket's face, as it meets the ball or would have.
    "strokes": _table(
        *(_PLAYER, ("stroke", "u1"), ("hit", "?"), _POINT, ("normal", "f4", 3), ("speed", "f4"))
    ),
    # Each swing as it is decided on, for the face to pass through `point` in `due` seconds.
    "swings": _table(_PLAYER, ("due", "f8"), _POINT, ("normal", "f4", 3), ("speed", "f4")),
    # When each player takes up the ready stance, and leaves it.
    "stances": _table(_PLAYER, ("ready", "?")),
    # What the referee heard during play, and where it took a bounce to be; NaN if it did not see.
    "heard": _table(("impact", "u1"), _POINT),
    "calls": _table(("verdict", "u1"), ("winner", "i1")),
    # When each player understood the referee's latest call.
    "obeyed": _table(_PLAYER),
}
HEADER = "tennis/match"


def declare(
    logs: Logs, name: str, apply: Callable[..., object], cast: Sequence[int], lead: float = 0.0
) -> Log:
    """One of the `TABLES`. `cast` is the players and the referee."""
    return logs.declare(f"tennis/{name}", TABLES[name].descr[1:], apply, cast, lead)


def header_of(court: Court, rules: Rules, players: tuple[int, int]) -> Array:
    header = {"origin": court.origin.tolist(), "heading": court.heading}
    return json_record(header | {"rules": asdict(rules), "players": players})


@dataclass(frozen=True, eq=False)
class Recorded:
    """A match as a take has it."""

    court: Court
    rules: Rules
    players: tuple[int, int]  # the agents' ids
    tables: Mapping[str, Array]

    @classmethod
    def of(cls, records: Mapping[str, Array]) -> "Recorded | None":
        if HEADER not in records:
            return None
        header = json_of(records[HEADER])
        tables = {name: records.get(f"tennis/{name}", np.empty(0, TABLES[name])) for name in TABLES}
        if not len(tables["ball"]):  # the take ended before anyone had it in hand
            tables["ball"] = np.zeros(1, TABLES["ball"])
        court = Court(np.array(header["origin"]), header["heading"])
        return cls(court, Rules(**header["rules"]), tuple(header["players"]), tables)

    def standing(self, time: float = np.inf) -> Standing:
        calls = self.tables["calls"]
        return standing_after(calls[calls["time"] <= time].tolist(), self.rules)

    def ball_at(self, times: Array) -> tuple[Array, Array]:
        """Its (n,) `Phase` and (n, 3) place, carried on from the row before each time."""
        rows = self.tables["ball"]
        index = np.searchsorted(rows["time"], times + 1e-9) - 1
        row, following = rows[np.maximum(index, 0)], rows[np.minimum(index + 1, len(rows) - 1)]
        span = np.maximum(following["time"] - row["time"], 1e-9)[:, None]
        gone = np.clip((times - row["time"])[:, None], 0, span)
        # The parabola that has this row's velocity, and ends on the next row.
        bend = following["point"] - row["point"] - row["velocity"] * span
        bend[(following["phase"] < row["phase"]) | (row["phase"] == Phase.AWAY)] = 0
        points = row["point"] + row["velocity"] * gone + bend * (gone / span) ** 2
        return np.where(index < 0, Phase.AWAY, row["phase"]), points


def standing_after(calls: list[tuple], rules: Rules) -> Standing:
    """From rows of the calls."""
    made = (Call(Verdict(verdict), winner) for _, verdict, winner in calls)
    return reduce(Standing.after, made, Standing(Score(rules)))
