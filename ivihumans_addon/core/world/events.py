"""The events of a run."""

from typing import NamedTuple


class Event(NamedTuple):
    """`agent` and `subject` are names. `time` is in seconds from the scene's first frame."""

    time: float
    agent: str
    kind: str
    subject: str
