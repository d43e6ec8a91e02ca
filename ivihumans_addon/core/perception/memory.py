"""Longer-term memory: where each agent last perceived each thing, and through which senses."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.clock import STEPS_PER_SECOND
from ..world.senses import MOST_SENSES
from .fields import LINGER
from .property_values import NEVER

WAYS = 8  # slots in the bucket to which a subject belongs
# In a cast up to this size everyone can remember everyone. In a larger one, each remembers the
# nearest few, and their sightings of each other are not logged: there would be millions.
SMALL_CAST = 200
NEAREST_FEW = 64
AGAIN = 5 * STEPS_PER_SECOND  # steps unsensed, after which sensing it is a new event

_TRACE = np.dtype(
    [
        ("sensed", np.int32, MOST_SENSES),  # the last step for each sense of the profile
        ("position", np.float32, 3),
        ("last", np.int32),
        ("interest", np.float32),  # from 0 to 1, as of the step `weighed`
        ("weighed", np.int32),
        ("muffled", np.int32),  # a bit for each sense
    ],
    align=True,
)


class Sensed(NamedTuple):
    """What rays found in one step, with a row for each find. All int32."""

    mind: Array
    field: Array
    subject: Array
    muffled: Array


class Belief(NamedTuple):
    """What an agent remembers of a subject. It may have moved or gone since."""

    subject: int
    position: Array  # (3,) metres: a thing's middle, or an agent's eyes
    age: float  # seconds since it was perceived
    confidence: float  # from 1, fading evenly to 0 over the profile's memory span


class Memory:
    """A table for each mind. A full bucket gives up what was perceived longest ago."""

    def __init__(self, minds: int, smart: Array, agent_count: int, size: int) -> None:
        for_things = max(1, math.ceil(min(int(smart.sum()), size) / WAYS))
        for_people = max(
            1, math.ceil((agent_count if agent_count <= SMALL_CAST else NEAREST_FEW) / WAYS)
        )
        buckets = np.concatenate(
            [
                np.where(smart, (np.cumsum(smart) - 1) % for_things, -1),
                for_things + np.arange(agent_count) % for_people,
            ]
        )
        self.home = (buckets * WAYS).astype(np.int32)  # negative for what is never remembered
        self.thing_slots = for_things * WAYS
        self.subject = np.full((minds, (for_things + for_people) * WAYS), -1, np.int32)
        self.traces = np.zeros(self.subject.shape, _TRACE)

    def absorb(self, step: int, sensed: Sensed, turns: Array, anchor: Array, eyes: Array) -> Array:
        """Remember the finds. Returns the rows of those that are news to their sense."""
        news = np.empty(len(sensed.mind), np.int32)
        table = (self.home, self.subject, self.traces)
        return news[: _absorb(step, *sensed, turns, anchor, eyes, *table, news)]

    def review(self, step: int, thinkers: Array, spans: Array, anchor: Array, size: Array) -> Array:
        """Forget what has faded after `spans` steps.

        Returns the (2, n) minds and slots of things that are no longer where they are remembered,
        which the minds do not know until they look.
        """
        wrong = np.empty((2, len(thinkers) * self.thing_slots), np.int64)
        table = (self.thing_slots, self.subject, self.traces)
        return wrong[:, : _review(step, thinkers, spans, anchor, size, *table, wrong)]


@lean_kernel
def _review(
    step: int,
    thinkers: Array,
    spans: Array,
    anchor: Array,
    size: Array,
    thing_slots: int,
    held: Array,
    traces: Array,
    wrong: Array,
) -> int:
    count = 0
    for mind in thinkers:
        for slot in range(held.shape[1]):
            subject = held[mind, slot]
            if subject < 0 or step - traces[mind, slot]["last"] <= LINGER:
                continue
            trace, moved = traces[mind, slot], 0.0
            if step - trace["last"] >= spans[mind]:
                held[mind, slot] = -1
            elif slot < thing_slots and size[subject] > 0:
                for axis in range(3):
                    moved += (trace["position"][axis] - anchor[subject, axis]) ** 2
                if not moved <= max(size[subject] / 2, 0.1) ** 2:  # or NaN, when it is gone
                    wrong[0, count], wrong[1, count] = mind, slot
                    count += 1
    return count


@lean_kernel
def slot_of(home: Array, held: Array, mind: int, subject: int) -> int:
    """Where a mind keeps a subject, or -1."""
    first, found = home[subject], -1
    if first >= 0:
        for way in range(WAYS):  # with no early exit, which would be mispredicted
            found = first + way if held[mind, np.uint32(first + way)] == subject else found
    return found


@lean_kernel
def _absorb(
    step: int,
    minds: Array,
    fields: Array,
    subjects: Array,
    muffled: Array,
    turns: Array,
    anchor: Array,
    eyes: Array,
    home: Array,
    held: Array,
    traces: Array,
    news: Array,
) -> int:
    count = 0
    for row in range(len(minds)):
        mind, subject = minds[row], subjects[row]
        if home[subject] < 0 or not math.isfinite(anchor[subject, 0]):
            continue
        slot = slot_of(home, held, mind, subject)
        if slot < 0:
            slot = _make_room(step, mind, subject, anchor, eyes, home, held, traces)
            if slot < 0:
                continue
            held[mind, slot] = subject
            fresh = traces[mind, slot]
            fresh["interest"], fresh["weighed"] = 1.0, step
            for turn in range(MOST_SENSES):
                fresh["sensed"][turn] = NEVER
        trace, turn = traces[mind, slot], turns[fields[row]]
        if step - trace["sensed"][turn] > AGAIN:
            news[count] = row
            count += 1
        trace["sensed"][turn] = trace["last"] = step
        trace["muffled"] = trace["muffled"] & ~(1 << turn) | muffled[row] << turn
        for axis in range(3):
            trace["position"][axis] = anchor[subject, axis]
    return count


@lean_kernel
def _make_room(
    step: int,
    mind: int,
    subject: int,
    anchor: Array,
    eyes: Array,
    home: Array,
    held: Array,
    traces: Array,
) -> int:
    """An empty slot, else the stalest, else that of the farthest if it is well past the subject."""
    x, y = eyes[mind, 0], eyes[mind, 1]
    stalest, oldest = -1, step - LINGER
    farthest, most = -1, 1.5 * ((anchor[subject, 0] - x) ** 2 + (anchor[subject, 1] - y) ** 2)
    for slot in range(home[subject], home[subject] + WAYS):
        if held[mind, slot] < 0:
            return slot
        trace = traces[mind, slot]
        if trace["last"] < oldest:
            stalest, oldest = slot, trace["last"]
        away = (trace["position"][0] - x) ** 2 + (trace["position"][1] - y) ** 2
        if away > most:
            farthest, most = slot, away
    return stalest if stalest >= 0 else farthest
