"""Chairs that are pulled out from their tables, and pushed in again.

A shift is added to wherever the author has the chair. The bake shows it and the ground follows it,
but the stage does not, so slots and the senses keep to the author's placing.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...motion.signals import ease
from ...world.clock import STEP
from ..run_state import RunState
from .journal import Journal
from .moved_things import Placings

_HOME = np.zeros(3)
_LONG_AGO = 10.0  # seconds


class _Glide(NamedTuple):
    agent: int
    start: Array
    goal: Array
    begins: float
    ends: float
    ridden: bool


class Chairs:
    def __init__(self, situation: RunState, placings: Placings, journal: Journal) -> None:
        self._situation, self._placings, self._journal = situation, placings, journal
        self._shifts: dict[int, Array] = {}
        self._glides: dict[int, _Glide] = {}
        journal.on("glide", self.glide)

    def shift(self, thing: int) -> Array:
        """(3,) metres."""
        return self._shifts.get(thing, _HOME)

    def is_moving(self, thing: int) -> bool:
        return thing in self._glides

    def glide(
        self, agent: int, thing: int, goal: Array, delay: float, seconds: float, ridden: bool
    ) -> None:
        """It goes on if the agent is interrupted. With no `seconds`, it has been there all along.

        A chair that is `ridden` takes the agent with it.
        """
        situation, start, goal = self._situation, self.shift(thing), np.asarray(goal)
        self._journal.note(agent, "glide", thing, goal.tolist(), delay, seconds, ridden)
        if not seconds:
            self._shifts[thing] = goal
            self._placings.slide(thing, goal, agent, situation.time - _LONG_AGO)
        else:
            begins = situation.time + delay
            self._glides[thing] = _Glide(agent, start, goal, begins, begins + seconds, ridden)
        if not seconds or goal @ goal > start @ start:
            situation.obstacles.shift(thing, goal)

    def note_again(self, agent: int, thing: int) -> None:
        """For someone who joins a take part-way, of which the earlier part is not this run's."""
        if thing in self._shifts:
            self._placings.slide(thing, self._shifts[thing], agent, self._situation.time)

    def step(self) -> None:
        situation = self._situation
        for thing, (agent, start, goal, begins, ends, ridden) in list(self._glides.items()):
            if (time := situation.time + STEP) <= begins:
                continue
            shift = start + (goal - start) * float(ease(time, begins, ends))
            if ridden and not situation.repeats(agent):
                situation.bodies.position[agent] += shift - self.shift(thing)
            self._shifts[thing] = shift
            self._placings.slide(thing, shift, agent, situation.time)
            if time >= ends:
                del self._glides[thing]
                situation.obstacles.shift(thing, goal)
