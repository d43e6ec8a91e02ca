"""Record minds for the take. `read_records.py` reads them back."""

import math
from dataclasses import asdict

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.records import json_record
from ..world.scenario import Scenario
from .appraisal import Appraisal, Appraiser
from .attention import Attention, Thought
from .fields import LINGER
from .memory import SMALL_CAST, Memory
from .roster import Roster

THOUGHTS_A_STEP = 60  # recorded at most, besides those of principals

THOUGHT = np.dtype([("step", "<i4"), ("agent", "<i4"), ("count", "<i2")])
# What a slot of memory holds from `step` on: nothing if `subject` is -1; `last` is -1 while it is
# still being perceived.
TRACE = np.dtype(
    [
        ("step", "<i4"),
        ("agent", "<i4"),
        ("slot", "<i4"),
        ("subject", "<i4"),
        ("last", "<i4"),
        ("position", "<f4", 3),
    ]
)
# A stay in working memory, from the step `start` up to `end`, with a bit for each sense in it.
SPELL = np.dtype(
    [("agent", "<i4"), ("subject", "<i4"), ("start", "<i4"), ("end", "<i4"), ("senses", "u1")]
)
# Where each smart object was at the start, by which it is known again after renaming.
SMART = np.dtype([("subject", "<i4"), ("centre", "<f8", 3)])


def _item_type(terms: int) -> np.dtype:
    """One subject in working memory."""
    fields = [("subject", "<i4"), ("senses", "u1"), ("interest", "<f2"), ("position", "<f4", 3)]
    return np.dtype([*fields, ("parts", "<f2", (max(terms, 1),))])


def _rows(kind: np.dtype, **columns: Array | int) -> Array:
    rows = np.zeros(max(len(c) for c in columns.values() if not isinstance(c, int)), kind)
    for name, column in columns.items():
        rows[name] = column
    return rows


class Journal:
    HISTORY = ("_logs", "_shares")

    def __init__(
        self,
        scenario: Scenario,
        roster: Roster,
        memory: Memory,
        appraiser: Appraiser,
        attention: Attention,
    ) -> None:
        things, agents = scenario.scenery.things, len(scenario.agents)
        # Subjects from this index on are left out of events and stays.
        self.logged_below = len(things) + (agents if agents <= SMALL_CAST else 0)
        self._smart = np.array([(n, t.centre) for n, t in enumerate(things) if t.smart], SMART)
        self._roster, self._memory, self._appraiser = roster, memory, appraiser
        self._item = _item_type(appraiser.width)
        self._principal = np.isin(roster.agent, list(scenario.sensing.principals))
        load = (1 / roster.interval[~self._principal]).sum()
        self._every = max(1, math.ceil(load / THOUGHTS_A_STEP))
        self._logs = {
            name: [np.empty(0, kind)]
            for name, kind in zip(
                ("thoughts", "items", "traces", "spells"),
                (THOUGHT, self._item, TRACE, SPELL),
                strict=True,
            )
        }
        # What the log last said of each slot of memory: its subject, and its `last`.
        self._logged = np.full((*memory.subject.shape, 2), -1, np.int32)
        # The stay at each place of each working memory; its subject is -1 where there is none.
        self._open = np.zeros(attention.working.shape, SPELL)
        self._open["agent"], self._open["subject"] = roster.agent[:, None], -1
        self._shares: list[float] = []
        self._start = 0.0

    def begin_step(self, step: int, time: float, share: float) -> None:
        if step == 0:
            self._start = time
        self._shares.append(share)

    def note_stays(self, step: int, thinkers: Array, thought: Thought, scored: Appraisal) -> Array:
        """Returns the (thinkers, capacity) mask of subjects that are newly noticed."""
        before, ended = self._open[thinkers], np.empty(thought.item.size, SPELL)
        news = np.zeros(thought.item.shape, bool)
        stays = (before, self._open, self.logged_below, ended, news)
        if count := _log_stays(step, thinkers, thought.item, scored.subject, scored.senses, *stays):
            self._logs["spells"].append(ended[:count].copy())
        return news

    def note_thoughts(
        self, step: int, thinkers: Array, thought: Thought, scored: Appraisal
    ) -> None:
        roster, memory = self._roster, self._memory
        number = (roster.stagger[thinkers] + step) // roster.interval[thinkers]
        kept = self._principal[thinkers] | (number % self._every == 0)
        minds, ranked = thinkers[kept], thought.item[kept]
        if not len(minds):
            return
        filled = ranked >= 0
        counts, items = filled.sum(axis=1), ranked[filled]
        self._logs["thoughts"].append(
            _rows(THOUGHT, step=step, agent=roster.agent[minds], count=counts)
        )
        traces = memory.traces[np.repeat(minds, counts), scored.slot[items]]
        rows = _rows(
            self._item,
            subject=scored.subject[items],
            senses=scored.senses[items],
            interest=traces["interest"],
            position=traces["position"],
        )
        rows["parts"][:, : len(scored.parts)] = scored.parts[:, items].T
        self._logs["items"].append(rows)
        changes = np.empty(len(minds) * memory.subject.shape[1], TRACE)
        # Between sparse samples a crowd changes wholly, and logging it would dwarf all the rest.
        with_people = self._principal[minds] | (self._every == 1)
        widths = np.where(with_people, memory.subject.shape[1], memory.thing_slots)
        table = (widths.astype(np.int64), memory.subject, memory.traces, self._logged)
        if count := _log_memory(step, minds, roster.agent, *table, changes):
            self._logs["traces"].append(changes[:count].copy())

    def drain(self) -> dict[str, Array]:
        """Hand over the rows that `records` would begin with, and forget them."""
        drained = {}
        for name, chunks in self._logs.items():
            drained[f"minds/{name}"] = np.concatenate(chunks, dtype=chunks[0].dtype)
            chunks[:] = [np.empty(0, chunks[0].dtype)]
        return drained

    def records(self) -> dict[str, Array]:
        """All so far. Stays that have not ended are cut off at this step."""
        for chunks in self._logs.values():
            chunks[:] = [np.concatenate(chunks, dtype=chunks[0].dtype)]
        records: dict[str, Array] = {name: chunks[0] for name, chunks in self._logs.items()}
        going_on = self._open[self._open["subject"] >= 0]
        going_on["end"] = len(self._shares)
        records["spells"] = np.concatenate([records["spells"], going_on])
        records["smart"] = self._smart
        records["profiles"] = self._roster.assigned
        records["ray_shares"] = np.array(self._shares, np.float32)
        header = {
            "start": self._start,
            "profiles": [asdict(profile) for profile in self._roster.profiles],
            "terms": [
                [(term.turn, term.weighting.heuristic) for term in terms]
                for terms in self._appraiser.terms
            ],
        }
        records["header"] = json_record(header)
        return {f"minds/{name}": record for name, record in records.items()}


@lean_kernel
def _log_stays(
    step: int,
    thinkers: Array,
    items: Array,
    subjects: Array,
    senses: Array,
    before: Array,
    stays: Array,
    logged_below: int,
    ended: Array,
    news: Array,
) -> int:
    """Carry on the stays of `before` that are still in mind, and list those that have ended."""
    count, width = 0, items.shape[1]
    for row, mind in enumerate(thinkers):
        for place in range(width):
            stay, item = stays[mind, place], items[row, place]
            if item < 0 or subjects[item] >= logged_below:
                stay["subject"] = -1
                continue
            stay["subject"], stay["start"], stay["senses"] = subjects[item], step, senses[item]
            news[row, place] = True
            for old in range(width):
                earlier = before[row, old]
                if earlier["subject"] == subjects[item]:
                    stay["start"], stay["senses"] = (
                        earlier["start"],
                        earlier["senses"] | senses[item],
                    )
                    earlier["subject"], news[row, place] = -1, False
        for old in range(width):
            if before[row, old]["subject"] >= 0:
                ended[count] = before[row, old]
                ended[count]["end"] = step
                count += 1
    return count


@lean_kernel
def _log_memory(
    step: int,
    minds: Array,
    agents: Array,
    widths: Array,
    held: Array,
    traces: Array,
    logged: Array,
    changes: Array,
) -> int:
    """List the slots that differ from the log. What stays in sight is logged only once."""
    count = 0
    for row, mind in enumerate(minds):
        for slot in range(widths[row]):
            subject, last = held[mind, slot], -1
            if subject >= 0 and step - traces[mind, slot]["last"] > LINGER:
                last = traces[mind, slot]["last"]
            if subject == logged[mind, slot, 0] and last == logged[mind, slot, 1]:
                continue
            logged[mind, slot, 0], logged[mind, slot, 1] = subject, last
            change = changes[count]
            change["step"], change["agent"], change["slot"] = step, agents[mind], slot
            change["subject"], change["last"] = subject, last
            for axis in range(3):
                change["position"][axis] = traces[mind, slot]["position"][axis]
            count += 1
    return count
