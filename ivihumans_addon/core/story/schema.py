"""The schema of a story's moves, scenes, camera cuts and plans."""

import numpy as np

from ..schemas import Schema, Table, require
from ..take import Take
from .manager import MoveKind


def _check(take: Take) -> None:
    if "story/moves" in take.records:
        require(np.isin(take.records["story/moves"]["kind"], list(MoveKind)).all())


SCHEMA = Schema(
    {
        "story/moves": Table("time:f kind:i unit:i clause:i seconds:f title:U text:U"),
        "story/scenes": Table("time:f title:U camera:U"),
        "story/references": Table("time:f end:f speaker:i name:U"),
        "story/focus": Table(
            "time:f speaker:i addressee:i low:f3 high:f3", unknown=["low", "high"]
        ),
        "story/cuts": Table("time:f eye:f3"),
        "story/candidates": Table(
            "time:f stop:i point:f3 activation:f chosen:b", unknown=["activation"]
        ),
        "story/ways": Table("time:f stop:i point:f3"),
    },
    check=_check,
)
