"""The aids of a run: where each is, the room that it takes, and its record."""

import numpy as np

from ..actions.registry import verb_named
from ..actions.situation import Situation
from ..arrays import Array
from ..geometry import wrapped
from ..navigation.footprints import Footprint
from ..navigation.walkers import AFOOT, PLACED, STANDING, WALKING
from ..navigation.wheeling import CART_RECORD, Moving, wheel
from ..random_streams import shares_of
from ..world.aids import WAY_ROW, WAYS, AidKind
from ..world.bodies import Posture
from ..world.clock import STEP

_HITCH = 0.25  # metres from the root to the hand that pulls
_SEATED = 0.24  # of the height, by which the eyes are lower in a wheelchair
_PATIENCE, _MARGIN = 2.0, 0.09  # seconds and metres
_GRIDLOCK = (9.0, 13.0)  # seconds
_NOTICED = 0.004  # radians or metres of change that are recorded
_STATE = ("parked", "swing", "reach")


class Aids:
    HISTORY = ("_rows",)

    def __init__(self, situation: Situation, time: float) -> None:
        self._situation, everyone = situation, situation.scenario.agents
        self._aids = {index: agent.aid for index, agent in enumerate(everyone) if agent.aid}
        aids, self._agents = self._aids.values(), np.array(list(self._aids), np.int64)
        carts = self._carts = np.zeros(len(aids), CART_RECORD)
        carts["agent"], carts["rides"] = self._agents, [aid.seated for aid in aids]
        carts["length"] = carts["reach"] = [aid.length for aid in aids]
        carts["hitch"] = [_HITCH * (1 - 2 * a.side) * (a.kind == AidKind.SUITCASE) for a in aids]
        carts["angle"] = np.nan
        self.seated = np.zeros(len(everyone), bool)  # who takes no steps
        self.seated[self._agents] = carts["rides"]
        self._pressed = np.zeros(len(aids))  # seconds for which it still takes less room
        self._jammed = np.zeros(len(aids))  # and for which it has
        self._rolls = np.array([aid.wheels is not None for aid in aids], bool)
        self._cane = np.array([1.0 - 2 * aid.side for aid in aids])  # radians to one
        self._last = np.zeros(len(aids), WAY_ROW)
        self._last["agent"], self._last["kind"] = self._agents, [aid.kind for aid in aids]
        self._last["reach"] = -1
        self._rows: list[Array] = []
        self.step(time)

    def step(self, time: float) -> None:
        """After the bodies have moved."""
        if not self._aids:
            return
        situation, carts, agents = self._situation, self._carts, self._agents
        traffic, bodies = situation.traffic, situation.bodies
        modes, posture = traffic.modes[agents], bodies.posture[agents]
        afoot, position = np.isin(modes, AFOOT) & (posture != 0), bodies.position[agents]
        legs = situation.actions.legs[agents]
        carts["busy"] = [number >= 0 and self._needs_hands(number) for number in legs.tolist()]
        state = bodies.position, bodies.velocity, bodies.heading
        moving = Moving(traffic.walkers, traffic.trails.rows, *state)
        for surface, group in traffic.by_surface(agents[afoot & self._rolls]):
            wheel(surface, carts, np.searchsorted(agents, group), moving)
        heading = bodies.heading[agents]
        # Someone who sits, kneels or lies down has left it. Anyone else who is moved takes it.
        parked = ~afoot & ~np.isin(posture, (Posture.ABSENT, Posture.RIDING)) & self._rolls
        parked &= (modes != PLACED) | (posture != Posture.ON_FOOT)
        parked &= (carts["rides"] == 0) & ~np.isnan(carts["angle"])
        taken = ~afoot & ~parked
        carts["angle"][taken] += (heading - carts["heading"])[taken]
        carts["x"][taken], carts["y"][taken] = position[taken, :2].T
        carts["heading"][taken], carts["rise"][taken] = heading[taken], 0
        carts["angle"][posture == Posture.ABSENT] = np.nan
        bodies.trunk[self.seated, 1] = _SEATED * bodies.height[self.seated]
        usual = np.sign(carts["hitch"]) * 2.8
        swing = np.where(np.isnan(carts["angle"]), usual, wrapped(carts["angle"] - heading))
        swing = np.where(self._rolls, swing, self._cane)
        self._take_room(afoot, parked & (posture == Posture.SEATED), swing)
        self._note(time, parked, swing, carts["reach"])

    def _needs_hands(self, number: int) -> bool:
        action = self._situation.actions[number]
        return len(action.actors) > 1 or verb_named(action.verb).usage is not None

    def _take_room(self, afoot: Array, parked: Array, swing: Array) -> None:
        traffic, bodies, carts = self._situation.traffic, self._situation.bodies, self._carts
        walkers, agents = traffic.walkers, self._agents
        # Whoever is held up gives up the margin round it, and gets that back at leisure.
        was, held = self._pressed > 0, walkers["held"][agents] > _PATIENCE
        held |= self._in_the_way()
        self._pressed = np.where(held, 2 * _PATIENCE, self._pressed - STEP)
        self._jammed = (self._jammed + STEP) * (self._pressed > 0)
        renewed = afoot & ((walkers["discs"][agents] == 0) | (was != (self._pressed > 0)))
        for agent, pressed in zip(agents[renewed].tolist(), self._pressed[renewed], strict=True):
            aid = self._aids[agent]
            radius = aid.radius - _MARGIN * (pressed > 0)
            traffic.occupy(agent, Footprint((0, 0), (aid.length, 0), max(radius, 0.1)))
        # Those on foot make way for wheels more easily than the other way round.
        rolling = agents[self._rolls]
        walkers["rank"][rolling] = 0.99 + 0.01 * shares_of(bodies.ids[rolling])
        # Two that bar each other's way for good would stop everyone, so at last they press past.
        far = carts["reach"] * np.exp(1j * swing) * np.interp(self._jammed, _GRIDLOCK, (1, 0))
        away = carts["x"] + 1j * carts["y"] - bodies.position[agents] @ (1, 1j, 0)
        far += parked * away * np.exp(-1j * bodies.heading[agents])
        own, half = agents[afoot | parked], far[afoot | parked] / 2
        walkers["middle_ahead"][own] = walkers["half_ahead"][own] = half.real
        walkers["middle_left"][own] = walkers["half_left"][own] = half.imag

    def _in_the_way(self) -> Array:
        """Whether each stands by someone who cannot get on. The longest held are looked at."""
        traffic, position = self._situation.traffic, self._situation.bodies.position
        held = traffic.walkers["held"] * (traffic.modes == WALKING)
        stuck = np.flatnonzero(held > 2 * _PATIENCE)
        stuck = stuck[np.argsort(-held[stuck], kind="stable")[:32]]
        apart = np.linalg.norm(position[self._agents, None] - position[stuck], axis=-1)
        near = (apart < self._carts["length"][:, None] + 0.7).any(axis=1)
        return near & (traffic.modes[self._agents] == STANDING)

    def _note(self, time: float, *state: Array) -> None:
        last, changed = self._last, np.zeros(len(self._last), bool)
        for name, values in zip(_STATE, state, strict=True):
            changed |= abs(last[name] - 1.0 * values) > _NOTICED
        # Once a second regardless, so that a take can be cut anywhere.
        changed |= np.floor(time) != np.floor(last["time"])
        for name, values in zip(_STATE, state, strict=True):
            last[name][changed] = values[changed]
        last["time"][changed] = time
        if changed.any():
            self._rows.append(last[changed])

    def records(self) -> dict[str, Array]:
        return {WAYS: np.concatenate(self._rows)} if self._rows else {}
