"""The schema of a live whiteboard's walls through a run."""

from ..schemas import Schema, Table, require
from ..take import Take
from .history import RECORD


def _check(take: Take) -> None:
    if RECORD in take.records:
        outlines = take.records[RECORD]["outline"]
        require(outlines.min() >= -1 and outlines.max() >= 0)


SCHEMA = Schema({RECORD: Table("time:f patch:i outline:i x:f y:f")}, check=_check)
