"""Where in the view the rays of each step go (Semião, Carmo and Cláudio, section 4)."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Array
from ..world.clock import STEPS_PER_SECOND
from ..world.senses import Sense

LINES = 12  # half a second of steps covers the whole view once
SHIFTS = 5  # the cycles' shifts form a grid with this many on a side

_GOLDEN = (math.sqrt(5) - 1) / 2
# Shares of the shifts' spacing by which they creep in a round. The ratio is irrational, so that
# no point is missed for ever, and they are small, so that any one round still forms a grid.
_CREEP = np.array([0.05, 0.05 * _GOLDEN])


@dataclass(frozen=True, eq=False)
class Schedule:
    """Points of the view, which runs from (0, 0) at the lower right to (1, 1)."""

    matrix: Array  # (L, C, 2): M, with a line for each frame
    displacements: Array  # (S, 2)
    cell: tuple[float, float] = (0.0, 0.0)  # the gap between displaced points, which shifts fill

    @property
    def cycle(self) -> int:
        """L * S: the frames after which the unshifted points repeat."""
        return len(self.matrix) * len(self.displacements)

    def points(self, frame: int) -> Array:
        """(C, 2) for a frame F counted from 1: M[H] + A[D], plus the shift of F's cycle.

        H = (F - 1) mod L + 1 and D = ((F - 1) div L) mod S + 1.
        """
        passes, line = divmod(frame - 1, len(self.matrix))
        return self.lines(passes)[line]

    def lines(self, passes: int) -> Array:
        """(L, C, 2) the points of the frames that follow so many passes through M."""
        cycles, displacement = divmod(passes, len(self.displacements))
        return (self.matrix + self.displacements[displacement] + self._shift(cycles)) % 1.0

    def _shift(self, cycles: int) -> Array:
        lap, place = divmod(cycles, SHIFTS)
        # Knight's moves: each lap is spread evenly, and falls between the laps before it.
        node = np.array([place, (2 * place + 2 * lap) % SHIFTS])
        return (node + _CREEP * cycles / SHIFTS**2) / SHIFTS * self.cell


@lru_cache(64)
def even_schedule(rays: int, angle: float, vertical_angle: float) -> Schedule:
    """`rays` for each frame, on a lattice that is about square in a view of these angles."""
    count = LINES * rays
    aspect = angle / (2 * math.sin(vertical_angle / 2))
    rows = min(count, max(1, round(math.sqrt(count / aspect))))
    index = np.arange(count)
    lattice = np.stack([(index + 0.25) / count, (index % rows + 0.05) / rows], axis=1)
    # Dealt out by the golden ratio, each line is itself spread over the whole view.
    matrix = lattice[np.argsort(index * _GOLDEN % 1.0)].reshape(LINES, rays, 2)
    cell = (rows / count / 2, 1 / rows / 2)
    return Schedule(matrix, np.array([[0, 0], [1, 1], [1, 0], [0, 1]]) * cell, cell)


def view_directions(points: Array, angle: float, vertical_angle: float) -> Array:
    """(n, 3) unit vectors as (forward, left, up). Equal areas get equal solid angles."""
    bearing = (points[:, 0] - 0.5) * angle
    up = (2 * points[:, 1] - 1) * math.sin(vertical_angle / 2)
    level = np.sqrt(1 - up * up)
    return np.stack([level * np.cos(bearing), level * np.sin(bearing), up], axis=1)


def scheduled(sense: Sense, step: int, share: float = 1.0) -> Array:
    """The `view_directions` of a sense's rays in one step, or of a share of them."""
    rays = max(1, round(sense.rays_per_second / STEPS_PER_SECOND))
    passes, line = divmod(step, LINES)
    directions = _pass_directions(rays, sense.angle, sense.vertical_angle, passes)[line]
    if share < 1:
        kept = max(1, math.ceil(rays * share - 1e-4))
        return np.roll(directions, -passes * kept, axis=0)[:kept]
    return directions


@lru_cache(32)
def _pass_directions(rays: int, angle: float, vertical_angle: float, passes: int) -> Array:
    points = even_schedule(rays, angle, vertical_angle).lines(passes).reshape(-1, 2)
    return view_directions(points, angle, vertical_angle).reshape(LINES, rays, 3)
