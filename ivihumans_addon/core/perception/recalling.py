"""Fill the minds' memory from a take's records, in place of sensing all of it again."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..world.senses import MOST_SENSES
from .memory import WAYS, Memory
from .property_values import NEVER


def latest_traces(traces: Array) -> Array:
    """Of rows of "minds/traces", the last for each slot of each memory."""
    slots = traces["agent"].astype(np.int64) << 32 | traces["slot"]
    return traces[::-1][np.unique(slots[::-1], return_index=True)[1]]


def recall(
    memory: Memory, records: Mapping[str, Array], step: int, mind_of: Array, subject_of: Array
) -> None:
    """Put into empty memories what the take's held before a step.

    `mind_of` is by the take's columns and `subject_of` by its subjects; -1 for one that has gone.
    """
    traces = records["minds/traces"]
    rows = latest_traces(traces[traces["step"] < step])
    rows = rows[(rows["subject"] >= 0) & (mind_of[rows["agent"]] >= 0)]
    rows = rows[np.append(memory.home, -1)[subject_of[rows["subject"]]] >= 0]
    rows["last"] = np.where(rows["last"] < 0, step - 1, np.minimum(rows["last"], step - 1))
    rows = rows[np.argsort(-rows["last"], kind="stable")]
    minds, subjects = mind_of[rows["agent"]].astype(np.int64), subject_of[rows["subject"]]

    # Subjects have other buckets in another cast, each of which keeps the latest.
    buckets = minds << 32 | memory.home[subjects]
    order = np.argsort(buckets, kind="stable")
    ways = np.arange(len(order)) - np.searchsorted(buckets[order], buckets[order])
    kept, ways = order[ways < WAYS], ways[ways < WAYS]
    rows, at = rows[kept], (minds[kept], memory.home[subjects[kept]] + ways)

    filled = np.zeros(len(rows), memory.traces.dtype)
    filled["position"], filled["last"] = rows["position"], rows["last"]
    filled["interest"], filled["weighed"] = 1.0, step
    by_sense = _senses(records["minds/spells"], rows, step)[:, None] >> np.arange(MOST_SENSES) & 1
    filled["sensed"] = np.where(by_sense, rows["last"][:, None], NEVER)
    memory.subject[at], memory.traces[at] = subjects[kept], filled


def _senses(spells: Array, rows: Array, step: int) -> Array:
    """A bit for each sense by which a subject was last noticed; if it never was, the first."""
    spells = np.sort(spells[spells["start"] < step], order="start")
    pairs = spells[["agent", "subject"]].tolist()
    noticed = dict(zip(pairs, spells["senses"].tolist(), strict=True))
    return np.array(
        [noticed.get(pair, 1) for pair in rows[["agent", "subject"]].tolist()], np.int64
    )
