"""Agents that repeat an earlier take do to the smart objects just what they did in it."""

from collections import deque
from collections.abc import Callable

import numpy as np

from ...actions.smart_objects.journal import Entry, entries_of
from ...motion.cues import Act
from .actor import Actor, TakenSeat, Thought
from .seating import occupy
from .smart_object_index import SmartObjectIndex


class Reenactment:
    def __init__(self, commons: SmartObjectIndex, actor_of: Callable[[int], Actor]) -> None:
        self._commons, self._actor_of = commons, actor_of
        self._entries: deque[Entry] = deque()
        if not (past := commons.situation.past):
            return
        for entry in entries_of(past.take.records):
            agent = past.agents.get(entry.agent, -1)
            subject = int(past.subjects[entry.subject]) if entry.subject >= 0 else -1
            lost = entry.subject >= 0 > subject
            if agent >= 0 and entry.time < past.until[agent] and not lost:
                self._entries.append(entry._replace(agent=agent, subject=subject))
                if entry.what == "claim":
                    commons.slots.booked[subject, entry.details[0]].append(entry.time)

    def step(self) -> None:
        situation = self._commons.situation
        while self._entries and self._entries[0].time <= situation.time + 1e-9:
            entry = self._entries.popleft()
            # A lock may have ended early.
            if situation.past and entry.time < situation.past.until[entry.agent]:
                self._repeat(entry)

    def _repeat(self, entry: Entry) -> None:
        commons, (_, agent, what, subject, details) = self._commons, entry
        actor, props = self._actor_of(agent), commons.props
        if what in ("claim", "release"):
            getattr(commons.slots, what)((subject, details[0]), agent)
        elif what == "set":
            commons.change(agent, subject, *details)
        elif what == "hold" and not commons.is_gone(subject):
            for other in [other for other, thing in props.held.items() if thing == subject]:
                props.let_go(other)
            props.hold(agent, subject)
        elif what == "rest" and actor.held == subject:
            props.rest(agent, np.array(details[0]), details[1])
        elif what == "drop" and actor.held == subject:
            props.drop(agent)
        elif what == "sit":
            sitting = [
                c for c in commons.situation.cues if (c.agent, c.cue.act) == (agent, Act.SIT)
            ]
            # It begins a few steps later, where a chair is pulled out.
            if coming := [each for each in sitting if each.cue.end > entry.time]:
                cue = min(coming, key=lambda each: each.cue.start)
                actor.take_charge()
                occupy(actor, TakenSeat((subject, details[0]), np.array(details[1]), cue))
        elif what == "glide":
            commons.chairs.glide(agent, subject, np.array(details[0]), *details[1:])
        elif what == "rise":
            occupy(actor, None)
            actor.let_be()
        elif what == "thought":
            actor.hold_thought(Thought.of(entry))
        elif what in ("step", "late"):
            commons.journal.note(agent, what, -1, *details)
            if what == "step":
                actor.step_number, actor.step_began = details[0], entry.time
