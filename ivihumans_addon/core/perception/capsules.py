"""Agents as upright capsules, which rays hit analytically."""

import math

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.bodies import EYE_LEVEL, Bodies

CELL = 2.0  # metres


class Capsules:
    """A grid of the present agents. It wraps round, so its size follows the count alone."""

    def __init__(self, bodies: Bodies, eyes: Array) -> None:
        """Each stands on the ground under its `eyes`, so a seated one is low, and on its seat."""
        self.agents = np.flatnonzero(bodies.present).astype(np.int32)
        height, radius = bodies.height[self.agents], bodies.width[self.agents] / 2
        # (c, 5): x, y, the heights of the two ends of the axis, and the radius.
        self.shapes = np.empty((len(height), 5))
        self.shapes[:, :3] = eyes[self.agents]
        self.shapes[:, 3] = self.shapes[:, 2] + (1 - EYE_LEVEL) * height - radius
        self.shapes[:, 2] = bodies.position[self.agents, 2] + radius
        self.shapes[:, 4] = radius
        self.side = 1 << max(4, math.ceil(math.log2(2 * math.sqrt(len(height) + 1))))
        # Unsigned, which spares numba a check at each look-up.
        self.starts = np.zeros(self.side**2 + 2, np.uint32)
        widest = int(2 * radius.max(initial=0.0) / CELL) + 2
        self.listed = np.empty(len(height) * widest**2, np.uint32)
        _fill_grid(self.shapes, self.side, self.starts, self.listed)

    def intercept(
        self,
        origins: Array,
        directions: Array,
        senders: Array,
        first_agent: int,
        subject: Array,
        distance: Array,
    ) -> None:
        """Where a ray meets a capsule within `distance`, write it and its subject index.

        `senders` has the agent that each ray cannot hit, or -1 for a ray that hits none.
        """
        if len(self.agents):
            grid = (self.shapes, self.agents, self.side, self.starts, self.listed)
            _intercept(*grid, origins, directions, senders, first_agent, subject, distance)


@lean_kernel
def _fill_grid(shapes: Array, side: int, starts: Array, listed: Array) -> None:
    """A counting sort, after which cell k lists `listed[starts[k]:starts[k + 1]]`."""
    for placing in range(2):
        for index in range(len(shapes)):
            x, y, radius = shapes[index, 0], shapes[index, 1], shapes[index, 4]
            for column in range(_cell(x - radius), _cell(x + radius) + 1):
                for row in range(_cell(y - radius), _cell(y + radius) + 1):
                    cell = (column & side - 1) * side + (row & side - 1)
                    if placing:
                        listed[starts[cell + 1]] = index
                    starts[cell + 2 - placing] += 1
        if not placing:
            for cell in range(1, len(starts)):
                starts[cell] += starts[cell - 1]


@lean_kernel
def _cell(coordinate: float) -> int:
    return math.floor(coordinate * (1 / CELL))


@lean_kernel
def _intercept(
    shapes: Array,
    agents: Array,
    side: int,
    starts: Array,
    listed: Array,
    origins: Array,
    directions: Array,
    senders: Array,
    first_agent: int,
    subject: Array,
    distance: Array,
) -> None:
    bottom, top = math.inf, -math.inf
    for index in range(len(shapes)):
        bottom = min(bottom, shapes[index, 2] - shapes[index, 4])
        top = max(top, shapes[index, 3] + shapes[index, 4])
    for ray in range(len(origins)):
        if senders[ray] < 0:
            continue
        x, y, z = origins[ray, 0], origins[ray, 1], origins[ray, 2]
        dx, dy, dz = directions[ray, 0], directions[ray, 1], directions[ray, 2]
        end = distance[ray]
        if dz != 0:  # most rays soon pass over every head
            end = min(end, ((top if dz > 0 else bottom) - z) / dz)
        column, row = _cell(x), _cell(y)
        across_x, across_y = CELL / abs(dx), CELL / abs(dy)
        next_x = ((column + (dx > 0)) * CELL - x) / dx if dx else math.inf
        next_y = ((row + (dy > 0)) * CELL - y) / dy if dy else math.inf
        level = dx * dx + dy * dy
        while True:
            cell = np.uint32((column & side - 1) * side + (row & side - 1))
            for entry in range(starts[cell], starts[cell + np.uint32(1)]):
                index = listed[entry]
                ox, oy, radius = x - shapes[index, 0], y - shapes[index, 1], shapes[index, 4]
                aside = ox * dy - oy * dx
                if aside * aside > radius * radius * level or agents[index] == senders[ray]:
                    continue
                low, high = shapes[index, 2] - z, shapes[index, 3] - z
                away = _entry(ox, oy, dx, dy, dz, low, high, radius)
                if 0 <= away < distance[ray]:
                    subject[ray], distance[ray] = first_agent + agents[index], away
                    end = min(end, away)
            if not min(next_x, next_y) < end:
                break
            if next_x < next_y:
                column, next_x = column + (1 if dx > 0 else -1), next_x + across_x
            else:
                row, next_y = row + (1 if dy > 0 else -1), next_y + across_y


@lean_kernel
def _entry(
    x: float, y: float, dx: float, dy: float, dz: float, low: float, high: float, radius: float
) -> float:
    """How far a ray from (x, y, 0) goes to enter a capsule on the z axis; negative if never."""
    level, along = dx * dx + dy * dy, x * dx + y * dy
    outside = x * x + y * y - radius * radius
    height = 0.0
    if outside > 0:
        if along >= 0:
            return -1.0
        away = (-along - math.sqrt(max(along * along - level * outside, 0.0))) / level
        height = away * dz
        if low <= height <= high:
            return away
    cap = low if height < low else high
    along -= cap * dz
    square = along * along - outside - cap * cap
    return -along - math.sqrt(square) if square >= 0 else -1.0
