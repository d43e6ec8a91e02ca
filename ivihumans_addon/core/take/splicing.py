"""Joining a new recording to the past that it repeated, so that the past stays as it was."""

from dataclasses import fields, replace
from math import inf

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from ..world.events import Event
from ..world.tracks import Tracks
from . import Take
from .past import Past
from .splicing_minds import spliced_minds
from .timed_rows import Seam, clock_fields, looked_up

# What a move leads to is logged at the end of its step, and so belongs to the time before.
_END_OF_STEP = frozenset({"arrived", "left", "boarded", "blocked", "ducked"})


def spliced(past: Past, new: Take) -> Take:
    old, cut, things = past.take, past.cut, new.first_agent
    # What was perceived then and has since been deleted is still named.
    (lost,) = np.nonzero(past.subjects < 0)
    subjects = [*new.subjects[:things], *(old.subjects[i] for i in lost), *new.subjects[things:]]
    of_new = np.arange(len(new.subjects))
    of_new[things:] += len(lost)
    of_old = of_new[past.subjects]
    of_old[lost] = things + np.arange(len(lost))
    seam = Seam(np.append(np.maximum(past.until, cut), cut), past.agent_of, of_old, of_new)

    records = dict(new.records) | spliced_minds(old, new, seam)
    for name, record in {**old.records, **new.records}.items():
        if clocks := clock_fields(name, record):
            early, late = (take.records.get(name, record[:0]) for take in (old, new))
            if len(rows := _rows(seam, clocks[0], early, late, new.seconds)) or name in records:
                records[name] = rows
    tracks, events = _tracks(past, new.tracks, seam), _events(past, new, seam)
    return replace(new, subjects=subjects, tracks=tracks, events=events, records=records)


def _rows(seam: Seam, clock: str, old: Array, new: Array, seconds: float) -> Array:
    old, new = seam.from_old(old), seam.from_new(new)
    earlier = (old[clock] < seam.until_of(old)) & (old[clock] <= seconds)
    return np.concatenate([old[earlier], new[new[clock] >= seam.until_of(new)]])


def _tracks(past: Past, new: Tracks, seam: Seam) -> Tracks:
    old = past.take.tracks
    rows = {f.name: np.array(getattr(new, f.name)) for f in fields(Tracks)[2:]}
    rows["target"][:] = looked_up(seam.new_subjects, new.target)
    for name in ("root", "gaze"):
        rows[name] += (new.origin - old.origin).astype(np.float32)
    for until in np.unique(past.until[past.until > -inf]):
        (agents,) = np.nonzero(past.until == until)
        steps = old.rows(new.times[new.times <= until + STEP / 2])
        for name, track in rows.items():
            repeated = getattr(old, name)[steps[:, None], past.columns[agents]]
            is_subject = name == "target"
            track[: len(steps), agents] = (
                looked_up(seam.old_subjects, repeated) if is_subject else repeated
            )
    return Tracks(new.start, old.origin, **rows)


def _events(past: Past, new: Take, seam: Seam) -> list[Event]:
    old = past.take
    names = {old.names[c]: new.names[a] for c, a in past.agents.items()}
    until = dict(zip([*new.names, ""], seam.until.tolist(), strict=True))

    def is_past(event: Event) -> bool:
        slack = STEP / 2 if event.kind in _END_OF_STEP else -STEP / 2
        return event.kind != "problem" and event.time < until[event.agent] + slack

    renamed = (
        Event(time, names.get(agent, ""), kind, names.get(subject, subject))
        for time, agent, kind, subject in old.events
        if (agent in names or not agent) and time <= new.seconds + STEP
    )
    events = [*filter(is_past, renamed), *(event for event in new.events if not is_past(event))]
    return sorted(events, key=lambda event: event.time)
