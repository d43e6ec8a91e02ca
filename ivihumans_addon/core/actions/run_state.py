"""What tasks and objects know of a run: the world as it stands, and who is in charge of whom."""

import zlib
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..journeys.journeys import Journeys
from ..journeys.obstacles import Obstacles
from ..navigation.traffic import Traffic
from ..perception.minds import Minds
from ..take.past import Past
from ..world.events import Event
from ..world.scenario import Scenario
from ..world.senses import Value
from ..world.stage import Inputs, Stage
from .action import Control
from .logs import Logs


class RunState:
    """Positions are in the world's metres. An agent's subject index is `first_agent + agent`."""

    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        stage: Stage,
        obstacles: Obstacles,
        traffic: Traffic,
        journeys: Journeys,
        minds: Minds,
        past: Past | None,
        time: float,
    ) -> None:
        self.scenario, self.seed, self.stage = scenario, seed, stage
        self.obstacles, self.traffic, self.journeys = obstacles, traffic, journeys
        self.minds, self.bodies = minds, traffic.bodies
        self.first_agent, self.names = len(scenario.scenery.things), scenario.subjects
        self.time, self.step = time, 0
        self.news: list[Event] = []  # what the senses reported in this step
        self.logged: list[Event] = []  # by directors, in this step
        # (a,) seconds up to which each agent repeats an earlier take
        self.repeats_until = past.until if past else np.full(len(scenario.agents), -np.inf)
        self.logs = Logs(self, past, self.repeats_until)
        # (a,) a bit for each `Control`: the deciders' claims, the executor's, and both together.
        self.deciding, self._acting, self.claims = (
            np.zeros(len(scenario.agents), np.uint8) for _ in range(3)
        )
        # What is being shown, and to whom: (n, 3) points on the ground, which crowds go round.
        self.spotlight: Array | None = None
        self._pieces: dict[int, Array | None] = {}
        self._properties: dict[tuple[int, str], Value | None] = {}
        self._problems: set[str] = set()

    @cached_property
    def agents(self) -> dict[str, int]:
        """By name."""
        return {agent.name: index for index, agent in enumerate(self.scenario.agents)}

    def name_of(self, agent: int) -> str:
        return self.names[self.first_agent + agent]

    def claim(self, agent: int, control: Control) -> None:
        """Keep an agent for a decider, also between its actions."""
        if not self.deciding.item(agent) >> control & 1:
            self.deciding[agent] = self.deciding.item(agent) | 1 << control
            self._merge_claims(agent)
            self._claims_changed(agent)

    def release(self, agent: int, control: Control) -> None:
        if self.deciding.item(agent) >> control & 1:
            self.deciding[agent] ^= 1 << control
            self._merge_claims(agent)
            self._claims_changed(agent)

    def _claims_changed(self, agent: int) -> None:
        """A decider has claimed the agent or let it go."""

    def hold(self, agent: int, control: Control | None) -> None:
        """The executor's claim, for as long as an action has the agent's legs."""
        self._acting[agent] = 0 if control is None else 1 << control
        self._merge_claims(agent)

    def _merge_claims(self, agent: int) -> None:
        before, after = (
            self.claims.item(agent),
            self.deciding.item(agent) | self._acting.item(agent),
        )
        self.claims[agent] = after
        if after and not before:
            self.journeys.interrupt(agent)
        elif before and not after:
            self.journeys.resume(agent)

    def in_charge(self, agent: int, control: Control) -> bool:
        """A director that has lost charge must send the agent on its way again on regaining it."""
        return self.claims.item(agent) >> control == 1

    def outranked(self, control: Control) -> Array:
        """(a,) whether a higher claim holds each agent."""
        return self.claims >= 2 << control

    def repeats(self, agent: int) -> bool:
        """Whether the agent is repeating the past, whose events and actions stand for its own."""
        return self.time < self.repeats_until.item(agent)

    def is_locked(self, agent: int) -> bool:
        """Whether it repeats the past to the end of the run."""
        return bool(self.repeats_until[agent] == np.inf)

    def random(self, agent: int, purpose: str) -> np.random.Generator:
        """A new stream, which depends on nothing but the seed, the agent's id and the purpose."""
        key = (self.seed, self.scenario.agents[agent].id, zlib.crc32(purpose.encode()))
        return np.random.default_rng(key)

    def log(self, agent: int, kind: str, subject: str) -> None:
        if not self.repeats(agent):
            self.logged.append(Event(self.time, self.name_of(agent), kind, subject))

    def report(self, message: str) -> None:
        """Tell the author, once, of a mistake that the run goes on despite."""
        if message not in self._problems:
            self._problems.add(message)
            self.logged.append(Event(self.time, "", "problem", message))

    def tag(self, subject: int, name: str, value: Value | None) -> None:
        """Change a property, from the next step on."""
        self._properties[subject, name] = value

    def move(self, piece: int, matrix: Array | None) -> None:
        """Place or remove a piece of scenery, from the next step on."""
        self._pieces[piece] = matrix

    def begin_step(self, step: int, time: float, inputs: Inputs) -> Inputs:
        """The inputs, joined by what directors changed in the last step."""
        self.step, self.time, self.logged = step, time, []
        if not (self._pieces or self._properties):
            return inputs
        pieces = self._pieces | dict(inputs.pieces)
        properties = self._properties | dict(inputs.properties)
        self._pieces, self._properties = {}, {}
        return replace(inputs, pieces=pieces, properties=properties)

    def position_of(self, subject: int) -> Array:
        """Where it truly is: a thing's middle or an agent's eyes; NaN when it is gone."""
        agent = subject - self.first_agent
        return self.stage.centres[subject] if agent < 0 else self.bodies.eyes_of(agent)
