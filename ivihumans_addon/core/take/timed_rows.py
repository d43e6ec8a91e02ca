"""Records that are rows of things that happen, which any director may put in a take.

They are structured arrays with a float field "time" or "start", in seconds. A field "agent" holds
a column of the take, and "subject" or "thing" a subject's index; -1 is none.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array

_OWN_FORM = ("actions/", "minds/")


def clock_fields(name: str, record: Array) -> list[str]:
    """Its fields in seconds, with the one that says when a row begins first. Often none."""
    kinds = record.dtype.fields or {}
    timed = [f for f in ("time", "start", "end") if f in kinds and kinds[f][0].kind == "f"]
    return [] if name.startswith(_OWN_FORM) or timed == ["end"] else timed


def agents_of(rows: Array) -> Array:
    return rows["agent"] if "agent" in (rows.dtype.names or ()) else np.full(len(rows), -1)


def looked_up(table: Array, indices: Array) -> Array:
    """`table[indices]`, where -1 stays -1."""
    return np.append(table, -1)[indices]


@dataclass(frozen=True, eq=False)
class Seam:
    """Where an old take ends and a new one begins, and how their indices map to the joined one."""

    until: Array  # (a + 1,) seconds for each agent, and last for what is nobody's
    agents: Array  # for each column of the old take; -1 for an agent that has been deleted
    old_subjects: Array
    new_subjects: Array

    def until_of(self, rows: Array) -> Array:
        return self.until[agents_of(rows)]

    def survives(self, old: Array) -> Array:
        """Which rows are not those of a deleted agent."""
        return (agents_of(old) < 0) | (self.agents[agents_of(old)] >= 0)

    def from_old(self, rows: Array) -> Array:
        tables = {"agent": self.agents, "subject": self.old_subjects, "thing": self.old_subjects}
        return _renumbered(rows[self.survives(rows)], tables)

    def from_new(self, rows: Array) -> Array:
        return _renumbered(rows, {"subject": self.new_subjects})


def _renumbered(rows: Array, tables: dict[str, Array]) -> Array:
    rows = rows.copy()
    for field in tables.keys() & set(rows.dtype.names or ()):
        if rows.dtype[field].base.kind == "i":
            rows[field] = looked_up(tables[field], rows[field])
    return rows
