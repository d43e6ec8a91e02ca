"""An earlier take that some agents repeat: those that are locked, or all before a frame."""

from dataclasses import dataclass
from functools import cached_property

from ..arrays import Array
from . import Take


@dataclass(frozen=True, eq=False)
class Past:
    take: Take
    columns: Array  # (a,) each agent's column in the take, or -1 for one that is not in it
    until: Array  # (a,) seconds up to which it repeats the take: inf if locked, -inf for not at all
    subjects: Array  # for each of the take's subjects, its index in this run, or -1

    @cached_property
    def agents(self) -> dict[int, int]:
        """By its column in the take, each agent that is in both."""
        return {column: agent for agent, column in enumerate(self.columns.tolist()) if column >= 0}
