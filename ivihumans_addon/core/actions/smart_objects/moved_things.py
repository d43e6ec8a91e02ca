"""The things that agents move: each is shifted, and turned upright about its middle."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...world.clock import STEP
from ...world.records import json_of, json_record
from ...world.smart import SmartObject
from ..run_state import RunState

_RECORD, _OBJECTS = "behaviour/placings", "behaviour/objects"
# `shift` is metres from where the author left it. `carried` is 1 while it is in `agent`'s hand.
# `size` is the share of its portions that is left, and `GONE` once it has left with its carrier.
GONE = -1.0
PLACING = np.dtype(
    [
        ("time", np.float64),
        ("thing", np.int32),
        ("agent", np.int32),  # who moved it, or -1
        ("carried", np.int32),
        ("shift", np.float32, 3),
        ("turn", np.float32),
        ("size", np.float32),
    ]
)


class _Placing(NamedTuple):
    time: float = 0.0
    thing: int = -1
    agent: int = -1
    carried: bool = False
    shift: Array = np.zeros(3)
    turn: float = 0.0
    size: float = 1.0


def moved_pieces(
    matrices: Mapping[int, Array | None], home: Array, middle: Array, turn: float
) -> dict[int, Array]:
    """The matrices of a thing's pieces, once its middle has gone from `home` and it has turned."""
    cos, sin = np.cos(turn), np.sin(turn)
    move = np.array([[cos, -sin, 0, 0], [sin, cos, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    move[:3, 3] = middle - move[:3, :3] @ home
    return {piece: move @ matrix for piece, matrix in matrices.items() if matrix is not None}


class Placings:
    HISTORY = ("_rows",)

    def __init__(self, situation: RunState, objects: Mapping[int, SmartObject]) -> None:
        self._situation, self._objects = situation, objects
        self._homes: dict[int, tuple[Array, dict[int, Array | None]]] = {}
        self._last: dict[int, _Placing] = {}
        self._rows: list[_Placing] = []

    def home(self, thing: int) -> Array:
        if thing not in self._homes:
            stage = self._situation.stage
            matrices = {piece: stage.matrix(piece) for piece in stage.pieces_of[thing]}
            self._homes[thing] = stage.centres[thing].copy(), matrices
        return self._homes[thing][0]

    def turn_of(self, thing: int) -> float:
        return self._last.get(thing, _Placing()).turn

    def place(
        self, thing: int, middle: Array, turn: float, agent: int = -1, carried: bool = False
    ) -> None:
        home = self.home(thing)
        for piece, matrix in moved_pieces(self._homes[thing][1], home, middle, turn).items():
            self._situation.move(piece, matrix)
        self._note(thing, agent=agent, carried=carried, shift=middle - home, turn=turn)

    def slide(self, thing: int, shift: Array, agent: int, time: float) -> None:
        """For the senses and the bake. The thing's slots stay where they are."""
        self._situation.stage.shift(thing, shift)
        self._note(thing, agent=agent, shift=shift, time=time)

    def resize(self, thing: int, size: float, agent: int) -> None:
        self._note(thing, agent=agent, size=size)

    def _note(self, thing: int, **changes: Any) -> None:
        last = self._last.get(thing, _Placing(thing=thing))
        self._last[thing] = last._replace(**{"time": self._situation.time, **changes})
        self._rows.append(self._last[thing])

    def records(self) -> dict[str, Array]:
        names = {thing: self._objects[thing].moved_by for thing in self._last}
        return {
            _RECORD: np.array(list(map(tuple, self._rows)), PLACING),
            _OBJECTS: json_record(list(names.items())),
        }


def handled_objects(records: Mapping[str, Array]) -> dict[int, str]:
    """For each thing that was moved, the name of the object to key."""
    return dict(json_of(records[_OBJECTS])) if _OBJECTS in records else {}


def with_slides(
    records: Mapping[str, Array], name: str, agent: int, times: Array, shifts: Array
) -> dict[str, Array]:
    """The records with an object, by name, at these (n, 3) shifts. They are only for a bake."""
    names = handled_objects(records)
    thing = next((t for t in names if names[t] == name), min([-1, *names]) - 1)  # of no subject
    rows = [_Placing(time, thing, agent, shift=at) for time, at in zip(times, shifts, strict=True)]
    placings = [
        records.get(_RECORD, np.empty(0, PLACING)),
        np.array(list(map(tuple, rows)), PLACING),
    ]
    objects = json_record(list((names | {thing: name}).items()))
    return {**records, _RECORD: np.concatenate(placings), _OBJECTS: objects}


def without_placings(
    records: Mapping[str, Array], thing: int, agent: int, start: float, end: float
) -> dict[str, Array]:
    """The records as if an agent had not moved a thing between two times."""
    if (rows := records.get(_RECORD)) is None:
        return dict(records)
    meanwhile = (rows["time"] >= start) & (rows["time"] < end)
    rows = rows[~(meanwhile & (rows["thing"] == thing) & (rows["agent"] == agent))]
    names = [each for each in handled_objects(records).items() if each[0] in rows["thing"]]
    return {**records, _RECORD: rows, _OBJECTS: json_record(names)}


class Placed(NamedTuple):
    """A thing's placings, with a row for each of some times."""

    shift: Array
    turn: Array
    size: Array


def placed_at(records: Mapping[str, Array], thing: int, times: Array) -> Placed:
    rows = records[_RECORD][records[_RECORD]["thing"] == thing]
    rows = rows[np.argsort(rows["time"], kind="stable")]
    values = np.column_stack([rows["shift"], np.unwrap(rows["turn"]), rows["size"]])
    values = np.vstack([(0, 0, 0, 0, 1), values])
    # A placing is in force from the step after it is made, and is reached in the course of one.
    steps = np.floor(times / STEP + 1e-6)
    before, after = (
        values[np.searchsorted(rows["time"], (steps + lead) * STEP)] for lead in (-0.5, 0.5)
    )
    between = before + (after - before) * (times / STEP - steps)[:, None]
    return Placed(between[:, :3], between[:, 3], before[:, 4])
