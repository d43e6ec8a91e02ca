"""The schema of a tennis match."""

import numpy as np

from ..arrays import Array
from ..schemas import FAR, Schema, Table, all_are, require, within
from ..take import Take
from .flight import Impact
from .judging import Verdict
from .records import TABLES, Phase, Recorded, StrokeKind

_RANGES = {
    **dict.fromkeys(("player", "winner"), (-1, 1)),
    "phase": (0, max(Phase)),
    "stroke": (0, max(StrokeKind)),
    "impact": (0, max(Impact)),
    "verdict": (0, max(Verdict)),
}


def _check(take: Take) -> None:
    if (match := Recorded.of(take.records)) is None:
        return
    require(len(match.players) == 2 and all_are(match.players, int))
    require(within([*match.court.origin, match.court.heading], -FAR, FAR))
    require(match.court.origin.shape == (3,))
    match.standing()


def _swings_from_strokes(records: dict[str, Array]) -> None:
    """A player is taken to have decided on each stroke a quarter of a second before."""
    if (strokes := records.get("tennis/strokes")) is None:
        return
    same = [("point", "f4", 3), ("normal", "f4", 3), ("speed", "f4")]
    swings = np.zeros(len(strokes), [("time", "f8"), ("player", "i1"), ("due", "f8"), *same])
    swings["time"], swings["due"] = strokes["time"] - 0.25, 0.25
    for name in ("player", "point", "normal", "speed"):
        swings[name] = strokes[name]
    records["tennis/swings"] = swings


def _obeyed_from_calls(records: dict[str, Array]) -> None:
    """Both players are taken to have understood each call at once."""
    if (calls := records.get("tennis/calls")) is not None:
        rows = [(time, player) for time in calls["time"].tolist() for player in range(2)]
        records["tennis/obeyed"] = np.array(rows, [("time", "f8"), ("player", "i1")])


def _from_format_1(records: dict[str, Array]) -> None:
    _swings_from_strokes(records)
    _obeyed_from_calls(records)


SCHEMA = Schema(
    {
        f"tennis/{name}": Table(row, _RANGES, unknown=["point"] if name == "heard" else [])
        for name, row in TABLES.items()
    },
    check=_check,
    migrations={1: _from_format_1},
)
