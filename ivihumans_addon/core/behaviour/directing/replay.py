"""Agents that repeat an earlier take: those that are locked, and everyone before a frame."""

from collections import defaultdict, deque
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ...actions.action import Control
from ...actions.record import repeated_actions
from ...actions.situation import Situation
from ...journeys.itineraries import Arrival
from ...perception.embree import EmbreeCaster
from ...perception.recalling import recall
from ...take.past import Past
from ...take.timed_rows import looked_up
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.events import Event
from ...world.stage import Inputs
from .blocked_locks import bumps
from .repeated import RISING

_AHEAD, _STRETCH = 24, 4  # steps of a locked way that are tried, and that are taken as straight
WAKING = 3.0  # seconds before the cut from which minds that remember the past sense again


class Dragged(NamedTuple):
    """A message: solid pieces that the author has just moved, as they were not in the past."""

    pieces: frozenset[int]


class Replay:
    """Places the bodies of those who repeat the past, and lets each go when its time has come.

    They go on sensing meanwhile, so that they know what lay along their way. Where the take's
    memories hold, they are given those instead, shortly before the cut.
    """

    HISTORY = ("_arrivals", "_noticed")
    NOT_STATE = ("_caster",)

    def __init__(self, situation: Situation, past: Past) -> None:
        """Whoever is not in the past is kept out of the scene up to its cut."""
        self._situation, self._past, self._cut = situation, past, past.cut
        self._agents = np.flatnonzero(self._past.until > situation.time)
        new = (self._past.columns < 0) & (past.cut > situation.time)
        self._newcomers = {
            a: int(situation.bodies.posture[a]) for a in np.flatnonzero(new).tolist()
        }
        for agent in (*self._agents.tolist(), *self._newcomers):
            situation.claim(agent, Control.REPLAY)
        situation.actions.repeat(repeated_actions(past))
        for agent in self._newcomers:
            situation.journeys.remove(agent)
        situation.traffic.place(self._agents)
        self._place(situation.time)
        self._dragged, self._caster = frozenset[int](), None
        self._arrivals: dict[int, list[Arrival]] = defaultdict(list)
        self._noticed: deque[tuple[int, Event]] = deque()
        self._read_events()
        situation.minds.asleep = past.memories_hold and not self._must_sense()

    def _read_events(self) -> None:
        past, names = self._past, self._situation.names
        tracks, columns = past.take.tracks, {past.take.names[c]: c for c in past.agents}
        pairs = zip(past.take.subjects, past.subjects.tolist(), strict=True)
        renamed = {name: names[subject] for name, subject in pairs if subject >= 0}
        for time, name, kind, subject in past.take.events:
            if (column := columns.get(name)) is None:
                continue
            agent = past.agents[column]
            if kind == "arrived":
                where = tracks.root[tracks.rows(np.array(time)), column] + tracks.origin
                self._arrivals[agent].append(Arrival(time, subject, where))
            elif kind == "noticed" and subject in renamed:
                event = Event(time, self._situation.name_of(agent), kind, renamed[subject])
                self._noticed.append((agent, event))

    def _must_sense(self) -> bool:
        """The take does not say what each believed of things that moved into the way."""
        situation = self._situation
        return situation.time >= self._cut - WAKING or not situation.obstacles.is_fixed

    def _wake(self) -> None:
        past, minds = self._past, self._situation.minds
        mind_of = looked_up(minds.roster.mind_of, past.agent_of)
        recall(minds.memory, past.take.records, self._situation.step + 1, mind_of, past.subjects)
        minds.asleep = False

    def begin_step(self, inputs: Inputs) -> None:
        """Before the directors: let go of whoever is due, and feed the logs of the rest."""
        situation = self._situation
        if situation.minds.asleep and self._must_sense():
            self._wake()
        for message in inputs.messages:
            if isinstance(message, Dragged) and not message.pieces <= self._dragged:
                self._dragged |= message.pieces
                self._caster = EmbreeCaster(situation.stage, self._dragged)
        if self._caster and situation.time >= self._cut and situation.step % _STRETCH == 0:
            self._free_the_hindered(self._caster)
        free = self._past.until[self._agents] <= situation.time
        for agent in self._agents[free].tolist():
            self._let_go(agent)
        self._agents = self._agents[~free]
        while self._newcomers and situation.time >= self._cut:
            self._bring_in(*self._newcomers.popitem())
        while self._noticed and self._noticed[0][1].time <= situation.time:
            agent, event = self._noticed.popleft()
            if situation.repeats(agent):  # it notices what it did then, whatever has changed
                situation.news.append(event)
        situation.logs.feed()

    def end_step(self) -> None:
        """After the directors: move the bodies."""
        if len(self._agents):
            self._place(self._situation.time + STEP)

    def _free_the_hindered(self, caster: EmbreeCaster) -> None:
        situation, past = self._situation, self._past
        # A story or a match repeats as a whole.
        alone = self._agents[situation.claims[self._agents] >> Control.STORY & 1 == 0]
        rows = past.take.tracks.rows(situation.time + STEP * np.arange(0, _AHEAD + 1, _STRETCH))
        columns = past.columns[alone].tolist()
        found = (bumps(past.take, columns, stretch, caster) for stretch in pairwise(rows.tolist()))
        for agent in sorted({past.agents[each.column] for each in chain(*found)}):
            if situation.bodies.posture[agent] == Posture.ON_FOOT:
                past.until[agent] = situation.time
                situation.report(
                    f"Agent '{situation.name_of(agent)}' is locked, but something was moved into "
                    "its way, so it went on by itself."
                )

    def _place(self, time: float) -> None:
        situation, tracks, agents = self._situation, self._past.take.tracks, self._agents
        bodies, columns = situation.bodies, self._past.columns[agents]
        before, row = tracks.rows(np.array([time - STEP, time]))
        for name in ("heading", "head", "phase", "posture"):
            getattr(bodies, name)[agents] = getattr(tracks, name)[row, columns]
        bodies.position[agents] = tracks.root[row, columns] + tracks.origin
        moved = tracks.root[row, columns, :2] - tracks.root[before, columns, :2]
        stayed = (tracks.posture[[before, row]][:, columns] != Posture.ABSENT).all(axis=0)
        bodies.velocity[agents] = moved / STEP * stayed[:, None]
        # Others can tell what it attends to.
        situation.minds.target[agents] = looked_up(self._past.subjects, tracks.target[row, columns])
        situation.minds.gaze[agents] = tracks.gaze[row, columns] + tracks.origin

    def _let_go(self, agent: int) -> None:
        situation, journeys = self._situation, self._situation.journeys
        posture = situation.bodies.posture[agent]
        if posture == Posture.ABSENT:
            journeys.remove(agent)
        elif posture == Posture.SEATED and situation.claims[agent] != 1 << Control.REPLAY:
            journeys.lift(agent, avoided=True)  # whoever seated it has it get up
        else:
            journeys.put_back(agent)
            # Its route sends it on its way only at the end of this step.
            situation.traffic.swerve(np.array([agent]), situation.bodies.velocity[[agent]])
            if posture == Posture.SEATED:
                self._end_sitting(agent)
        situation.actions.stop_repeating(agent)
        arrivals = self._arrivals[agent]
        journeys.recall(agent, [each for each in arrivals if each.time <= situation.time + 1e-9])
        situation.release(agent, Control.REPLAY)

    def _end_sitting(self, agent: int) -> None:
        actions = self._situation.actions
        for action in actions.of(agent):
            if action.verb == "SIT":
                actions.end_at(action.id, min(action.phases.end, self._situation.time + RISING))

    def _bring_in(self, agent: int, posture: int) -> None:
        situation = self._situation
        if posture == Posture.SEATED:
            situation.journeys.lift(agent, avoided=True)
            situation.bodies.posture[agent] = posture
        elif posture != Posture.ABSENT:
            situation.journeys.put_back(agent)
        situation.release(agent, Control.REPLAY)
