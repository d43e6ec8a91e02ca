"""The schema of what agents did, and of what that did to smart objects."""

from dataclasses import replace
from typing import Any

from ..schemas import FAR, NUMBER, Schema, Table, all_are, require, within
from ..take import Take
from .action import State
from .posing import POSED
from .record import ACTORS, DETAILS, POINTS, ROW, ROWS, actions_of
from .registry import verbs
from .smart_objects.calls import CALLS
from .smart_objects.journal import entries_of
from .smart_objects.moved_things import handled_objects

# What each entry of the behaviour's journal has in its `details`.
_DETAILS: dict[str, tuple[Any, ...]] = {
    **dict.fromkeys(("claim", "release", "step", "renew", "calm"), (int,)),
    **dict.fromkeys(("hold", "drop", "rise", "queue", "unqueue", "used", "caught"), ()),
    "set": (str, object),
    "rest": (list, NUMBER),
    "sit": (int, list),
    "glide": (list, NUMBER, NUMBER, bool),
    "late": (int, NUMBER),
    "use": (int, NUMBER, NUMBER, NUMBER, NUMBER),
    "until": (NUMBER,),
    "spot": (int, int),
    "told": (NUMBER, NUMBER, NUMBER),
    "spent": (NUMBER, bool),
    "pursue": (str,),
    "home": (str, NUMBER, NUMBER, NUMBER, NUMBER),
    "back": (),
    "ended": (str,),
    "react": (int, str, bool, bool),
    "thought": (str, str, str, list),
}


def _check_actions(take: Take) -> None:
    if ROWS not in (records := take.records):
        return
    rows, points, actors = records[ROWS], records[POINTS], records[ACTORS]
    require(points.shape == (rows["points"].sum(), 3) and points.dtype.kind == "f")
    require(actors.shape == (rows["actors"].sum(),) and actors.dtype.kind == "i")
    require(within(points, -FAR, FAR) and within(actors, 0, len(take.ids) - 1))
    require(len(set(rows["id"].tolist())) == len(rows))
    shown = rows["phases"][rows["shown"] > 0]
    require(within(shown, -FAR, FAR) and within(shown[:, 3] - shown[:, 1], 0, FAR))
    for action in actions_of(take):
        verb = verbs()[action.verb]
        require(verb.gesture is not None or not action.shown)
        for each in (*verb.parameters, *POSED):
            # A scene may hold a number that an order could not give, unless it is an index.
            kind = each if each.choices else replace(each, low=-FAR, high=FAR)
            require(each.name not in action.parameters or not kind.fault(each.of(action)))


def _check_journal(take: Take) -> None:
    records = take.records
    for entry in entries_of(records):
        kinds = _DETAILS[entry.what]
        require(all(isinstance(d, kind) for d, kind in zip(entry.details, kinds, strict=True)))
        numbers = [each for each in entry.details if isinstance(each, NUMBER)]
        require(entry.what in ("set", "late") or all(abs(each) < FAR for each in numbers))
    handled = handled_objects(records)
    require(all_are(list(handled), int) and all_are(list(handled.values()), str))
    require(within(list(handled), 0, len(take.subjects) - 1))


def _check(take: Take) -> None:
    _check_actions(take)
    _check_journal(take)


SCHEMA = Schema(
    {
        ROWS: Table(
            ROW,
            ranges={
                **dict.fromkeys(("id", "points", "details", "seconds"), (0, FAR)),
                "actors": (1, FAR),
                "state": (0, max(State)),
            },
            unknown=["at", "phases"],
        ),
        "behaviour/journal": Table("time:f agent:i what:S subject:i details:S", unknown=["agent"]),
        CALLS: Table("time:f agent:i name:S text:S"),
        "behaviour/placings": Table(
            "time:f thing:i agent:i carried:i shift:f3 turn:f size:f", unknown=["agent"]
        ),
    },
    together=[
        [ROWS, ACTORS, POINTS, DETAILS],
        ["behaviour/placings", "behaviour/objects"],
    ],
    check=_check,
)
