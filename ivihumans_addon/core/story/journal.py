"""A story's records in the take: tables whose rows have a `time` in seconds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..actions import logs
from ..arrays import Array
from ..problems import AuthoringError
from ..take import Take
from .manager import Manager, Move, MoveKind
from .planner import Planned

_POINT = (np.float64, 3)  # the world's metres
_TABLES: dict[str, list[tuple[Any, ...]]] = {
    # The manager's moves. `title` is the name of the scene, which outlasts reordering.
    "moves": [
        *[(name, np.int32) for name in ("kind", "unit", "clause")],
        ("seconds", np.float64),
        ("title", str),
        ("text", str),
    ],
    "scenes": [("title", str), ("camera", str)],
    "references": [("end", np.float64), ("speaker", np.int64), ("name", str)],  # an agent's id
    # What is to be in frame from then on: agents' ids or 0, and a box or NaN.
    "focus": [
        *[(name, np.int64) for name in ("speaker", "addressee")],
        *[(name, *_POINT) for name in ("low", "high")],
    ],
    "cuts": [("eye", *_POINT)],
    # Each plan. `stop` counts its key locations.
    "candidates": [
        ("stop", np.int32),
        ("point", *_POINT),
        ("activation", np.float32),
        ("chosen", bool),
    ],
    "ways": [("stop", np.int32), ("point", *_POINT)],
}


MOVE_FIELDS = _TABLES["moves"]


def table(name: str, rows: Sequence[tuple[Any, ...]]) -> Array:
    """Each row is a time, then the table's fields."""
    return logs.table(_TABLES[name], rows)


def fields_of(move: Move, manager: Manager) -> tuple[Any, ...]:
    title = manager.play.story.scenes[move.scene].name.text if move.scene >= 0 else ""
    return move.kind, move.unit, move.clause, move.seconds, title, _words(move, manager)


def move_of(row: logs.Row, manager: Manager) -> Move:
    """It is refused if the story has been changed at that move."""
    time, kind, unit, clause, seconds, title, text = row
    numbers = {scene.name.text: n for n, scene in enumerate(manager.play.story.scenes)} | {"": -1}
    heard = text if kind == MoveKind.HEAR else ""
    move = Move(MoveKind(kind), numbers.get(title, -1), unit, clause, seconds, heard)
    clauses = manager.play.clauses.get(move.key)
    is_lost = unit >= 0 and (clauses is None or clause >= max(len(clauses), 1))
    if title not in numbers or is_lost or _words(move, manager) != text:
        raise AuthoringError(
            f"The story has changed at {time:.1f} s, where a speaker repeats the take. "
            "Unlock the speakers, and simulate from before then."
        )
    return move


def _words(move: Move, manager: Manager) -> str:
    clause = manager.clause(move)
    return clause.text if clause else move.text


def plan_tables(plans: Sequence[tuple[float, Sequence[Planned]]]) -> tuple[Array, Array]:
    """The candidates and the ways of plans made at these times."""
    stops = [(time, number, each) for time, plan in plans for number, each in enumerate(plan)]
    candidates = [
        (time, number, point, activation, index == each.chosen)
        for time, number, each in stops
        for index, (point, activation) in enumerate(zip(*each.candidates, strict=True))
    ]
    ways = [(time, number, point) for time, number, each in stops for point in each.way]
    return table("candidates", candidates), table("ways", ways)


def table_of(take: Take, name: str) -> Array:
    rows = take.records.get(f"story/{name}")
    return table(name, []) if rows is None else rows


def latest(rows: Array, time: float) -> Array:
    """Those of the last moment up to a time."""
    times = rows["time"]
    return rows[times == times[times <= time + 1e-6].max(initial=-np.inf)]
