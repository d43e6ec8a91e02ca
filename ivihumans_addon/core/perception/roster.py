"""The agents that have senses. A mind index is a row of these arrays."""

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError
from ..world.scenario import Scenario
from ..world.senses import MOST_SENSES
from .fields import thinking_interval


class Roster:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        sensing = scenario.sensing
        self.profiles = sensing.profiles
        for profile in self.profiles:
            if len(profile.senses) > MOST_SENSES:
                raise AuthoringError(
                    f"Profile '{profile.name}' has {len(profile.senses)} senses. "
                    f"Remove some, to leave {MOST_SENSES} at most."
                )
        agents = [index for index, agent in enumerate(scenario.agents) if agent.senses]
        self.agent = np.array(agents, np.int32)
        self.mind_of = np.full(len(scenario.agents), -1, np.int32)
        self.mind_of[self.agent] = np.arange(len(agents))
        self.profile = np.array([sensing.assigned.get(index, 0) for index in agents], np.int32)
        self.assigned = np.full(len(scenario.agents), -1, np.int16)  # `profile`, by agent
        self.assigned[self.agent] = self.profile
        self.interval = np.array([thinking_interval(p) for p in self.profiles], np.int32)[
            self.profile
        ]
        # Keyed by id, so that neither another agent nor the order of agents changes it.
        ids = np.array([scenario.agents[index].id for index in agents], np.uint64)
        mixed = (ids ^ np.uint64(seed * 0x9E3779B1 % 2**64)) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
        self.stagger = (mixed >> np.uint64(48)).astype(np.int64)

    def __len__(self) -> int:
        return len(self.agent)

    def beat(self, step: int) -> tuple[Array, Array]:
        """For each mind: the number of its thought, and whether that is due in this step."""
        number, wait = np.divmod(self.stagger + step, self.interval)
        return number, wait == 0
