"""The agents' bodies during a run: arrays with a row for each agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array
from .scenario import Agent

EYE_LEVEL = 0.936  # of the height


class Posture(IntEnum):
    ABSENT = 0
    ON_FOOT = 1
    RIDING = 2  # standing still on an escalator or in a lift, while the root moves
    SEATED = 3  # the root is where the feet are, in front of the seat


@dataclass(frozen=True, eq=False)
class Bodies:
    """float64 unless stated. The arrays are changed in place."""

    ids: Array  # (a,) int64
    height: Array  # (a,) metres
    position: Array  # (a, 3) metres, on the ground between the feet
    velocity: Array  # (a, 2) m/s
    heading: Array  # (a,) radians of the torso, 0 along +X; never wrapped, so it is continuous
    head: Array  # (a, 2) radians: yaw to the left of the heading, and pitch upwards
    phase: Array  # (a,) strides walked, of two steps each
    posture: Array  # (a,) uint8 `Posture`

    @classmethod
    def at_start(cls, agents: Sequence[Agent]) -> "Bodies":
        count = len(agents)
        return cls(
            ids=np.array([agent.id for agent in agents], np.int64),
            height=np.array([agent.height for agent in agents], np.float64),
            position=np.array([agent.position for agent in agents], np.float64).reshape(count, 3),
            velocity=np.zeros((count, 2)),
            heading=np.array([agent.heading for agent in agents], np.float64),
            head=np.zeros((count, 2)),
            phase=np.zeros(count),
            posture=np.full(count, Posture.ON_FOOT, np.uint8),
        )

    @property
    def present(self) -> Array:
        return self.posture != Posture.ABSENT

    @property
    def eyes(self) -> Array:
        """(a, 3) metres."""
        eyes = self.position.copy()
        eyes[:, 2] += EYE_LEVEL * self.height
        return eyes

    def eyes_of(self, agent: int) -> Array:
        """(3,) metres; NaN while it is absent."""
        level = EYE_LEVEL if self.posture[agent] != Posture.ABSENT else np.nan
        return self.position[agent] + level * np.array([0, 0, self.height[agent]])
