"""Gathering what thinking agents perceive now, and scoring it."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.senses import Combination, Profile
from .fields import LINGER, Fields
from .memory import Memory
from .percepts import Percepts, Surroundings
from .roster import Roster
from .scoring import heuristic_scores, terms_of

_HEARD = {"loudness", "frequency"}


class Appraisal(NamedTuple):
    """An item is one subject that one thinker perceives, by any number of senses."""

    starts: Array  # (thinkers + 1,) each thinker's first item
    slot: Array  # (n,) in memory
    subject: Array  # (n,)
    senses: Array  # (n,) with a bit for each sense that perceives it
    parts: Array  # (terms, n) float32: its profile's terms of Equation 2
    merit: Array  # (n,) what it is ranked by: their sum, or its place in the plain selection
    onset: Array  # (n,) int32: the step at which a change that is perceived began


def _selection_order(profile: Profile) -> list[int]:
    """For each sense, when it fills memory in the plain selection: in turn, and hearing last."""
    senses = profile.senses
    order = sorted(range(len(senses)), key=lambda turn: bool(_HEARD & set(senses[turn].sets)))
    return [order.index(turn) for turn in range(len(senses))]


class Appraiser:
    def __init__(self, roster: Roster, fields: Fields, memory: Memory) -> None:
        self._roster, self._fields, self._memory = roster, fields, memory
        used = set(roster.profile.tolist())
        self.terms = [terms_of(p) if n in used else [] for n, p in enumerate(roster.profiles)]
        self.width = max(map(len, self.terms), default=0)
        self._orders = [_selection_order(profile) for profile in roster.profiles]

    def appraise(
        self, thinkers: Array, active: Array, eyes: Array, around: Surroundings
    ) -> Appraisal:
        roster, fields, memory = self._roster, self._fields, self._memory
        room = len(thinkers) * memory.subject.shape[1]
        starts, items = np.empty(len(thinkers) + 1, np.int64), np.empty((5, room), np.int64)
        away = np.empty(room)
        count = _gather(
            *(around.step, thinkers, active, roster.profile, fields.first, fields.table, eyes),
            *(memory.subject, memory.traces, starts, items, away),
        )
        mind, slot, subject, senses, muffled = items[:, :count]
        parts = np.zeros((self.width, count), np.float32)
        selected, onset = np.zeros(count), np.full(count, np.iinfo(np.int32).min // 2, np.int32)
        profile_of, agent = roster.profile[mind], roster.agent[mind].astype(np.int64)
        for number, profile in enumerate(roster.profiles if count else ()):
            own = senses * (profile_of == number)
            for turn, sense in enumerate(profile.senses):
                rows = (own & 1 << turn).nonzero()[0]
                if not len(rows):
                    continue
                field = fields.first[number] + turn
                behind = muffled[rows] & 1 << turn > 0
                percepts = Percepts(
                    *(sense, profile, agent[rows], subject[rows], away[rows]),
                    *(behind, field, around),
                )
                for column, term in enumerate(self.terms[number]):
                    if term.turn != turn:
                        continue
                    if (scores := heuristic_scores(term.weighting, percepts)) is not None:
                        parts[column][rows] = term.factor * scores
                onset[rows] = np.maximum(
                    onset[rows], around.holdings.onset[field][percepts.subject]
                )
                if profile.combination == Combination.SELECTION:
                    place = self._orders[number][turn] + 1 / (2 + percepts.distance)
                    selected[rows] = np.maximum(selected[rows], place)
        merit = np.where(selected > 0, selected, parts.sum(axis=0))
        return Appraisal(starts, slot, subject, senses, parts, merit, onset)


@lean_kernel
def _gather(
    step: int,
    thinkers: Array,
    active: Array,
    profiles: Array,
    first: Array,
    table: Array,
    eyes: Array,
    held: Array,
    traces: Array,
    starts: Array,
    items: Array,
    away: Array,
) -> int:
    """List what each thinker still perceives: mind, slot, subject, senses and muffled senses."""
    count = 0
    for row, mind in enumerate(thinkers):
        starts[row] = count
        for slot in range(held.shape[1] if active[mind] else 0):
            if held[mind, slot] < 0 or step - traces[mind, slot]["last"] > LINGER:
                continue
            trace, senses = traces[mind, slot], 0
            for index in range(first[profiles[mind]], first[profiles[mind] + 1]):
                turn = table[index]["turn"]
                if step - trace["sensed"][turn] <= table[index]["hold"]:
                    senses |= 1 << turn
            if senses:
                items[0, count], items[1, count], items[2, count] = mind, slot, held[mind, slot]
                items[3, count], items[4, count] = senses, trace["muffled"]
                squared = 0.0
                for axis in range(3):
                    squared += (trace["position"][axis] - eyes[mind, axis]) ** 2
                away[count] = math.sqrt(squared)
                count += 1
    starts[len(thinkers)] = count
    return count
