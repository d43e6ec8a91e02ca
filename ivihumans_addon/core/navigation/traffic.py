"""`Traffic`: step all walkers, and take orders for them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array
from ..world.aids import Wheels
from ..world.bodies import Bodies
from ..world.scenario import Agent
from .avoidance import CHOICES
from .footprints import WIDEST, Footprint
from .headroom import Headroom
from .neighbours import VIEW_RECORD, Crowd, survey
from .parameters import default_manners
from .queries import UNTIMED, locate, walk_line
from .routes import Router
from .stepping import Kinematics, advance, advance_on_all_cores
from .surface import RIDE, Standing, Surface
from .trails import Trails
from .walkers import (
    ACCOMPANYING,
    AFOOT,
    BEATS,
    DRIVEN,
    ESCAPING,
    PLACED,
    STANDING,
    STEERED,
    WALKER_RECORD,
)

MANY = 4000  # people, from which a step is worth spreading over the cores
_SHARES = 64  # parts into which it is then cut
_FARTHEST_ESCAPE = 6.0  # metres


class Traffic:
    """`agents` are arrays of indices, and velocities are (n, 2) m/s."""

    def __init__(
        self, agents: Sequence[Agent], bodies: Bodies, ground: Router, headroom: Headroom, seed: int
    ) -> None:
        self.bodies, self._headroom, self._seed = bodies, headroom, seed
        self._agents = agents
        self.walkers = _new_walkers(agents, bodies)
        self.modes: Array = self.walkers["mode"]
        self.trails, self.manners = Trails(self.walkers), default_manners()
        self._crowd, self._views = Crowd.of(len(agents)), np.zeros(_SHARES, VIEW_RECORD)
        self._views["fan_on"], self._views["fan_across"] = np.real(CHOICES), np.imag(CHOICES)
        self._take_ground(ground)
        self._radii = np.minimum([agent.width / 2 for agent in agents], WIDEST)
        self._crowd.seen["extra"] = np.maximum(self._radii - self.surface.radius, 0)
        self._timed = bool(self.surface.regions["closed"].any())

    def step(self, step: int, time: float) -> None:
        bodies, crowd = self.bodies, self._crowd
        state = (bodies.position, bodies.velocity, bodies.heading)
        count = survey(crowd, self.walkers, *state, bodies.posture)
        parts = (self.walkers, self.trails.rows, self.manners, self._views)
        clock = (step, time if self._timed else UNTIMED, (self._seed * 1_000_003 + step) % 2**31)
        for router, (number, level) in self._grounds.items():
            motion = Kinematics(*parts, number, level, *state)
            if count < MANY:
                advance(router.surface, crowd, motion, clock, 0, 1)
            else:
                advance_on_all_cores(router.surface, crowd, motion, clock)

    def by_surface(self, agents: Array) -> Iterator[tuple[Surface, Array]]:
        """Each surface that some of them walk on, and those."""
        for router, (number, _) in self._grounds.items():
            if len(group := agents[self.walkers["ground"][agents] == number]):
                yield router.surface, group

    def wheels(self, agents: Array) -> list[Wheels | None]:
        return [self._agents[agent].wheels for agent in agents.tolist()]

    @property
    def is_flat(self) -> bool:
        """Whether nobody has a stair, a ramp or a ride to come to."""
        return self._is_flat and len(self._grounds) == 1

    def afoot(self, agents: Array) -> Array:
        """Those of them who are on the ground, and so can be sent somewhere."""
        return agents[self._are_afoot(agents)]

    def _are_afoot(self, agents: Array) -> Array:
        modes = self.modes[agents]
        return (modes >= STANDING) & (modes <= DRIVEN)

    def stand(self, agent: int, spot: Array | None = None, facing: float | None = None) -> None:
        walker = self.walkers[agent]
        walker["mode"], walker["want_speed"], walker["impatience"] = STANDING, 0, 0
        walker["spot_x"], walker["spot_y"], _ = (
            self.bodies.position[agent] if spot is None else spot
        )
        walker["facing"], walker["keen"] = np.nan if facing is None else facing, 1
        walker["stuck"] = 0

    def occupy(self, agent: int, footprint: Footprint | None) -> None:
        """From now on it takes this ground among other people; with None, only its own disc."""
        walker, radius = self.walkers[agent], self._radii[agent]
        start, end, walker["discs"] = np.zeros(2), np.zeros(2), 0
        if footprint:
            start, end = np.array([footprint.start, footprint.end])
            walker["discs"], radius = footprint.discs, max(radius, footprint.radius)
        walker["middle_ahead"], walker["middle_left"] = (start + end) / 2
        walker["half_ahead"], walker["half_left"] = (end - start) / 2
        self._crowd.seen["extra"][agent] = max(radius - self.surface.radius, 0)

    def keep_beside(self, agent: int) -> None:
        """Let it keep its place by its `leader`, with no trail."""
        self.walkers["mode"][agent], self.walkers["keen"][agent] = ACCOMPANYING, 1

    def set_pace(self, agents: Array, speeds: Array | float) -> None:
        """The m/s at which they walk when left alone. At 0 they wait where they are."""
        self.walkers["pace"][agents] = speeds

    def intended(self, agents: Array) -> Array:
        """The velocities that they would want, were they alone and never told to swerve."""
        return np.stack([self.walkers[name][agents] for name in ("intent_x", "intent_y")], axis=-1)

    def swerve(self, agents: Array, velocities: Array) -> None:
        """For the coming step they want these velocities, and still heed people and walls."""
        walkers = self.walkers
        walkers["swerve_x"][agents], walkers["swerve_y"][agents] = np.transpose(velocities)
        walkers["swerving"][agents], walkers["keen"][agents] = 1, 1

    def drive(self, agents: Array, velocities: Array) -> None:
        """From now on they want these velocities, and heed people and walls.

        Any that is not on its feet on the ground is left as it is.
        """
        agents = np.asarray(agents)
        able = self._are_afoot(agents)
        self._give(agents[able], np.asarray(velocities)[able], DRIVEN)

    def steer(self, agents: Array, velocities: Array) -> None:
        """Move these agents as told, with no regard to the ground."""
        self._give(agents, velocities, STEERED)

    def _give(self, agents: Array, velocities: Array, mode: int) -> None:
        walkers = self.walkers
        walkers["given_x"][agents], walkers["given_y"][agents] = velocities.T
        walkers["mode"][agents], walkers["keen"][agents], walkers["leader"][agents] = mode, 1, -1

    def place(self, agents: Array, mode: int = PLACED) -> None:
        """From now on the caller writes all of these bodies. Others avoid those not absent."""
        walkers = self.walkers
        walkers["mode"][agents], walkers["twist"][agents] = mode, 0
        walkers["leader"][agents], walkers["yields_to"][agents] = -1, -1
        walkers["onward"][agents] = np.nan

    def change_ground(self, ground: Router, open_ground: Surface) -> None:
        """Whoever the new ground leaves out escapes to it, by a way that `open_ground` has."""
        self._take_ground(ground)
        self.find_footing(np.isin(self.walkers["mode"], (*AFOOT, ESCAPING)), open_ground)

    def _take_ground(self, ground: Router) -> None:
        self._ground, self.surface = ground, ground.surface
        # Those in use, with their numbers and their level regions.
        self._grounds = {ground: (0, level := _level_regions(self.surface))}
        self._is_flat = bool(level[self.surface.kept].all()) and not len(self.surface.rides)
        self.walkers["ground"] = 0

    def find_footing(self, agents: Array, open_ground: Surface) -> None:
        """Whoever is under something too low ducks, and escapes if that is not enough."""
        agents = np.flatnonzero(agents) if agents.dtype == bool else agents
        headroom = self._headroom
        while len(agents := self._put_on_ground(agents)):
            tall = headroom.now[agents] > headroom.least[agents]
            for agent in agents[~tall].tolist():
                walker = self.walkers[agent]
                walker["mode"], walker["keen"] = ESCAPING, 1
                walker["spot_x"], walker["spot_y"] = self._refuge(agent, open_ground)
            agents = agents[tall]
            headroom.now[agents] = [headroom.less(a, float(headroom.now[a])) for a in agents]

    def _put_on_ground(self, agents: Array) -> Array:
        """Each on the surface that fits it. Returns those who are off theirs."""
        off = np.zeros(len(agents), bool)
        for router, rows in self._ground.each_fitting(
            self._headroom.now[agents], self.wheels(agents)
        ):
            group, surface = agents[rows], router.surface
            regions, snapped = locate(surface, self.bodies.position[group], 0.021, 0.6, 0)
            on = regions >= 0
            on[on] = surface.standing[regions[on]] != Standing.ENCLOSED
            if router not in self._grounds:
                self._grounds[router] = (len(self._grounds), _level_regions(surface))
            self.walkers["region"][group] = regions
            self.walkers["ground"][group] = self._grounds[router][0]
            self.bodies.position[group[on], :2], off[rows] = snapped[on, :2], ~on
        return agents[off]

    def _refuge(self, agent: int, open_ground: Surface) -> Array:
        """The nearest free ground with no fixed wall before it; where it is, if there is none."""
        here = self.bodies.position[agent]
        (region,), (start,) = locate(open_ground, here[None], 0.3, 0.6, 0)
        wheels, least = self._agents[agent].wheels, float(self._headroom.least[agent])
        own = self._ground.fitting(least, wheels).surface if wheels else self.surface
        angles = np.arange(24) * np.pi / 12
        around = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
        for distance in np.arange(0, _FARTHEST_ESCAPE if region >= 0 else 0, 0.2):
            regions, spots = locate(own, here + distance * around, 0.2, 0.6, 2)
            spots = spots[regions >= 0]
            for spot in spots[np.argsort(np.linalg.norm(spots - here, axis=1), kind="stable")]:
                (x, y), (dx, dy) = start[:2], (spot - start)[:2]
                if walk_line(open_ground, int(region), x, y, dx, dy, UNTIMED)[1] > 0.999:
                    return spot[:2]
        return here[:2]


def _new_walkers(agents: Sequence[Agent], bodies: Bodies) -> Array:
    walkers = np.zeros(len(agents), WALKER_RECORD)
    walkers["mode"], walkers["keen"], walkers["id"] = STANDING, 1, bodies.ids
    # The members of a crowd differ only in their ids' high bits.
    walkers["beat"] = (bodies.ids + (bodies.ids >> 31)) % BEATS
    walkers["pace"] = [agent.speed for agent in agents]
    walkers["facing"], walkers["onward"] = bodies.heading, np.nan
    walkers["spot_x"], walkers["spot_y"], _ = bodies.position.T
    walkers["leader"], walkers["yields_to"], walkers["sight"] = -1, -1, 2.0
    walkers["door_in"], walkers["door_out"] = np.inf, np.inf
    return walkers


def _level_regions(surface: Surface) -> Array:
    regions, portals = surface.regions, surface.portals
    a, b = (portals[side][portals["kind"] != RIDE] for side in "ab")
    level = regions["top"] == regions["z"]
    same = np.abs(regions["z"][a] - regions["z"][b]) < 1e-3
    # Twice, since the next region may be a sliver.
    for _ in range(2):
        uneven = ~(same & level[a] & level[b])
        level[a[uneven]] = level[b[uneven]] = False
    return level
