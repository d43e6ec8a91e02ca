"""Everyone on the move: one step of following, giving way, avoiding and moving."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..world.bodies import Bodies
from ..world.scenario import Agent
from .avoidance import avoid
from .doorways import take_turns
from .following import aim
from .giving_way import give_way
from .neighbours import find_neighbours
from .queries import UNTIMED, locate, walk_line
from .stepping import advance
from .surface import Standing, Surface
from .walkers import ESCAPING, STANDING, STEERED, WALKING, Trails, new_walkers

_FARTHEST_ESCAPE = 6.0  # metres


class Traffic:
    def __init__(
        self, agents: Sequence[Agent], bodies: Bodies, surface: Surface, seed: int
    ) -> None:
        self.bodies, self.surface, self._seed = bodies, surface, seed
        self.walkers = new_walkers(agents)
        self.trails = Trails(self.walkers)
        self._timed = bool(surface.regions["closed"].any())

    def step(self, step: int, time: float) -> None:
        surface, walkers, bodies = self.surface, self.walkers, self.bodies
        time = time if self._timed else UNTIMED
        asking = np.stack([walkers["urge"], walkers["want_x"], walkers["want_y"]], axis=1)
        aim(surface, self.trails.rows, walkers, bodies.position, time)
        neighbours = find_neighbours(walkers, bodies.position)
        take_turns(surface, self.trails.rows, walkers, bodies.position, neighbours)
        salt = (self._seed * 1_000_003 + step) % 2**31
        give_way(surface, walkers, bodies.position, neighbours, asking, salt)
        chosen = avoid(surface, walkers, bodies.position, bodies.velocity, neighbours)
        state = (bodies.position, bodies.velocity, bodies.heading)
        advance(surface, walkers, state, chosen, neighbours, time)

    def stand(self, agent: int, spot: Array | None = None, facing: float | None = None) -> None:
        walker = self.walkers[agent]
        walker["mode"], walker["want_speed"], walker["impatience"] = STANDING, 0, 0
        walker["spot_x"], walker["spot_y"], _ = (
            self.bodies.position[agent] if spot is None else spot
        )
        walker["facing"] = np.nan if facing is None else facing

    def steer(self, agents: Array, velocities: Array) -> None:
        """Move these agents as told, with no regard to the ground."""
        speeds = np.linalg.norm(velocities, axis=1)
        walkers, directions = self.walkers, velocities / np.maximum(speeds, 1e-9)[:, None]
        walkers["mode"][agents], walkers["want_speed"][agents] = STEERED, speeds
        walkers["want_x"][agents], walkers["want_y"][agents] = directions.T
        walkers["left"][agents] = np.inf

    def change_ground(self, surface: Surface, open_ground: Surface) -> None:
        """Whoever the new surface leaves out escapes to it, by a way that `open_ground` has."""
        self.surface = surface
        self.find_footing(np.isin(self.walkers["mode"], (STANDING, WALKING, ESCAPING)), open_ground)

    def find_footing(self, agents: Array, open_ground: Surface) -> None:
        agents = np.arange(len(self.walkers))[agents]
        regions, snapped = locate(self.surface, self.bodies.position[agents], 0.021, 0.6, 0)
        on = regions >= 0
        on[on] = self.surface.standing[regions[on]] != Standing.ENCLOSED
        self.walkers["region"][agents] = regions
        self.bodies.position[agents[on], :2] = snapped[on, :2]
        for agent in agents[~on].tolist():
            walker = self.walkers[agent]
            walker["mode"] = ESCAPING
            walker["spot_x"], walker["spot_y"] = self._refuge(agent, open_ground)

    def _refuge(self, agent: int, open_ground: Surface) -> Array:
        """The nearest free ground with no fixed wall before it; where it is, if there is none."""
        here = self.bodies.position[agent]
        (region,), (start,) = locate(open_ground, here[None], 0.3, 0.6, 0)
        angles = np.arange(24) * np.pi / 12
        around = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
        for distance in np.arange(0, _FARTHEST_ESCAPE if region >= 0 else 0, 0.2):
            regions, spots = locate(self.surface, here + distance * around, 0.2, 0.6, 2)
            spots = spots[regions >= 0]
            for spot in spots[np.argsort(np.linalg.norm(spots - here, axis=1), kind="stable")]:
                (x, y), (dx, dy) = start[:2], (spot - start)[:2]
                if walk_line(open_ground, int(region), x, y, dx, dy, UNTIMED)[1] > 0.999:
                    return spot[:2]
        return here[:2]
