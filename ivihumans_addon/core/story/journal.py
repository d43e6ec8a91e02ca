"""What a take keeps of its story: tables whose rows have a `time` in seconds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError
from ..take import Take
from ..take.past import Past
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


def table(name: str, rows: Sequence[tuple[Any, ...]]) -> Array:
    """Each row is a time, then the table's fields."""
    fields = [("time", np.float64), *_TABLES[name]]
    for column, (field, kind, *_) in enumerate(fields):
        if kind is str:
            fields[column] = (field, f"U{max((len(row[column]) for row in rows), default=0) + 1}")
    return np.array(list(rows), fields)


def move_table(moves: Sequence[tuple[float, Move]], manager: Manager) -> Array:
    titles = [*(scene.name.text for scene in manager.play.story.scenes), ""]
    rows = [
        (time, m.kind, m.unit, m.clause, m.seconds, titles[m.scene], _words(m, manager))
        for time, m in moves
    ]
    return table("moves", rows)


def past_moves(
    past: Past | None, speakers: list[int], manager: Manager
) -> list[tuple[float, Move]]:
    """Those made while any of the speakers repeats an earlier take."""
    if past is None or not speakers:
        return []
    rows, until = table_of(past.take, "moves"), past.until[speakers].max()
    if until == np.inf and not len(rows):
        raise AuthoringError("A speaker is locked to a take that has no story. Unlock it.")
    scenes, moves = manager.play.story.scenes, []
    numbers = {scene.name.text: number for number, scene in enumerate(scenes)} | {"": -1}
    for time, kind, unit, clause, seconds, title, text in rows[rows["time"] < until].tolist():
        heard = text if kind == MoveKind.HEAR else ""
        move = Move(MoveKind(kind), numbers.get(title, -1), unit, clause, seconds, heard)
        clauses = manager.play.clauses.get(move.key)
        is_lost = unit >= 0 and (clauses is None or clause >= max(len(clauses), 1))
        if title not in numbers or is_lost or _words(move, manager) != text:
            raise AuthoringError(
                f"The story has changed at {time:.1f} s, where a speaker repeats the take. "
                "Unlock the speakers, and simulate from before then."
            )
        moves.append((time, move))
    return moves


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
