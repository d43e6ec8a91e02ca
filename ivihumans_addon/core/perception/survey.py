"""Attention across all agents: who noticed what, when and for how long."""

import csv
from collections.abc import Callable, Sequence
from typing import NamedTuple, TextIO

import numpy as np

from ..arrays import Array
from ..spreadsheets import as_text
from ..world.clock import STEP
from ..world.tracks import Tracks
from .read_records import Recollection

COLUMNS = (
    "agent",
    "subject",
    "start_frame",
    "start_seconds",
    "noticed_seconds",
    "looked_seconds",
    "senses",
)


class Survey(NamedTuple):
    """A row for each stay in a working memory from the first frame on, in order of time."""

    agent: Array
    subject: Array
    start: Array  # seconds
    noticed: Array  # seconds that it stayed
    looked: Array  # of which as the attention target
    senses: Array  # of text: those that perceived it meanwhile

    def totals(self, seconds: Array, subject_count: int) -> Array:
        """For each subject, the sum of `noticed` or `looked`."""
        return np.bincount(self.subject, seconds, subject_count)

    def audience(self, subject_count: int) -> Array:
        """For each subject, how many agents noticed it."""
        pairs = np.unique(self.agent.astype(np.int64) * subject_count + self.subject)
        return np.bincount(pairs % max(subject_count, 1), minlength=subject_count)


def survey(recollection: Recollection, tracks: Tracks, seconds: float) -> Survey:
    spells = recollection.spells
    start, end = (
        np.clip(recollection.start + spells[name] * STEP, 0, seconds) for name in ("start", "end")
    )
    order = np.lexsort((spells["subject"], spells["agent"], start))
    order = order[(end - start)[order] > STEP / 2]
    agent, subject = spells["agent"][order], spells["subject"][order]
    start, end = start[order], end[order]
    # What a step decides is in the row that follows it.
    first, last = (np.rint((t - tracks.start) / STEP).astype(np.int64) + 1 for t in (start, end))
    last = np.minimum(last, len(tracks.target))
    looked, going = np.zeros(len(order)), np.flatnonzero(first < last)
    while len(going):
        looked[going] += tracks.target[first[going], agent[going]] == subject[going]
        first[going] += 1
        going = going[first[going] < last[going]]
    profiles = recollection.assigned_to(agent, spells["start"][order])
    kinds = 256 * profiles.astype(np.int64) + spells["senses"][order]
    kinds, kind = np.unique(kinds, return_inverse=True)
    names = [
        ", ".join(
            s.name for n, s in enumerate(recollection.profiles[k // 256].senses) if k >> n & 1
        )
        for k in kinds.tolist()
    ]
    return Survey(agent, subject, start, end - start, looked * STEP, np.array(names, object)[kind])


def write_csv(
    file: TextIO,
    rows: Survey,
    agents: Sequence[str],
    subjects: Sequence[str],
    frame_at: Callable[[float], float],
) -> None:
    agents, subjects = [as_text(name) for name in agents], [as_text(name) for name in subjects]
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    for agent, subject, *times, senses in zip(*(column.tolist() for column in rows), strict=True):
        cells = [round(frame_at(times[0])), *(round(time, 3) for time in times), as_text(senses)]
        writer.writerow([agents[agent], subjects[subject], *cells])
