"""Reading minds back from their records: at one moment, or summed over a take."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from ..world.records import json_of
from ..world.senses import Combination, Comparison, Method, Profile, Sense, Walls, Weighting
from .memory import Belief
from .observation_log import observations_at

# In a take that is joined from several runs: a profile that an agent had before the step `until`.
FORMER = np.dtype([("agent", "<i4"), ("until", "<i4"), ("profile", "<i4")])


class ScoreTerm(NamedTuple):
    """A term of a score."""

    sense: str
    heuristic: str
    score: float


class Item(NamedTuple):
    """A subject in working memory."""

    subject: int
    score: float  # Equation 2: the sum of the parts
    interest: float  # from 0 to 1. Items are ranked by score times interest
    senses: tuple[str, ...]  # that perceive it
    parts: tuple[ScoreTerm, ...]  # those above zero
    position: Array  # (3,) metres


class Observed(NamedTuple):
    """Something that another is seen or heard to do, say or hold."""

    subject: int  # who does
    sense: str
    what: str  # "Ana waves at Bo"
    since: float  # seconds


@dataclass(frozen=True, eq=False)
class MindState:
    time: float  # of the last thought that was recorded
    working: tuple[Item, ...]  # best first
    perceived: tuple[int, ...]  # every subject, noticed or not
    remembered: tuple[Belief, ...]  # those no longer perceived, latest first


class Recollection:
    def __init__(self, records: Mapping[str, Array]) -> None:
        """From `Minds.records`, which a take keeps."""
        header = json_of(records["minds/header"])
        self.start: float = header["start"]
        self.profiles = [_profile(each) for each in header["profiles"]]
        self.spells = records["minds/spells"]
        self.smart = records["minds/smart"]
        self.ray_shares = records["minds/ray_shares"]
        self.assigned = records["minds/profiles"]  # (a,) -1 for an agent with no senses
        self._former = records.get("minds/former", np.empty(0, FORMER))
        self._terms = header["terms"]
        self._thoughts, self._items = records["minds/thoughts"], records["minds/items"]
        self._traces = records["minds/traces"]
        self._ends = np.cumsum(self._thoughts["count"], dtype=np.int64)
        self._records = records
        self._agent: int | None = None

    def step_at(self, time: float) -> int:
        step = math.floor((time - self.start) / STEP + 1e-6)
        return min(max(step, 0), max(len(self.ray_shares) - 1, 0))

    def profile_of(self, agent: int) -> Profile | None:
        return self.profiles[self.assigned[agent]] if self.assigned[agent] >= 0 else None

    def assigned_at(self, time: float) -> Array:
        """`assigned`, as it was then."""
        return self.assigned_to(np.arange(len(self.assigned)), self.step_at(time))

    def assigned_to(self, agents: Array, steps: Array | int) -> Array:
        """The profile that each of these had at a step."""
        assigned = self.assigned[agents]
        for agent, until, profile in self._former[::-1].tolist():
            assigned[(agents == agent) & (steps < until)] = profile
        return assigned

    def observed_at(self, agent: int, time: float) -> list[Observed]:
        """Oldest first."""
        if (assigned := self.assigned_at(time)[agent]) < 0:
            return []
        names = dict(enumerate(sense.name for sense in self.profiles[assigned].senses))
        return [
            Observed(subject, names.get(turn, ""), what.decode(errors="ignore"), since)
            for since, _, _, subject, turn, what in observations_at(
                self._records, agent, time
            ).tolist()
        ]

    def mind_at(self, agent: int, time: float) -> MindState:
        if agent != self._agent:  # scrubbing asks for one agent again and again
            self._agent = agent
            self._own_thoughts = np.flatnonzero(self._thoughts["agent"] == agent)
            self._own_traces = self._traces[self._traces["agent"] == agent]
        step = self.step_at(time)
        earlier = self._own_thoughts[self._thoughts["step"][self._own_thoughts] <= step]
        if not len(earlier) or self.assigned_at(time)[agent] < 0:
            return MindState(time, (), (), ())
        thought, end = self._thoughts[earlier[-1]], self._ends[earlier[-1]]
        assigned = self.assigned_at(self.start + int(thought["step"]) * STEP)[agent]
        profile, terms = self.profiles[assigned], self._terms[assigned]
        working = [_item(row, profile, terms) for row in self._items[end - thought["count"] : end]]
        if profile.combination == Combination.LINEAR:
            working.sort(key=lambda item: -item.score * item.interest)
        latest_first = self._own_traces[self._own_traces["step"] <= step][::-1]
        slots = latest_first[np.unique(latest_first["slot"], return_index=True)[1]]
        slots = slots[slots["subject"] >= 0]
        perceived = slots["subject"][slots["last"] < 0].tolist()
        remembered = [
            Belief(int(row["subject"]), row["position"].astype(float), age, confidence)
            for row in slots[slots["last"] >= 0]
            if (confidence := 1 - (age := (step - int(row["last"])) * STEP) / profile.memory_span)
            > 0
        ]
        return MindState(
            self.start + int(thought["step"]) * STEP,
            tuple(working),
            tuple(dict.fromkeys([*(item.subject for item in working), *perceived])),
            tuple(sorted(remembered, key=lambda belief: belief.age)),
        )


def _item(row: Any, profile: Profile, terms: list[tuple[int, str]]) -> Item:
    parts = [
        ScoreTerm(profile.senses[turn].name, heuristic, score)
        for (turn, heuristic), score in zip(terms, row["parts"].tolist(), strict=False)
        if score > 0
    ]
    bits = int(row["senses"])
    return Item(
        int(row["subject"]),
        sum(part.score for part in parts),
        float(row["interest"]),
        tuple(sense.name for turn, sense in enumerate(profile.senses) if bits >> turn & 1),
        tuple(parts),
        row["position"].astype(float),
    )


def _profile(stored: dict[str, Any]) -> Profile:
    typed = {
        "senses": tuple(map(_sense, stored["senses"])),
        "combination": Combination(stored["combination"]),
        "wants": tuple(map(tuple, stored["wants"])),
    }
    return Profile(**stored | typed)


def _sense(stored: dict[str, Any]) -> Sense:
    typed = {
        "method": Method(stored["method"]),
        "walls": Walls(stored["walls"]),
        "outline": tuple(stored["outline"]),
        "sets": tuple(stored["sets"]),
        "heuristics": tuple(
            Weighting(each["heuristic"], each["weight"], Comparison(each["comparison"]))
            for each in stored["heuristics"]
        ),
    }
    return Sense(**stored | typed)
