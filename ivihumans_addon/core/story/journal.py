"""What a take keeps of its story: tables whose rows have a `time` in seconds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..take import Take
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
    # What is to be in frame from then on: agents' ids or 0, and a sphere or NaN.
    "focus": [
        *[(name, np.int64) for name in ("speaker", "addressee")],
        ("centre", *_POINT),
        ("radius", np.float64),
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
