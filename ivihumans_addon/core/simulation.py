"""A run of a scenario in fixed steps: sense, attend, decide, move."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from math import ceil, isfinite
from typing import Any

import numpy as np

from .actions.situation import MakeDirector, Situation
from .arrays import Array
from .behaviour.aids import Aids
from .behaviour.directing.replay import Replay
from .behaviour.head_turn import turn_heads
from .journeys import checks
from .journeys.journeys import Journeys
from .journeys.obstacles import Obstacles
from .journeys.stooping import stoop
from .motion.gait_phase import GaitPhase
from .navigation.building.ground import Ground
from .navigation.search import Scratch
from .navigation.surface import Surface
from .navigation.traffic import Traffic
from .navigation.walkers import PARKED, STANDING
from .perception.embree import EmbreeCaster
from .perception.minds import Minds
from .problems import AuthoringError
from .snapshots import Snapshot
from .take import Take, Timeline
from .take.past import Past
from .world.bodies import Bodies
from .world.clock import LONGEST_RUN, STEP, STEPS_PER_SECOND
from .world.events import Event
from .world.recorder import Recorder, require_room
from .world.scenario import Agent, Scenario
from .world.scenery import Piece, Scenery, Shape
from .world.stage import NO_INPUTS, Inputs, Stage
from .world.tracks import Tracks

_LEAD_IN = 2 * STEPS_PER_SECOND  # steps of the pre-roll that are kept, for the gait to start from
_GROUND_EVERY = 3  # steps between two rebuilds of the ground round what moves
# What is large and never changes; and a cache of tiles and room to search in, which change nothing.
_CONSTANT = (Scenario, Agent, Scenery, Piece, Shape, Take, Surface, Ground, Scratch)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A run between two steps. It is of use only to the `Simulation` that made it."""

    step: int  # how many were done
    state: Snapshot
    tracks: Tracks  # which begin with the rows that had been recorded


class Simulation:
    HISTORY = ("events",)

    def __init__(
        self,
        scenario: Scenario,
        seconds: float,
        seed: int = 0,
        *,
        make_caster: Callable[[Stage], Any] = EmbreeCaster,
        ground: Ground | None = None,
        directors: Sequence[MakeDirector] = (),
        past: Past | None = None,
    ) -> None:
        """`ground` may hold tiles that are built already. `past` is what agents repeat."""
        if not scenario.agents:
            raise AuthoringError("There is nobody to simulate. Add an agent in the Agents panel.")
        self.scenario, self.seed, self.steps_done = scenario, seed, 0
        self._pre_roll = round(scenario.pre_roll * STEPS_PER_SECOND)
        self._unrecorded = max(self._pre_roll - _LEAD_IN, 0)
        rows = self._set_length(seconds)
        self.stage, self.bodies = Stage(scenario.scenery), Bodies.at_start(scenario.agents)
        first_row = (self._unrecorded - self._pre_roll) * STEP
        self._recorder = Recorder(self.bodies, first_row, rows)
        start, problems = self._start(ground or Ground())
        self.traffic, self.journeys = self._put_on_ground(start)
        scenario = self.scenario
        self._gait = GaitPhase(self.bodies)
        self._caster = make_caster(self.stage)
        self.minds = Minds(scenario, self.stage, self._caster, seed)
        parts = (self.stage, self.obstacles, self.traffic, self.journeys, self.minds)
        self.situation = Situation(scenario, seed, *parts, past, self.time)
        self.directors = [make(self.situation) for make in directors]
        self.past, self._replay = past, past and Replay(self.situation, past)
        self.events: list[Event] = problems + self.situation.logged + self.journeys.step(self.time)
        self._aids = Aids(self.situation, self.time)
        self._record()

    def _set_length(self, seconds: float) -> int:
        """Returns the rows that the tracks will have."""
        if not (isfinite(seconds) and 0 < seconds <= LONGEST_RUN):
            raise AuthoringError(f"Simulate for more than 0 and at most {LONGEST_RUN:,} seconds.")
        steps = ceil(seconds * STEPS_PER_SECOND - 1e-6)
        require_room(len(self.scenario.agents), steps, self._pre_roll - self._unrecorded)
        self.seconds, self.step_count = seconds, self._pre_roll + steps
        return self.step_count - self._unrecorded + 1

    def _start(self, ground: Ground) -> tuple[checks.Start, list[Event]]:
        """Those of crowds whose wheels have no way lose their aids, and the first is told of."""
        self.obstacles = Obstacles(self.scenario, self.stage, ground)
        start = checks.require_start(self.scenario, self.obstacles.open)
        if start.unaided:
            agents = enumerate(self.scenario.agents)
            agents = (replace(a, aid=None) if index in start.unaided else a for index, a in agents)
            self.scenario = replace(self.scenario, agents=tuple(agents))
            self.obstacles = Obstacles(self.scenario, self.stage, ground)
        return start, [Event(0.0, "", "problem", why) for why in start.unaided.values()][:1]

    def _put_on_ground(self, start: checks.Start) -> tuple[Traffic, Journeys]:
        scenario, router = self.scenario, self.obstacles.open
        self.bodies.position[:], grounded, places, _ = start
        traffic = Traffic(
            scenario.agents, self.bodies, self.obstacles.true, self.obstacles.headroom, self.seed
        )
        traffic.steer(np.flatnonzero(~grounded), np.zeros(((~grounded).sum(), 2)))
        traffic.find_footing(grounded, router.surface)
        journeys = Journeys(scenario, traffic, self.obstacles, places, self.time)
        self._steered = not grounded.all()
        return traffic, journeys

    @property
    def time(self) -> float:
        """Seconds from the scene's first frame."""
        return (self.steps_done - self._pre_roll) * STEP

    @property
    def finished(self) -> bool:
        return self.steps_done >= self.step_count

    def step(self, inputs: Inputs | None = None) -> None:
        """`inputs` is how the world has changed by `time`."""
        step, bodies, minds, situation = self.steps_done, self.bodies, self.minds, self.situation
        inputs = situation.begin_step(step, self.time, inputs or NO_INPUTS)
        self.stage.apply(inputs)
        if step % _GROUND_EVERY == 0 and self.obstacles.refresh():
            self.traffic.change_ground(self.obstacles.true, self.obstacles.open.surface)
        situation.news = minds.step(step, self.time, bodies, inputs)
        for agents in self.obstacles.learn(minds, bodies):
            self.journeys.reconsider(agents)
        if self._replay:
            self._replay.begin_step(inputs)
        situation.actions.advance(inputs)
        for director in self.directors:
            director.step(inputs)
        situation.actions.settle()
        if self._replay:
            self._replay.end_step()
        self.events += situation.news + situation.logged
        situation.actions.gazes.direct()
        if self._steered:
            steered, velocities = minds.steering(bodies)
            steered &= (self.traffic.modes >= STANDING) & (self.traffic.modes < PARKED)
            self.traffic.steer(np.flatnonzero(steered), velocities[steered])
        self.traffic.step(step, self.time)
        self.steps_done += 1
        self.events += self.journeys.step(self.time)
        bodies.settle()
        self._aids.step(self.time)
        for agent in stoop(self.traffic, self.obstacles, self._caster):
            self.events.append(Event(self.time, self.scenario.agents[agent].name, "ducked", ""))
        self._gait.advance(given=(situation.time < situation.repeats_until) | self._aids.seated)
        turn_heads(bodies, minds.gaze, self.traffic.walkers)
        self._record()

    def _record(self) -> None:
        if self.steps_done >= self._unrecorded:
            self._recorder.record(self.minds.target, self.minds.gaze)

    def checkpoint(self) -> Checkpoint:
        """Raises `NotDataError` if a director holds what cannot be copied."""
        state = Snapshot([self], _CONSTANT)
        return Checkpoint(self.steps_done, state, self.tracks())

    def restore(self, checkpoint: Checkpoint, seconds: float | None = None) -> None:
        """With the same inputs it then goes on exactly as it did, to a new length if one is given.

        Takes that it has given stay as they are, and so do all its checkpoints.
        """
        checkpoint.state.restore()
        rows = self._set_length(self.seconds if seconds is None else seconds)
        self._recorder.take_up(checkpoint.tracks, rows)

    def tracks(self) -> Tracks:
        return self._recorder.tracks()

    def take(self, timeline: Timeline | None = None) -> Take:
        """What has been recorded so far, which must reach past the pre-roll."""
        agents, records = self.scenario.agents, self.minds.records() | self.situation.records()
        records |= self._aids.records()
        for director in self.directors:
            records |= director.records()
        return Take(
            names=[agent.name for agent in agents],
            ids=[agent.id for agent in agents],
            heights=[agent.height for agent in agents],
            subjects=list(self.scenario.subjects),
            seed=self.seed,
            seconds=min(self.seconds, self.time),
            timeline=timeline or Timeline(),
            tracks=self.tracks(),
            events=list(self.events),
            records=records,
        )

    def drain(self, timeline: Timeline) -> tuple[Take, dict[str, Array]]:
        """Give up the take since the last drain, and the rows that go before its records."""
        rows = self.minds.drain()
        for director in self.directors:
            rows |= getattr(director, "drain", dict)()
        part = self.take(timeline)
        part = replace(part, tracks=deepcopy(part.tracks))
        self._recorder.start_afresh()
        self.events = []
        return part, rows
