"""Doors that open for whoever walks up to them, and swing shut again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf

import numpy as np

from ...arrays import Array
from ...geometry import ahead, turned
from ...motion.signals import ease
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.scenery import Footing
from ...world.smart import OPEN, Offer, SmartObject
from ..action import Action
from ..run_state import RunState
from .moved_things import Placings
from .properties import Properties

SWING_SECONDS = 1.0
_WIDE = np.radians(92)
_ARM = 0.8  # metres from the leaf at which a walker pushes it
_STOP = 0.9  # and within which it waits for a door that is shut
_PASSABLE = 0.3  # of the swing, since the leaf goes on ahead of whoever pushes it


@dataclass(eq=False)
class Door:
    thing: int
    action: Offer
    hinge: Array  # at the foot of the leaf
    along: Array  # unit, from the hinge to the handle, when shut
    width: float
    in_a_way: bool  # people walk through it; otherwise it is a cupboard's
    share: float = 0.0  # of the swing
    side: float = 1.0  # 1 anticlockwise
    open_until: float = -inf

    @property
    def across(self) -> Array:
        """Unit, the way that it swings anticlockwise."""
        return np.array([-self.along[1], self.along[0], 0.0])

    def handle(self, floor: float, top: float) -> Array:
        point = self.hinge + 0.85 * self.width * self.along
        point[2] = np.clip(floor + 1.05, self.hinge[2], top)
        return point


class Doors:
    def __init__(
        self,
        situation: RunState,
        objects: Mapping[int, SmartObject],
        properties: Properties,
        placings: Placings,
        try_to_open: Callable[[int, int, Offer], bool],
        start: Callable[[Action], int],
    ) -> None:
        """`try_to_open(agent, thing, action)` tests the preconditions and applies the effects."""
        self._situation, self._properties, self._placings = situation, properties, placings
        self._try_to_open, self._start = try_to_open, start
        self.doors: dict[int, Door] = {}
        self.waiting = np.zeros(len(situation.scenario.agents), bool)  # at one that is shut
        self._refused: set[tuple[int, int]] = set()
        stage = situation.stage
        for thing, smart in objects.items():
            action, corners = smart.offers("OPEN"), stage.corners(thing)
            if action and action.slots and len(corners):
                hinge, along = action.slots[0].position.copy(), ahead(action.slots[0].heading)
                hinge[2] = corners[:, 2].min()
                footing = stage.scenery.pieces[stage.pieces_of[thing][0]].footing
                width = float(((corners - hinge) @ along).max())
                passable = footing == Footing.PASSABLE
                self.doors[thing] = Door(thing, action, hinge, along, width, passable)

    def open(self, door: Door, agent: int) -> None:
        """A way's door is pushed, and a cupboard's is pulled."""
        if door.share == 0:
            before = (self._situation.bodies.position[agent] - door.hinge) @ door.across > 0
            door.side = -1.0 if before == door.in_a_way else 1.0
        self._keep_open(door)

    def _keep_open(self, door: Door) -> None:
        stays = door.action.duration
        door.open_until = self._situation.time + SWING_SECONDS + stays if stays > 0 else inf

    def step(self) -> None:
        was_waiting, self.waiting = self.waiting, np.zeros_like(self.waiting)
        for door in self.doors.values():
            if np.isnan(self._situation.stage.centres[door.thing, 0]):
                continue
            if door.in_a_way:
                self._let_through(door, was_waiting)
            self._swing(door)

    def _let_through(self, door: Door, was_waiting: Array) -> None:
        bodies, across = self._situation.bodies, door.across
        offsets = bodies.position - door.hinge
        near = np.abs(offsets[:, :2]).max(axis=1) < door.width + _STOP
        if not near.any():
            return
        near &= (np.abs(offsets[:, 2]) < 1.0) & (bodies.posture == Posture.ON_FOOT.value)
        for agent in np.flatnonzero(near).tolist():
            along, depth = float(offsets[agent] @ door.along), float(offsets[agent] @ across)
            in_sweep = 0 < along < door.width and -0.3 < depth * door.side < door.width
            if door.share > _PASSABLE and in_sweep:
                self._keep_open(door)
            if abs(depth) > _STOP:
                continue
            way = ahead(float(bodies.heading[agent]))
            if (closing := -np.sign(depth) * (way @ across)) < 0.35:
                continue
            meets = along + abs(depth) * (way @ door.along) / closing
            moves = was_waiting[agent] or np.hypot(*bodies.velocity[agent]) > 0.15
            if moves and -0.05 < meets < door.width + 0.05:
                self._come_to(door, agent, abs(depth))

    def _come_to(self, door: Door, agent: int, depth: float) -> None:
        situation = self._situation
        if door.open_until > situation.time:
            self._keep_open(door)
        elif not self._try_to_open(agent, door.thing, door.action):
            self.waiting[agent] = True
            if (agent, door.thing) not in self._refused:
                self._refused.add((agent, door.thing))
                situation.log(agent, "blocked", situation.names[door.thing])
            return
        else:
            if door.share == 0:
                bodies = situation.bodies
                leaf = bodies.position[agent] + min(depth, _ARM) * ahead(
                    float(bodies.heading[agent])
                )
                leaf[2] += 0.7 * bodies.height[agent]
                # At less than full weight the arm goes out to it, and the walk goes on.
                how, began = {"hand": 0, "weight": 0.9}, situation.time - 0.2
                push = Action("REACH", (agent,), -1, leaf[None], 1.2, how, at=began, blends=True)
                self._start(push)
            self.open(door, agent)
        self.waiting[agent] = door.share < _PASSABLE and depth < _ARM

    def _swing(self, door: Door) -> None:
        opening = door.open_until > self._situation.time
        change = STEP / SWING_SECONDS if opening else -STEP / (1.6 * SWING_SECONDS)
        share = min(max(door.share + change, 0.0), 1.0)
        if share == door.share:
            return
        door.share = share
        self._properties.put(door.thing, OPEN, float(share > 0))
        turn, offset = door.side * _WIDE * float(ease(share)), self._placings.home(door.thing)
        self._placings.place(door.thing, door.hinge + turned(offset - door.hinge, turn), turn)
