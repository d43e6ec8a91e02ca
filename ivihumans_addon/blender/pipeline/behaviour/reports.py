"""Report agents' thoughts and lateness, from the live run or the take."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import bpy

from ....core.actions.actor import Thought
from ....core.actions.smart_objects.journal import Entry, entries_of
from ....core.take import Take
from ..minds.moment import Moment, shown_take, take_moment
from ..minds.reports import agent_at
from ..runs.run import live_run


class _Memoir:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.thoughts: dict[int, list[Entry]] = defaultdict(list)
        self.late: dict[int, dict[int, float]] = defaultdict(dict)
        for entry in entries:
            if entry.what == "thought":
                self.thoughts[entry.agent].append(entry)
            elif entry.what == "late":
                self.late[entry.agent][entry.details[0]] = entry.details[1]

    def thought(self, agent: int, time: float) -> Thought:
        entries = self.thoughts[agent]
        if not (count := bisect_right(entries, time + 1e-6, key=lambda entry: entry.time)):
            return Thought()
        return Thought.of(entries[count - 1])


_memoirs: WeakKeyDictionary[Take, _Memoir] = WeakKeyDictionary()


def _memoir(take: Take) -> _Memoir:
    if take not in _memoirs:
        _memoirs[take] = _Memoir(entries_of(take.records))
    return _memoirs[take]


def current_thought(scene: bpy.types.Scene, moment: Moment, agent: int) -> Thought:
    if (run := live_run()) and run.scene_uid == scene.session_uid:
        actor = run.simulation.situation.actions.actors.get(agent)
        return actor.thought if actor else Thought()
    take = shown_take(scene)
    return _memoir(take).thought(agent, moment.time) if take else Thought()


def thought_at(agent: bpy.types.Object, frame: float, member: int = 1) -> Thought:
    """An agent's `goal`, `reason`, `doing` and `plan` at a frame of the take."""
    take, moment, row = agent_at(agent, frame, member)
    return _memoir(take).thought(row, moment.time)


def lateness_of(agent: bpy.types.Object) -> dict[int, float]:
    """In the take, the seconds by which it missed each pinned step that it did, counted from 0."""
    take = shown_take(bpy.context.scene)
    row = take_moment(take, 0.0).agent_of(agent) if take else None
    late = _memoir(take).late[row] if take and row is not None else {}
    return {step: seconds for step, seconds in late.items() if seconds}
