"""Keeping by a handrail: someone steers to it, and takes hold for as long as it is in reach."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..geometry import ahead, unit
from ..perception.caster import solid_distance
from ..world.aids import AidKind
from ..world.bodies import Posture
from ..world.rails import rails_beside
from .action import FOR_GOOD, Action
from .actor import Actions

EVERY = 6  # steps between two looks
FURTHEST = 2.5  # metres that anyone goes aside for a rail
AHEAD = 0.9  # metres, at which a slope is noticed
SLOPE = 0.045
BESIDE = 0.225  # of the height: from the middle of the body to the rail
_REACH = 0.38  # of the height
_UP = np.array([0.0, 0.0, 1.0])


def heights_under(actions: Actions, points: Array, depth: float = 1.2) -> Array:
    under = actions.objects.stances.surface_under(points.reshape(-1, 3), depth)
    return under.reshape(points.shape[:-1])


def rails_around(actions: Actions, floors: Array, sides: Array, far: float) -> tuple[Array, Array]:
    """As `rails_beside`, but none through a wall."""
    top, width = rails_beside(lambda points: heights_under(actions, points), floors, sides, far)
    caster, lengths = actions.situation.minds.sensors.caster, np.full(len(floors), far)
    free = solid_distance(caster.cast(floors + 1.4 * _UP, np.ascontiguousarray(sides), lengths))
    top[((top - floors) * sides).sum(axis=1) > free + 0.03] = np.nan
    return top, width


def free_sides(actions: Actions, agent: int) -> Array:
    """(2,) whether each hand has nothing to carry, pull or push."""
    free = actions.situation.bodies.held[agent] < 0
    if aid := actions.situation.scenario.agents[agent].aid:
        free[aid.side if aid.kind in (AidKind.CANE, AidKind.SUITCASE) else slice(None)] = False
    return free


@dataclass(eq=False)
class RailHolder:
    """One agent's hold. `asked` is its gesture, but for the hand."""

    asked: Action
    far: float  # metres that it goes aside
    side: int = -1  # of the rail that it keeps by
    point: Array | None = None  # (3,) on that
    way: Array | None = None  # (3,) level, along it
    gesture: int = -1

    def look(self, actions: Actions) -> bool:
        """Every few steps. Returns whether it has a rail."""
        situation, agent = actions.situation, self.asked.agent
        here, height = situation.bodies.position[agent], situation.bodies.height[agent]
        if situation.bodies.posture[agent] != Posture.ON_FOOT:
            self.side = -1
        elif np.hypot(*(wanted := situation.traffic.intended(np.array([agent]))[0])) > 0.15:
            self._find(actions, unit(np.append(wanted, 0.0)))
        if self.side < 0:
            self.let_go(actions)
            return False
        assert self.point is not None and self.way is not None
        if abs(np.cross(self.way, self.point - here)[2]) > _REACH * height:
            self.let_go(actions)
        elif self.gesture < 0:
            self.take_hold(actions)
        return True

    def _find(self, actions: Actions, wanted: Array) -> None:
        agent, following = self.asked.agent, self.side >= 0
        here = actions.situation.bodies.position[agent]
        way = self.way if following and self.way is not None else wanted
        floors = here + np.outer((0.15, 0.6, 1.0), way)
        floors[:, 2] = heights_under(actions, floors + 0.9 * _UP, 1.9)
        if np.isnan(floors[:, 2]).any():
            floors[:, 2] = np.nan_to_num(floors[:, 2], nan=here[2])
        slopes = np.abs(floors[2, 2] - here[2]) > SLOPE or np.ptp(floors[:, 2]) > SLOPE
        hands = [
            s for s in np.flatnonzero(free_sides(actions, agent)).tolist() if slopes or following
        ]
        best, kept = np.inf, self.side
        self.side = -1
        for side in hands:
            out = (1 - 2 * side) * np.cross(_UP, way)
            far = self.far if slopes else _REACH * actions.situation.bodies.height[agent]
            tops, _ = rails_around(actions, floors, np.tile(out, (3, 1)), far)
            if len(tops := tops[~np.isnan(tops[:, 0])]) < 2:
                continue
            along = unit((tops[1] - tops[0]) * (1, 1, 0))
            cost = (tops[0] - here) @ out - 0.25 * side - 0.6 * (side == kept)
            if along @ wanted > 0.45 and along @ way > 0.75 and cost < best:
                best, self.side, self.point, self.way = cost, side, tops[0], along
        if self.side != kept:
            self.let_go(actions)

    def steer(self, actions: Actions) -> None:
        """In each step."""
        if self.side < 0 or self.point is None or self.way is None:
            return
        situation, agents = actions.situation, np.array([self.asked.agent])
        bodies, speed = situation.bodies, np.hypot(*situation.traffic.intended(agents)[0])
        if speed < 0.15 or situation.journeys.remaining(self.asked.agent) < 0.7:
            return
        off = np.cross(self.way, self.point - bodies.position[agents[0]])[2]
        off -= (1 - 2 * self.side) * BESIDE * bodies.height[agents[0]]
        heading = np.arctan2(self.way[1], self.way[0]) + np.clip(1.6 * off, -0.75, 0.75)
        situation.traffic.swerve(agents, speed * ahead(heading)[None, :2])

    def take_hold(self, actions: Actions) -> None:
        hand = {"hand": self.side, "priority": -1}  # Any other gesture may have the arm.
        gesture = self.asked.but(seconds=FOR_GOOD, blends=True)
        self.gesture = actions.start(gesture.but(parameters={**gesture.parameters, **hand}))

    def let_go(self, actions: Actions) -> None:
        if self.gesture >= 0:
            actions.stop(self.gesture)
        self.gesture = -1
