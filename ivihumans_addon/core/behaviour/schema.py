"""The schema of what a take keeps of the author's timed gestures."""

from ..schemas import Schema, Table, all_are, require, within
from ..take import Take
from ..world.bodies import Posture
from ..world.records import json_of
from .gestures.record import PENDING, REPLACED, REPLACED_ROW


def _check(take: Take) -> None:
    if PENDING in take.records:
        require(all_are(json_of(take.records[PENDING]), str))
    if (rows := take.records.get(REPLACED)) is not None:
        require(within(rows["row"], 0, len(take.tracks.root) - 1))
        require(within(rows["target"], -1, len(take.subjects) - 1))


SCHEMA = Schema(
    {REPLACED: Table(REPLACED_ROW, {"posture": (0, max(Posture))}, unknown=["gaze"])},
    together=[[PENDING]],
    check=_check,
)
