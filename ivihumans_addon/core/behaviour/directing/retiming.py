"""Making one agent reach a point of its recorded path sooner or later."""

from dataclasses import dataclass, replace

import numpy as np

from ...actions.action import Action, Phases
from ...actions.posing import cue_of
from ...actions.record import action_records, actions_of
from ...arrays import Array
from ...motion.cues import Cue
from ...motion.signals import ease
from ...problems import AuthoringError
from ...take import Take
from ...take.timed_rows import agents_of, clock_fields
from ...world.clock import STEP
from ...world.records import json_of
from .revision import revised_tracks

_STEPS = {"thoughts": ("step",), "traces": ("step", "last"), "spells": ("start", "end")}
_STEEPEST = 1.5  # the greatest slope of `ease`


@dataclass(frozen=True)
class Warp:
    """The moment `time` comes `shift` seconds later. The change fades over `before` and `after`.

    On a side where that is infinite, everything is shifted alike.
    """

    time: float
    shift: float
    before: float
    after: float

    def __call__(self, times: Array | float) -> Array:
        since = np.asarray(times, np.float64) - self.time
        away = np.abs(np.clip(since, -1e9, 1e9)) / np.where(since < 0, self.before, self.after)
        return times + self.shift * ease(1 - away)

    def cue(self, cue: Cue) -> Cue:
        if cue.gesture.lasts:
            start = float(self(cue.start))
            return replace(cue, start=start, duration=float(self(cue.end)) - start)
        anchor = cue.start if cue.gesture.speaks else cue.middle
        return replace(cue, start=cue.start + float(self(anchor)) - anchor)

    def action(self, action: Action) -> Action:
        approach, perform, release, end = self(np.array(action.phases)).tolist()
        if action.shown:
            cue = self.cue(cue_of(action, np.zeros(3)))
            perform, end = cue.start, cue.end
            release = max(end - (action.phases.end - action.phases.release), perform)
            approach = perform + action.phases.approach - action.phases.perform
        return replace(action, phases=Phases(approach, perform, release, end))


def warp_of(take: Take, time: float, to: float, falloff: float, ripple: bool) -> Warp:
    """With `ripple`, all that follows keeps its pace and is shifted too."""
    before = min(falloff, time) if time >= STEP else np.inf
    after = np.inf if ripple or take.seconds - time < 2 * STEP else falloff
    room = after if to > time else before
    if _STEEPEST * abs(to - time) >= room:
        raise AuthoringError(
            f"{abs(to - time):.1f} s cannot be made up in {room:.1f} s. "
            "Retime it by less, or widen the falloff."
        )
    return Warp(time, to - time, before, after)


def retimed(take: Take, column: int, warp: Warp) -> Take:
    """Its events, actions and thoughts happen at the same places on its path as before."""
    times = take.tracks.times
    # What each row shows: the time that it had before.
    shown = np.interp(times, warp(times), times)
    mend = "Retime it by less, or widen the falloff."
    tracks = revised_tracks(take, column, _rows_at(take, column, shown), mend)
    name = take.names[column]
    events = [e._replace(time=float(warp(e.time))) if e.agent == name else e for e in take.events]
    events = sorted(
        (e for e in events if e.agent != name or e.time <= times[-1]), key=lambda e: e.time
    )
    actions = [warp.action(each) if each.agent == column else each for each in actions_of(take)]
    records = {**take.records, **action_records(actions), **_retimed_minds(take, column, warp)}
    for title, record in take.records.items():
        if clocks := clock_fields(title, record):
            rows, own = record.copy(), agents_of(record) == column
            for field in clocks:
                rows[field][own] = warp(rows[field][own])
            records[title] = rows
    return replace(take, tracks=tracks, events=events, records=records)


def _rows_at(take: Take, column: int, shown: Array) -> dict[str, Array]:
    tracks = take.tracks
    steps = tracks.rows(shown)
    rows = {name: getattr(tracks, name)[steps, column] for name in ("posture", "target", "gaze")}
    for name in ("root", "heading", "head"):
        rows[name] = tracks.sample(getattr(tracks, name)[:, column], shown)
    # Someone who is looked at is elsewhere by now.
    (now,) = np.nonzero(rows["target"] >= take.first_agent)
    other = rows["target"][now] - take.first_agent
    rows["gaze"][now] += tracks.root[now, other] - tracks.root[steps[now], other]
    return rows


def _retimed_minds(take: Take, column: int, warp: Warp) -> dict[str, Array]:
    if "minds/header" not in take.records:
        return {}
    start, records = json_of(take.records["minds/header"])["start"], {}
    for name, fields in _STEPS.items():
        rows = records[f"minds/{name}"] = take.records[f"minds/{name}"].copy()
        for field in fields:
            own = (rows["agent"] == column) & (rows[field] >= 0)
            steps = np.round((warp(start + STEP * rows[field][own]) - start) / STEP)
            rows[field][own] = np.maximum(steps, 0)
    return records
