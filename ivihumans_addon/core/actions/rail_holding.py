"""Keeping by a handrail: someone steers to it, and takes hold for as long as it is in reach."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Array
from ..geometry import ahead, unit
from ..perception.caster import solid_distance
from ..world.aids import AidKind
from ..world.bodies import Bodies, Posture
from ..world.rails import rails_beside
from .action import FOR_GOOD, Action
from .actor import Actions

EVERY = 6  # steps between two looks
FURTHEST = 2.5  # metres that anyone goes aside for a rail
AHEAD = 1.8  # metres, at which a slope is noticed
SLOPE = 0.04
BESIDE = 0.225  # of the height: from the middle of the body to the rail
_PROBES = np.array([0.15, 0.6, 1.2, AHEAD, 2.3])  # metres ahead
_GRAIN = 0.025  # metres between two rays
_STILL = 0.15  # m/s
_REACH = 0.38  # of the height
_UP = np.array([0.0, 0.0, 1.0])


def heights_under(actions: Actions, points: Array, depth: float = 1.2) -> Array:
    under = actions.objects.stances.surface_under(points.reshape(-1, 3), depth)
    return under.reshape(points.shape[:-1])


def rails_around(actions: Actions, floors: Array, sides: Array, far: float) -> tuple[Array, Array]:
    """As `rails_beside`, but none through a wall."""
    top, width = rails_beside(partial(heights_under, actions), floors, sides, far, _GRAIN)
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
    yields_until: float = -np.inf  # having left the rail for someone
    pace: float = 0.0  # the share of its speed at which it steers; at 0 the traffic has it

    def look(self, actions: Actions) -> bool:
        """Every few steps. Returns whether it has a rail."""
        situation, agent = actions.situation, self.asked.agent
        here, height = situation.bodies.position[agent], situation.bodies.height[agent]
        wanted, kept = situation.traffic.intended(np.array([agent]))[0], self.side
        if situation.bodies.posture[agent] != Posture.ON_FOOT:
            self.side = -1
        elif np.hypot(*wanted) > _STILL:
            self._find(actions, unit(np.append(wanted, 0.0)))
        if self.side != kept:
            self.let_go(actions)
        if self.side < 0 or self.point is None or self.way is None:
            return False
        self.pace = self._room_to_steer(situation.bodies, self.point, self.way)
        if not self.pace:  # On the left, the traffic would push it off again.
            self.yields_until = situation.time + (8.0, 0.7)[self.side]
        self.pace *= situation.time > self.yields_until
        if (
            abs(np.cross(self.way, self.point - here)[2])
            > (0.9, 1.1)[self.gesture >= 0] * _REACH * height
        ):
            self.let_go(actions)
        elif self.gesture < 0 and (self.point - here) @ self.way < 0.7:
            self.take_hold(actions)
        return True

    def _find(self, actions: Actions, wanted: Array) -> None:
        agent, kept, bodies = self.asked.agent, self.side, actions.situation.bodies
        here, way = bodies.position[agent], wanted if kept < 0 or self.way is None else self.way
        floors, rises = here + np.outer(_PROBES, way), 0.5 + 0.5 * _PROBES
        heights = heights_under(actions, floors + np.outer(rises, _UP), 2 * rises[-1])
        floors[:, 2] = np.where(np.abs(heights - here[2]) < rises, heights, here[2])
        # On a landing it keeps a rail that it has, and seeks none.
        slopes = np.abs(floors[:, 2] - here[2]).max() > SLOPE * AHEAD
        far, best, self.side = self.far if slopes else _REACH * bodies.height[agent], np.inf, -1
        free = np.flatnonzero(free_sides(actions, agent)).tolist()
        for side in (each for each in free if each == kept or (slopes and kept < 0)):
            out = (1 - 2 * side) * np.cross(_UP, way)
            tops, _ = rails_around(actions, floors, np.tile(out, (len(floors), 1)), far)
            if not len(pairs := np.flatnonzero(~np.isnan(tops[:-1, 0] + tops[1:, 0]))):
                continue
            point, along = tops[pairs[0]], unit(np.diff(tops, axis=0)[pairs[0]] * (1, 1, 0))
            cost = (point - here) @ out - 0.6 * side  # People keep right.
            if (
                along @ wanted > (0.1 if slopes and kept >= 0 else 0.4)
                and along @ way > 0.75
                and cost < best
            ):
                best, self.side, self.point, self.way = cost, side, point, along

    def _room_to_steer(self, bodies: Bodies, point: Array, way: Array) -> float:
        """It falls in behind others, and leaves the rail for those who stand or come at it."""
        agent = self.asked.agent
        offsets, out = bodies.position - bodies.position[agent], np.cross(_UP, way)
        near = bodies.present & (np.abs(offsets).max(axis=1) < 4)
        near[agent] = False
        offsets, speeds = offsets[near], bodies.velocity[near] @ way[:2]
        lane = (point - bodies.position[agent]) @ out
        lane -= (1 - 2 * self.side) * BESIDE * bodies.height[agent]
        along, aside = offsets @ way, offsets @ out
        between = np.abs(aside - lane / 2) < abs(lane) / 2 + 0.48
        between &= np.abs(offsets[:, 2]) < 0.8 * np.abs(along) + 0.5
        if (between & (np.abs(along) < 0.45)).any():
            return 0.0
        before = between & (along > 0)
        if (before & (speeds < _STILL) & (along < (4.0, 1.5)[self.side])).any():
            return 0.0
        return float(np.clip((along[before].min(initial=9.0) - 0.45) / 0.5, 0.0, 1.0))

    def steer(self, actions: Actions) -> None:
        """In each step."""
        if self.side < 0 or not self.pace or self.point is None or self.way is None:
            return
        situation, agents = actions.situation, np.array([self.asked.agent])
        bodies, speed = situation.bodies, np.hypot(*situation.traffic.intended(agents)[0])
        if speed < _STILL or situation.journeys.remaining(self.asked.agent) < 0.7:
            return
        (x, y, _), (dx, dy, _) = self.way, self.point - bodies.position[agents[0]]
        off = x * dy - y * dx - (1 - 2 * self.side) * BESIDE * bodies.height[agents[0]]
        heading = np.arctan2(y, x) + min(max(1.8 * off, -0.8), 0.8)
        situation.traffic.swerve(agents, self.pace * speed * ahead(heading)[None, :2])

    def take_hold(self, actions: Actions) -> None:
        hand = {"hand": self.side, "priority": -1}  # Any other gesture may have the arm.
        gesture = self.asked.but(seconds=FOR_GOOD, blends=True)
        self.gesture = actions.start(gesture.but(parameters={**gesture.parameters, **hand}))

    def let_go(self, actions: Actions) -> None:
        if self.gesture >= 0:
            actions.stop(self.gesture)
        self.gesture = -1
