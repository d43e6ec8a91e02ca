"""`Percepts`, the input of heuristics: all that one sense perceives, for every thinking agent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from ..world.senses import Falloff, Profile, Sense
from .property_values import Holdings
from .subjects import Subjects


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What percepts are looked up in."""

    step: int
    subjects: Subjects
    holdings: Holdings
    target: Array  # (a,) the subject that each agent attends to, or -1
    using: Array  # (a,) the subject that each agent uses, or -1


@dataclass(frozen=True, eq=False)
class Percepts:
    """Arrays with a row for each subject that an agent perceives. An agent's rows are together."""

    sense: Sense
    profile: Profile
    agent: Array  # (n,) index of the agent
    subject: Array  # (n,) index of the subject: things, then agents
    distance: Array  # (n,) metres from the eyes
    muffled: Array  # (n,) bool: behind a wall
    field: int
    around: Surroundings

    def __len__(self) -> int:
        return len(self.agent)

    @property
    def speed(self) -> Array:
        """m/s; 0 for someone on the same escalator or in the same lift."""
        subjects = self.around.subjects
        speed, frame = subjects.speed[self.subject], subjects.frame[self.subject]
        if frame.max(initial=-1) >= 0:
            speed[(frame >= 0) & (frame == subjects.frame[subjects.first_agent + self.agent])] = 0
        return speed

    @property
    def size(self) -> Array:
        """Metres along the longest side."""
        return self.around.subjects.size[self.subject]

    @property
    def is_agent(self) -> Array:
        """Whether the subject is a person."""
        return self.subject >= self.around.subjects.first_agent

    @property
    def since_change(self) -> Array:
        """Seconds since a property that this sense detects began to change."""
        onset = self.around.holdings.onset[self.field][self.subject]
        return (self.around.step - onset.astype(np.int64)) * STEP

    def number(self, name: str, default: float = np.nan) -> Array:
        """A set's values as they reach the agent.

        `default` stands in where none is held, or the sense does not detect the set.
        """
        holdings = self.around.holdings
        row = holdings.index.get(name)
        if row is None or not holdings.detects[self.field, row] or holdings.sets[row].text:
            return np.full(len(self), default)
        values = holdings.values[row][self.subject]
        values[np.isnan(values)] = default
        if holdings.sets[row].falloff == Falloff.DECIBELS:
            return values - 20 * np.log10(np.maximum(self._path, 1.0))
        if holdings.sets[row].falloff == Falloff.LINEAR:
            return values * np.maximum(1 - self._path / max(self.sense.distance, 1e-9), 0.02)
        return values

    def holds(self, name: str, text: str = "") -> Array:
        """Whether the subject holds this text, in any letter case, or any value if it is ""."""
        holdings = self.around.holdings
        if (row := holdings.index.get(name)) is None:
            return np.zeros(len(self), bool)
        values = holdings.values[row][self.subject]
        return (
            values == holdings.code(text) if text and holdings.sets[row].text else values == values
        )

    def mean(self, values: Array) -> Array:
        """For each row, the mean over its agent's rows."""
        starts, counts = self._groups
        return (np.add.reduceat(values, starts) / counts).repeat(counts)

    def maximum(self, values: Array) -> Array:
        """For each row, the most of its agent's rows."""
        starts, counts = self._groups
        return np.maximum.reduceat(values, starts).repeat(counts)

    def minimum(self, values: Array) -> Array:
        """For each row, the least of its agent's rows."""
        return -self.maximum(-values)

    @cached_property
    def _path(self) -> Array:
        """The distance in the open that would weaken it as much."""
        passing = max(1 - self.sense.muffling, 1e-6)
        return np.where(self.muffled, np.maximum(self.distance, 1.0) / passing, self.distance)

    @cached_property
    def _groups(self) -> tuple[Array, Array]:
        begins = np.ones(len(self.agent) + 1, bool)
        begins[1:-1] = self.agent[1:] != self.agent[:-1]
        bounds = begins.nonzero()[0]
        return bounds[:-1], bounds[1:] - bounds[:-1]
