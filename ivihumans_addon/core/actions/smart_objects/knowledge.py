"""What each agent knows of smart objects and people: from its senses, or from being told."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...perception.memory import WAYS
from ...world.clock import STEP
from ...world.smart import plain
from ..run_state import RunState
from .properties import Properties


class Known(NamedTuple):
    position: Array  # a thing's middle, or an agent's eyes
    step: int  # at which that was so
    source: str = ""  # for hearsay: "was told of", say


def clock(seconds: float) -> str:
    minutes, rest = divmod(max(int(seconds), 0), 60)
    return f"{minutes}:{rest:02}"


class Knowledge:
    """An agent whose senses are off knows everything."""

    def __init__(self, situation: RunState, properties: Properties) -> None:
        self._situation, self._properties = situation, properties
        self._memory, self._minds = situation.minds.memory, situation.minds.roster.mind_of
        self._hearsay: dict[int, dict[int, Known]] = defaultdict(dict)
        self.news: list[tuple[int, int]] = []  # who has been told of which subject in this step

    def _slot(self, mind: int, subject: int) -> int | None:
        home = int(self._memory.home[subject])
        bucket = self._memory.subject[mind, home : home + WAYS].tolist() if home >= 0 else []
        return home + bucket.index(subject) if subject in bucket else None

    def of(self, agent: int, subject: int) -> Known | None:
        if (mind := self._minds[agent]) < 0:
            position = self._situation.position_of(subject)
            return None if np.isnan(position[0]) else Known(position.copy(), self._situation.step)
        told = self._hearsay[agent].get(subject)
        if (slot := self._slot(mind, subject)) is None:
            return told
        trace = self._memory.traces[mind, slot]
        if told and told.step > trace["last"]:
            return told
        sensed = Known(trace["position"].astype(np.float64), int(trace["last"]))
        if told:  # which outlasts memory, so it is kept up to date
            self._hearsay[agent][subject] = sensed._replace(source=told.source)
        return sensed

    def things(self, agent: int) -> tuple[Array, Array]:
        """For every thing, where it is believed to be (NaN if unknown), and as of which step."""
        situation, count = self._situation, self._situation.first_agent
        if (mind := self._minds[agent]) < 0:
            return situation.stage.centres, np.full(count, situation.step)
        positions, steps = np.full((count, 3), np.nan), np.full(count, -1)
        for subject, told in self._hearsay[agent].items():
            if subject < count:
                positions[subject], steps[subject] = told.position, told.step
        held = self._memory.subject[mind, : self._memory.thing_slots]
        slots = np.flatnonzero(held >= 0)
        traces, things = self._memory.traces[mind, slots], held[slots]
        newer = traces["last"] >= steps[things]
        positions[things[newer]] = traces["position"][newer]
        steps[things[newer]] = traces["last"][newer]
        return positions, steps

    def age(self, known: Known) -> float:
        return (self._situation.step - known.step) * STEP

    def tell(self, agent: int, subject: int, position: Array, source: str) -> None:
        """`source` is the kind of the event that is logged, the first time."""
        if self._minds[agent] >= 0 and np.isfinite(position[0]):
            if subject not in self._hearsay[agent]:
                self._situation.log(agent, source, self._situation.names[subject])
            self._hearsay[agent][subject] = Known(position.copy(), self._situation.step, source)

    def forget(self, agent: int, subject: int) -> None:
        self._hearsay[agent].pop(subject, None)
        if (mind := self._minds[agent]) >= 0 and (slot := self._slot(mind, subject)) is not None:
            self._memory.subject[mind, slot] = -1

    def source(self, agent: int, subject: int) -> str:
        """Such as "smelt pizza at 0:04"."""
        situation, known = self._situation, self.of(agent, subject)
        mind, name = self._minds[agent], situation.names[subject]
        if mind < 0 or known is None:
            return f"knows of {name}"
        when = clock(situation.time - self.age(known))
        if known.source or (slot := self._slot(mind, subject)) is None:
            return f"{known.source} {name} at {when}"
        senses = situation.scenario.sensing.profile_of(agent).senses
        sense = senses[int(np.argmax(self._memory.traces[mind, slot]["sensed"][: len(senses)]))]
        values = self._properties.as_of(subject, known.step)
        words = (value for each in sense.sets if isinstance(value := values.get(plain(each)), str))
        return f"{sense.event} {next(words, name)} at {when}"

    def hearers(self, speaker: int, reach: float) -> Array:
        """Who hears an agent in this step. Those without senses do within `reach`."""
        situation = self._situation
        minds, sensed = situation.minds, situation.minds.sensed
        row = minds.holdings.index.get("loudness")
        hears = minds.holdings.detects[:, row] if row is not None else np.zeros(0, bool)
        rows = np.flatnonzero(sensed.subject == situation.first_agent + speaker)
        rows = rows[hears[sensed.field[rows]]] if len(hears) else rows[:0]
        offsets = situation.bodies.position - situation.bodies.position[speaker]
        near = (self._minds < 0) & ((offsets**2).sum(axis=1) < reach**2) & situation.bodies.present
        near[speaker] = False
        return np.union1d(minds.roster.agent[sensed.mind[rows]], np.flatnonzero(near))
