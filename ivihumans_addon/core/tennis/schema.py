"""The schema of a tennis match."""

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


SCHEMA = Schema(
    {
        f"tennis/{name}": Table(row, _RANGES, unknown=["point"] if name == "heard" else [])
        for name, row in TABLES.items()
    },
    check=_check,
)
