"""Agents that repeat an earlier take: those that are locked, and everyone before a frame."""

from collections import defaultdict
from collections.abc import Collection
from math import ceil, inf

import numpy as np

from ...arrays import Array
from ...body.cues import REACHING, Act
from ...take import Take
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.scenario import Scenario
from ...world.stage import Inputs
from ..cue_log import cues_of
from ..past import Past
from ..situation import Control, Situation
from .revision import first_agent
from .rows import looked_up

_RISING = 1.5  # seconds that standing up takes
_AFTERMATH = 2 * STEP  # in which its director notes that a gesture is done


def step_time(time: float) -> float:
    """The time of the first step that is not before this."""
    return ceil(time / STEP - 1e-6) * STEP


def past_of(
    take: Take, scenario: Scenario, locked: Collection[int], cut: float, seconds: float
) -> Past:
    """`locked` holds ids. Everyone else repeats the take up to `cut`, a step's time or -inf."""
    known = {id_: column for column, id_ in enumerate(take.ids)}
    columns = np.array([known.get(agent.id, -1) for agent in scenario.agents])
    tracks, until = take.tracks, np.where(columns >= 0, cut, -inf)
    end = step_time(float(tracks.times[-1]))
    until[np.isin([agent.id for agent in scenario.agents], list(locked)) & (columns >= 0)] = end
    _finish_what_is_begun(take, columns, until)
    until[until >= step_time(seconds)] = inf

    things = {thing.name: index for index, thing in enumerate(scenario.scenery.things)}
    subjects = np.full(len(take.subjects), -1)
    subjects[: first_agent(take)] = [things.get(n, -1) for n in take.subjects[: first_agent(take)]]
    (repeating,) = np.nonzero(columns >= 0)
    subjects[first_agent(take) + columns[repeating]] = len(scenario.scenery.things) + repeating
    return Past(take, columns, until, subjects)


def _finish_what_is_begun(take: Take, columns: Array, until: Array) -> None:
    """Put off `until` past a reach, a ride, or a move onto or off a seat."""
    tracks, agent_of = take.tracks, {column: a for a, column in enumerate(columns.tolist())}
    last = len(tracks.root) - 1
    for given in sorted(cues_of(take), key=lambda given: given.cue.start):
        cue, agent = given.cue, agent_of.get(given.agent)
        begins = cue.end - _RISING if cue.act == Act.SIT else cue.start
        if (
            agent is not None
            and cue.act in {*REACHING, Act.SIT}
            and begins < until[agent] < cue.end + _AFTERMATH
        ):
            until[agent] = step_time(min(cue.end + _AFTERMATH, tracks.times[last]))
    rows = tracks.rows(np.clip(until, tracks.start, tracks.times[last]))
    carried = np.isin(tracks.posture[rows, columns], (Posture.RIDING, Posture.SEATED))
    for agent in np.flatnonzero(carried & (until > -inf)):
        root, posture = (
            each[rows[agent] :, columns[agent]] for each in (tracks.root, tracks.posture)
        )
        slides = (posture == Posture.SEATED) & np.diff(root, axis=0, append=root[-1:]).any(axis=1)
        (over,) = np.nonzero(~slides & (posture != Posture.RIDING))
        steps = int(over[0]) if len(over) else len(root) - 1
        until[agent] = step_time(float(until[agent]) + steps * STEP)


class Replay:
    """Places the bodies of those who repeat the past, and lets each go when its time has come.

    They go on sensing meanwhile, so that they know what lay along their way.
    """

    def __init__(self, situation: Situation, cut: float) -> None:
        """Whoever is not in the past is kept out of the scene up to `cut`."""
        assert situation.past
        self._situation, self._past, self._cut = situation, situation.past, cut
        self._agents = np.flatnonzero(self._past.until > situation.time)
        new = (self._past.columns < 0) & (cut > situation.time)
        self._newcomers = {
            a: int(situation.bodies.posture[a]) for a in np.flatnonzero(new).tolist()
        }
        for agent in (*self._agents.tolist(), *self._newcomers):
            situation.claim(agent, Control.REPLAY)
        for agent in self._newcomers:
            situation.journeys.remove(agent)
        situation.traffic.place(self._agents)
        self._place(situation.time)
        self._arrivals: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for event in self._past.take.events:
            if event.kind == "arrived":
                self._arrivals[event.agent].append((event.time, event.subject))

    def step(self, inputs: Inputs) -> None:
        situation = self._situation
        free = self._past.until[self._agents] <= situation.time
        for agent in self._agents[free].tolist():
            self._let_go(agent)
        self._agents = self._agents[~free]
        if len(self._agents):
            self._place(situation.time + STEP)
        while self._newcomers and situation.time >= self._cut:
            self._bring_in(*self._newcomers.popitem())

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
            # Other directors take charge only in the next step.
            situation.traffic.swerve(np.array([agent]), situation.bodies.velocity[[agent]])
            if posture == Posture.SEATED:
                self._end_sitting(agent)
        arrivals = self._arrivals[self._past.take.names[self._past.columns[agent]]]
        journeys.recall(agent, [each for each in arrivals if each[0] <= situation.time + 1e-9])
        situation.release(agent, Control.REPLAY)

    def _end_sitting(self, agent: int) -> None:
        for given in self._situation.cues:
            if given.agent == agent and given.cue.act == Act.SIT:
                given.end_at(min(given.cue.end, self._situation.time + _RISING))

    def _bring_in(self, agent: int, posture: int) -> None:
        situation = self._situation
        if posture == Posture.SEATED:
            situation.journeys.lift(agent, avoided=True)
            situation.bodies.posture[agent] = posture
        elif posture != Posture.ABSENT:
            situation.journeys.put_back(agent)
        situation.release(agent, Control.REPLAY)

    def records(self) -> dict[str, Array]:
        return {}
