"""The schema of what agents did, and of what that did to smart objects."""

from typing import Any

from ..schemas import FAR, NUMBER, Schema, Table, all_are, require, within
from ..take import Take
from .cue_log import cues_of
from .smart_objects.journal import entries_of
from .smart_objects.moved_things import handled_objects

# What each entry of the behaviour's journal has in its `details`.
_DETAILS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("claim", "release", "step"), (int,)),
    **dict.fromkeys(("hold", "drop", "rise"), ()),
    "set": (str, object),
    "rest": (list, NUMBER),
    "sit": (int, list),
    "glide": (list, NUMBER, NUMBER, bool),
    "late": (int, NUMBER),
    "thought": (str, str, str, list),
}


def _check_cues(take: Take) -> None:
    records = take.records
    if "cues/rows" not in records:
        return
    rows, points = records["cues/rows"], records["cues/points"]
    require(within(rows["points"], 0, FAR) and points.shape == (rows["points"].sum(), 3))
    require(within(points, -FAR, FAR) and within(rows["side"], -1, 1))
    cues = [given.cue for given in cues_of(take)]
    require(len(cues) == len(rows) and all(all_are([cue.name, cue.sound], str) for cue in cues))


def _check_journal(take: Take) -> None:
    records = take.records
    for entry in entries_of(records):
        kinds = _DETAILS[entry.what]
        require(all(isinstance(d, kind) for d, kind in zip(entry.details, kinds, strict=True)))
    handled = handled_objects(records)
    require(all_are(list(handled), int) and all_are(list(handled.values()), str))
    require(within(list(handled), 0, len(take.subjects) - 1))


def _check(take: Take) -> None:
    _check_cues(take)
    _check_journal(take)


SCHEMA = Schema(
    {
        "cues/rows": Table(
            "agent:i act:i side:i priority:i prop:i points:i start:f duration:f heading:f weight:f",
            unknown=["heading"],
        ),
        "behaviour/journal": Table("time:f agent:i what:S subject:i details:S", unknown=["agent"]),
        "behaviour/placings": Table(
            "time:f thing:i agent:i carried:i shift:f3 turn:f size:f", unknown=["agent"]
        ),
    },
    together=[
        ["cues/rows", "cues/points", "cues/texts"],
        ["behaviour/placings", "behaviour/objects"],
    ],
    check=_check,
)
