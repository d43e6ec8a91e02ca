"""The agents' bodies during a run: arrays with a row for each agent. Senses read only these."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..arrays import Array
from ..geometry import turned
from .clock import STEP
from .scenario import Agent
from .signs import Sign

# Shares of the height.
EYE_LEVEL = 0.936
WIDTH = 0.23  # 0.4 m for an adult
FEET_AHEAD = 0.22  # from a seat to the root of whoever sits on it
USUAL_SEAT = 0.26
_SEATED_EYES = 0.45  # above the seat
CARRYING_PLACE = (0.24, 0.11, 0.62)  # a palm with no goal: ahead, aside and up

SITTING_DOWN = 1.2  # seconds
LEFT, RIGHT = 0, 1


class Posture(IntEnum):
    ABSENT = 0
    ON_FOOT = 1
    RIDING = 2  # standing still on an escalator or in a lift, while the root moves
    SEATED = 3  # or kneeling or lying. The root is where the feet are or were, before any seat


_SEATED = int(Posture.SEATED)


@dataclass(frozen=True, eq=False)
class Bodies:
    """float64 unless stated. The arrays are changed in place."""

    ids: Array  # (a,) int64
    height: Array  # (a,) metres
    width: Array  # (a,) metres across the shoulders
    position: Array  # (a, 3) metres, on the ground between the feet
    velocity: Array  # (a, 2) m/s
    heading: Array  # (a,) radians of the torso, 0 along +X; never wrapped, so it is continuous
    head: Array  # (a, 2) radians: yaw to the left of the heading, and pitch upwards
    phase: Array  # (a,) strides walked, of two steps each
    posture: Array  # (a,) uint8 `Posture`
    seat: Array  # (a,) metres up to the seat that it sinks onto, or 0 while it stands or gets up
    trunk: Array  # (a, 2) metres that the trunk is behind the root, and lower than when standing
    sunk: Array  # (a, 3) metres that a low posture moves the eyes: ahead, to the left and up
    berth: Array  # (a, 2, 3) metres: the ends of a body that is low or about to be; or NaN
    stoop: Array  # (a,) metres by which it ducks
    hands: Array  # (a, 2, 3) metres: the goal of the left and the right palm, or NaN
    held: Array  # (a, 2) int64: the thing in each hand, or -1
    doing: dict[int, tuple[Sign, ...]]  # what others can see or hear each agent do, if anything
    revised: Array  # (a,) int64: how often that has changed
    frame: Array  # (a,) int64: the `Scenario.links` index of what it rides in, or -1
    place: Array  # (a, 3) metres from the origin of that frame

    @classmethod
    def at_start(cls, agents: Sequence[Agent]) -> "Bodies":
        bodies = cls.standing([agent.id for agent in agents], [agent.height for agent in agents])
        bodies.position[:] = np.reshape([agent.position for agent in agents], (-1, 3))
        bodies.heading[:] = [agent.heading for agent in agents]
        widths = np.array([agent.width for agent in agents])
        np.copyto(bodies.width, widths, where=widths > 0)
        return bodies

    @classmethod
    def standing(cls, ids: Sequence[int], heights: Sequence[float]) -> "Bodies":
        """At the origin, doing nothing."""
        count, height = len(ids), np.array(heights, np.float64)
        return cls(
            ids=np.array(ids, np.int64),
            height=height,
            width=WIDTH * height,
            position=np.zeros((count, 3)),
            velocity=np.zeros((count, 2)),
            heading=np.zeros(count),
            head=np.zeros((count, 2)),
            phase=np.zeros(count),
            posture=np.full(count, Posture.ON_FOOT, np.uint8),
            seat=np.zeros(count),
            trunk=np.zeros((count, 2)),
            sunk=np.zeros((count, 3)),
            berth=np.full((count, 2, 3), np.nan),
            stoop=np.zeros(count),
            hands=np.full((count, 2, 3), np.nan),
            held=np.full((count, 2), -1, np.int64),
            doing={},
            revised=np.zeros(count, np.int64),
            frame=np.full(count, -1, np.int64),
            place=np.zeros((count, 3)),
        )

    @property
    def present(self) -> Array:
        return self.posture != 0

    @property
    def eyes(self) -> Array:
        """(a, 3) metres."""
        eyes = self.position.copy()
        eyes[:, 2] += EYE_LEVEL * self.height - self.stoop
        if np.count_nonzero(self.trunk):
            eyes[:, 0] -= self.trunk[:, 0] * np.cos(self.heading)
            eyes[:, 1] -= self.trunk[:, 0] * np.sin(self.heading)
            eyes[:, 2] -= self.trunk[:, 1]
        if np.count_nonzero(self.sunk):
            eyes += turned(self.sunk, self.heading)
        return eyes

    def eyes_of(self, agent: int) -> Array:
        """(3,) metres; NaN while it is absent."""
        if self.posture[agent] == Posture.ABSENT:
            return np.full(3, np.nan)
        return self._on_trunk(agent, 0.0, 0.0, EYE_LEVEL)

    def palm(self, agent: int, side: int) -> Array:
        """(3,) metres: at the hand's goal, or else where it carries things."""
        if not np.isnan(self.hands[agent, side, 0]):
            return self.hands[agent, side].copy()
        ahead, aside, up = CARRYING_PLACE
        return self._on_trunk(agent, ahead, aside if side == LEFT else -aside, up)

    def _on_trunk(self, agent: int, ahead: float, left: float, up: float) -> Array:
        """A point that is given in shares of the height, as on someone who stands."""
        height, (back, down) = self.height[agent], self.trunk[agent]
        cos, sin = np.cos(self.heading[agent]), np.sin(self.heading[agent])
        ahead, left, up = ahead * height - back, left * height, up * height - down
        up -= self.stoop[agent]
        offset = np.array([ahead * cos - left * sin, ahead * sin + left * cos, up])
        if self.sunk[agent, 2]:
            sunk = turned(self.sunk[agent], self.heading[agent])
            offset += sunk
            offset[2] = max(offset[2], min(EYE_LEVEL * height + sunk[2], 0.2 * height))
        return self.position[agent] + offset

    def sit(self, agents: Array | int, seats: Array | float, at_once: bool = False) -> None:
        """Begin to sink onto seats that are so many metres high. It lasts while they are SEATED."""
        self.seat[agents] = np.maximum(seats, 1e-3)
        if at_once:
            self.trunk[agents] = self._seated(agents)

    def rise(self, agents: Array | int) -> None:
        self.seat[agents] = 0.0

    def settle(self) -> None:
        """Move the trunks of those who sit down or get up, by one step."""
        if not (np.count_nonzero(self.seat) or np.count_nonzero(self.trunk)):
            return
        self.seat[self.posture != _SEATED] = 0.0
        way = FEET_AHEAD * self.height
        agents = np.flatnonzero(self.trunk[:, 0] != way * (self.seat > 0))
        if not len(agents):
            return
        sinks, trunk = self.seat[agents, None] > 0, self.trunk[agents]
        way = way[agents, None]
        back = np.clip(trunk[:, :1] + np.where(sinks, way, -way) * STEP / SITTING_DOWN, 0, way)
        line = np.where(sinks, self._seated(agents), trunk)
        self.trunk[agents] = np.hstack([back, line[:, 1:] * back / line[:, :1]])

    def _seated(self, agents: Array | int) -> Array:
        height = self.height[agents]
        down = np.maximum((EYE_LEVEL - _SEATED_EYES) * height - self.seat[agents], 0.0)
        return np.stack([FEET_AHEAD * height, down], axis=-1)

    def show(self, agent: int, sign: Sign) -> None:
        """Until `hide`. It replaces any sign that this agent shows of the same action."""
        others = (each for each in self.doing.get(agent, ()) if each.action != sign.action)
        self.doing[agent] = (*others, sign)
        self.revised[agent] += 1

    def hide(self, agent: int, action: int) -> None:
        if left := tuple(each for each in self.doing.get(agent, ()) if each.action != action):
            self.doing[agent] = left
        else:
            self.doing.pop(agent, None)
        self.revised[agent] += 1

    def board(self, agent: int, frame: int, origin: Array) -> None:
        """From here on it keeps its `place` in a frame, whose origin is at this (3,) point."""
        self.frame[agent], self.place[agent] = frame, self.position[agent] - origin

    def ride(self, agent: int, origin: Array) -> None:
        """Go with its frame, whose origin has come to this point in one step."""
        position = origin + self.place[agent]
        moved = position - self.position[agent]
        self.position[agent], self.velocity[agent] = position, moved[:2] / STEP
        self.hands[agent] += moved

    def alight(self, agent: int) -> None:
        self.frame[agent] = -1
