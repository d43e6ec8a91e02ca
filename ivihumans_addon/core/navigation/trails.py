"""The polylines being walked, in one array."""

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from .queries import UNTIMED, nearest, walk_line
from .surface import Surface
from .walkers import ALONG, BRAKING, LIMIT, QUIET, WALKING

_SIDEWAYS = 1.6  # m/s² in a bend


class Trails:
    def __init__(self, walkers: Array) -> None:
        self.walkers = walkers
        self.rows, self._used = np.empty((1024, 5)), 0

    def ahead(self, agent: int) -> Array:
        """The agent's rows from the segment that it is on; none unless it is walking."""
        walker = self.walkers[agent]
        end = walker["last"] + 1 if walker["mode"] == WALKING else 0
        return self.rows[walker["cursor"] : end]

    def assign(self, agent: int, points: Array, stops: bool) -> None:
        """Set the agent walking along (n, 3) points; `stops` brakes it for the last."""
        self.assign_all(np.array([agent]), points, np.array([len(points)]), np.array([stops]))

    def assign_all(self, agents: Array, points: Array, ends: Array, stops: Array) -> None:
        """Several trails, one after another in `points`. Each stops short of its row in `ends`."""
        if self._used + len(points) > len(self.rows):
            self._compact(len(points))
        self.rows[self._used : self._used + len(points), :3] = points
        agents, ends = agents.astype(np.int64), ends.astype(np.int64)
        _lay(self.rows, self._used, self.walkers, agents, ends, stops)
        self._used += len(points)

    def cut_off(self, agents: Array, surface: Surface) -> Array:
        """Whether each walks a trail that this surface no longer lets it finish."""
        cut = np.zeros(len(agents), bool)
        _try(surface, self.rows, self.walkers, agents.astype(np.int64), cut)
        return cut

    def _compact(self, spare: int) -> None:
        walkers = self.walkers
        walking = np.flatnonzero(walkers["mode"] == WALKING)
        firsts = walkers["cursor"][walking]
        sizes = walkers["last"][walking] + 1 - firsts
        starts, self._used = np.cumsum(sizes) - sizes, int(sizes.sum())
        kept = self.rows[np.repeat(firsts - starts, sizes) + np.arange(self._used)]
        self.rows = np.concatenate([kept, np.empty((self._used + spare + 1024, 5))])
        walkers["cursor"][walking], walkers["last"][walking] = starts, starts + sizes - 1


@lean_kernel
def _lay(rows: Array, used: int, walkers: Array, agents: Array, ends: Array, stops: Array) -> None:
    first = used
    for k in range(len(agents)):
        walker, last = walkers[agents[k]], used + ends[k] - 1
        _measure(rows, first, last, stops[k])
        walker["mode"], walker["signal"], walker["keen"] = WALKING, QUIET, 1
        walker["cursor"], walker["last"], walker["left"] = first, last, rows[last, ALONG]
        walker["along"], walker["scanned"], walker["door_wait"] = 0.0, 0.0, 0.0
        walker["door_in"], walker["door_out"], walker["leeway"] = np.inf, np.inf, 0.0
        first = last + 1


@lean_kernel
def _measure(rows: Array, first: int, last: int, stops: bool) -> None:
    """The limit is sqrt(a / curvature) in each bend, and what braking for those ahead allows."""
    rows[first, ALONG] = 0.0
    for row in range(first, last):
        dx, dy = rows[row + 1, 0] - rows[row, 0], rows[row + 1, 1] - rows[row, 1]
        rows[row + 1, ALONG] = rows[row, ALONG] + np.sqrt(dx * dx + dy * dy)
    rows[last, LIMIT] = 0.0 if stops else 100.0
    for row in range(last - 1, first - 1, -1):
        # Measured over a metre, since an agent rounds off anything tighter.
        before, after = max(row - 1, first), row
        while before > first and rows[before, ALONG] >= rows[row, ALONG] - 0.5:
            before -= 1
        while after < last - 1 and rows[after + 1, ALONG] < rows[row, ALONG] + 0.5:
            after += 1
        ux, uy = rows[before + 1, 0] - rows[before, 0], rows[before + 1, 1] - rows[before, 1]
        vx, vy = rows[after + 1, 0] - rows[after, 0], rows[after + 1, 1] - rows[after, 1]
        turn = max(abs(np.arctan2(ux * vy - uy * vx, ux * vx + uy * vy)), 1e-4)
        braked = rows[row + 1, LIMIT] ** 2 + 2 * BRAKING * (rows[row + 1, ALONG] - rows[row, ALONG])
        rows[row, LIMIT] = np.sqrt(min(_SIDEWAYS / turn, braked))


@lean_kernel
def _try(surface: Surface, rows: Array, walkers: Array, agents: Array, cut: Array) -> None:
    for k in range(len(agents)):
        walker = walkers[agents[k]]
        if walker["mode"] != WALKING:
            continue
        # From the point of the trail that it has got to.
        here, there = rows[walker["cursor"]], rows[walker["cursor"] + 1]
        share = (walker["along"] - here[ALONG]) / (there[ALONG] - here[ALONG] + 1e-12)
        share = min(max(share, 0.0), 1.0)
        x, y = here[0] + share * (there[0] - here[0]), here[1] + share * (there[1] - here[1])
        z = here[2] + share * (there[2] - here[2])
        region, x, y, _ = nearest(surface, x, y, z, 0.1, 0.6, 0)
        gone, row = 1.0 if region >= 0 else 0.0, walker["cursor"] + 1
        while gone == 1 and row <= walker["last"]:
            region, gone, _paid = walk_line(
                surface, region, x, y, rows[row, 0] - x, rows[row, 1] - y, UNTIMED
            )
            x, y, row = rows[row, 0], rows[row, 1], row + 1
        cut[k] = gone < 1
