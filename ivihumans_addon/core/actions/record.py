"""Actions as a take stores them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import isnan, nan

import numpy as np

from ..arrays import Array
from ..take import Take
from ..take.past import Past
from ..world.records import json_of, json_record
from .action import Action, Phases, State

ROWS, ACTORS, POINTS, DETAILS = tuple(
    f"actions/{part}" for part in ("rows", "actors", "points", "details")
)
# `actors` and `points` count the action's rows in those records, and `details` is an index.
ROW = np.dtype(
    [
        *[(name, np.int32) for name in ("id", "parent", "after", "subject")],
        *[(name, np.int32) for name in ("actors", "points", "details", "state", "shown")],
        ("seconds", np.float64),
        ("at", np.float64),
        ("phases", np.float64, len(Phases())),
    ]
)
# Many actions agree in these, so each combination is stored once.
_DETAILED = ("verb", "parameters", "parts", "by", "rank", "tag", "blends", "share", "spread")


def action_records(actions: Iterable[Action]) -> dict[str, Array]:
    rows, actors, points = [], list[int](), [np.empty((0, 3))]
    details: dict[tuple[object, ...], tuple[int, Action]] = {}
    for action in actions:
        key = (*(getattr(action, name) for name in _DETAILED if name != "parameters"),)
        key += (action.reason, *action.parameters.items())
        index, _ = details.setdefault(key, (len(details), action))
        actors += action.actors
        if action.points is not None:
            points.append(action.points)
        counts = (len(action.actors), 0 if action.points is None else len(action.points))
        links = (action.id, action.parent, action.after, action.subject)
        times = (action.seconds, nan if action.at is None else action.at, action.phases)
        rows.append((*links, *counts, index, action.state, action.shown, *times))
    if not rows:
        return {}
    data = (action.to_data() for _, action in details.values())
    kept = [{n: each[n] for n in (*_DETAILED, "reason") if n in each} for each in data]
    return {
        ROWS: np.array(rows, ROW),
        ACTORS: np.array(actors, np.int32),
        POINTS: np.concatenate(points),
        DETAILS: json_record(kept),
    }


def with_actions(records: Mapping[str, Array], actions: Iterable[Action]) -> dict[str, Array]:
    """The records with these in place of the actions that they have."""
    others = {n: rows for n, rows in records.items() if n not in (ROWS, ACTORS, POINTS, DETAILS)}
    return others | action_records(actions)


def actions_in(records: Mapping[str, Array]) -> list[Action]:
    if ROWS not in records:
        return []
    kinds = [vars(Action.from_data(each)) for each in json_of(records[DETAILS])]
    all_actors, all_points = records[ACTORS].tolist(), records[POINTS]
    actions, actor, point = [], 0, 0
    for row in records[ROWS].tolist():
        number, parent, after, subject, actors, points, kind, state, shown, seconds, at, times = row
        own = {
            "id": number,
            "parent": parent,
            "after": after,
            "subject": subject,
            "actors": tuple(all_actors[actor : actor + actors]),
            "points": all_points[point : point + points] if points else None,
            "state": State(state),
            "shown": bool(shown),
            "seconds": seconds,
            "at": None if isnan(at) else at,
            "phases": Phases(*times.tolist()),
        }
        actions.append(Action(**(kinds[kind] | own)))
        actor, point = actor + actors, point + points
    return actions


def actions_of(take: Take) -> list[Action]:
    """Actors are columns of the take, and points are in the world's metres."""
    return actions_in(take.records)


def repeated_actions(past: Past) -> list[Action]:
    """Those that agents began while they repeat the past, in this run's terms."""
    agents, kept = past.agents, []
    for action in actions_of(past.take):
        actors = tuple(agents[each] for each in action.actors if each in agents)
        if len(actors) == len(action.actors) and action.phases.approach < past.until[actors[0]]:
            subject = int(past.subjects[action.subject]) if action.subject >= 0 else -1
            kept.append(replace(action, actors=actors, subject=subject))
    return kept
