"""Characters and vehicles that the author has animated: where they are going, and who knows."""

from collections.abc import Sequence

import numpy as np

from ...actions.action import Control
from ...actions.situation import Situation
from ...arrays import Array
from ...navigation.walkers import STANDING, STEERED
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.stage import Inputs
from .dodging import HORIZON, PASSER, dodge

_MOVING = 0.3  # m/s
_DRIVING = 2.5  # m/s, which no door or gate reaches
_JOURNEY = 1.2  # metres from its resting place, after which a slower thing is travelling too
_TELEPORT = 80.0  # m/s
_PARKED = 1.0  # seconds at rest
# Seconds over which velocity is averaged: longer at a walk, as a character's body sways.
_WALKING_RESPONSE, _DRIVING_RESPONSE = 0.7, 0.2
_SWAY = 0.7  # m/s
_IN_MIND = 3.0  # seconds for which a glimpse is enough


class Passers:
    """While a thing travels it is no hole in the ground, but is dodged by where it will be."""

    def __init__(self, situation: Situation, things: Sequence[int]) -> None:
        self._situation, self._things = situation, np.array(things)
        count = len(things)
        self._last, self._rest = np.full((2, count, 2), np.nan)
        self._velocity = np.zeros((count, 2))
        self._way = np.tile([1.0, 0.0], (count, 1))
        self._moved_at = np.full(count, -np.inf)
        self._travels = np.zeros(count, bool)
        # When each agent last perceived each. Those with no senses know everything.
        knows = [-np.inf if agent.senses else np.inf for agent in situation.scenario.agents]
        self._seen_at = np.tile(np.array(knows, np.float32), (count, 1))

    def step(self, inputs: Inputs) -> None:
        situation = self._situation
        self._follow()
        obstacles, stage = situation.obstacles, situation.stage
        for index in np.flatnonzero(self._travels).tolist():
            self._travels[index] = obstacles.floors.isdisjoint(stage.pieces_of[self._things[index]])
        obstacles.under_way = set(self._things[self._travels].tolist())
        (travelling,) = np.nonzero(self._travels)
        if not len(travelling):
            return
        for index in travelling.tolist():
            seen = situation.minds.perceivers(int(self._things[index]))
            self._seen_at[index, seen] = situation.time
        passers = np.array([self._outline(index) for index in travelling.tolist()], PASSER)
        traffic, bodies = situation.traffic, situation.bodies
        for surface, agents in traffic.by_surface(self._near(passers)):
            known = self._seen_at[travelling[:, None], agents] >= situation.time - _IN_MIND
            wanted = np.ascontiguousarray(traffic.intended(agents), np.float64)
            state = bodies.position[agents], bodies.velocity[agents], bodies.height[agents]
            regions = traffic.walkers["region"][agents].astype(np.int64)
            chosen = dodge(surface, regions, state, wanted, passers, known)
            changed = (chosen != wanted).any(axis=1)
            traffic.swerve(agents[changed], chosen[changed])

    def _follow(self) -> None:
        time, centres = self._situation.time, self._situation.stage.centres[self._things, :2]
        velocity = (centres - self._last) / STEP
        continuous = np.hypot(*velocity.T) < _TELEPORT
        # The first move is taken as it is, so that a car that enters at speed is known at once.
        changes = np.hypot(*(velocity - self._velocity).T) > _SWAY
        drives = changes | (np.hypot(*velocity.T) > _DRIVING)
        share = STEP / np.where(drives, _DRIVING_RESPONSE, _WALKING_RESPONSE)
        share[self._moved_at < time - _PARKED] = 1.0
        averaged = self._velocity + share[:, None] * (velocity - self._velocity)
        self._last, self._velocity = centres, np.where(continuous[:, None], averaged, 0.0)
        speed = np.hypot(*self._velocity.T)
        moving = speed > _MOVING
        self._moved_at[moving] = time
        self._way[moving] = self._velocity[moving] / speed[moving, None]
        parked = ~continuous | (self._moved_at < time - _PARKED)
        self._rest[parked] = centres[parked]
        far = np.hypot(*(centres - self._rest).T) > _JOURNEY
        self._travels = (self._travels | far | (speed > _DRIVING)) & ~parked

    def _outline(self, index: int) -> tuple[float, ...]:
        corners = self._situation.stage.corners(int(self._things[index]))
        x, y = self._way[index]
        axes = np.array([[x, y], [-y, x]])
        spread = corners[:, :2] @ axes.T
        low, high = spread.min(axis=0), spread.max(axis=0)
        heights = corners[:, 2].min(), corners[:, 2].max()
        speed = float(self._velocity[index] @ axes[0])
        return (*(low + high) / 2 @ axes, x, y, *(high - low) / 2, speed, *heights)

    def _near(self, passers: Array) -> Array:
        situation = self._situation
        bodies, mode = situation.bodies, situation.traffic.walkers["mode"]
        free = (bodies.posture == Posture.ON_FOOT) & (mode >= STANDING) & (mode != STEERED)
        # Whoever is guided goes where it is told.
        (agents,) = np.nonzero(free & ~situation.outranked(Control.STORY))
        near, places = np.zeros(len(agents), bool), bodies.position[agents]
        for passer in passers:
            reach = passer["half_length"] + passer["half_width"] + HORIZON * (passer["speed"] + 2)
            near |= np.hypot(places[:, 0] - passer["x"], places[:, 1] - passer["y"]) < reach
        return agents[near]

    def records(self) -> dict[str, Array]:
        return {}
