"""An earlier take that some agents repeat: those that are locked, or all before a frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from . import Take
from .timed_rows import looked_up


@dataclass(frozen=True, eq=False)
class Past:
    take: Take
    cut: float  # seconds before which nothing at all may change; -inf with locks alone
    columns: Array  # (a,) each agent's column in the take, or -1 for one that is not in it
    until: Array  # (a,) seconds up to which it repeats the take: inf if locked, -inf for not at all
    subjects: Array  # for each of the take's subjects, its index in this run, or -1
    # Whether what the take's minds remember at the cut holds for this run's set and senses.
    memories_hold: bool = False

    @cached_property
    def agents(self) -> dict[int, int]:
        """By its column in the take, each agent that is in both."""
        return {column: agent for agent, column in enumerate(self.columns.tolist()) if column >= 0}

    @cached_property
    def agent_of(self) -> Array:
        """For each column of the take, the agent in this run, or -1."""
        agents = np.full(len(self.take.ids), -1)
        agents[list(self.agents)] = list(self.agents.values())
        return agents

    def rows(self, name: str, fields: Sequence[str]) -> list[tuple[Any, ...]]:
        """A record's, by time and in this run's indices, less those about what has been deleted."""
        if name not in self.take.records:
            return []
        rows = self.take.records[name]
        rows = rows[np.argsort(rows["time"], kind="stable")]
        tables = {"agent": self.agent_of, "subject": self.subjects, "thing": self.subjects}
        for field in tables.keys() & set(fields):
            rows = rows[(rows[field] < 0) | (looked_up(tables[field], rows[field]) >= 0)]
            rows[field] = looked_up(tables[field], rows[field])
        return rows[list(fields)].tolist()
