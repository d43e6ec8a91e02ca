"""What the movement kernels keep for each agent, besides its body."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..world.scenario import Agent

# Modes. Those from STANDING on are people to be avoided.
GONE, CARRIED, STANDING, WALKING, ESCAPING, STEERED = range(6)
# Signals, raised for one step.
QUIET, NEARING, DONE, LOST = range(4)

WALKER_RECORD = np.dtype(
    [
        *[(name, np.int64) for name in ("mode", "signal", "region", "id")],
        ("deferring", np.int64),  # 1 while it lets someone through a door first
        # Rows of the trails: the segment that it is on, and its last point.
        *[(name, np.int64) for name in ("cursor", "last")],
        *[
            (name, np.float64)
            for name in (
                "pace",  # m/s, left alone
                "along",  # metres of trail behind it
                "scanned",  # how far along its trail it has looked for a door
                "door_in",  # how far along the next narrow stretch starts; infinite for none
                "door_out",
                "door_x",  # where that starts
                "door_y",
                "door_dx",  # the unit direction through it
                "door_dy",
                "door_wait",  # seconds for which it has waited there
                "left",  # metres of trail still to walk
                "near",  # NEARING is raised while less than this is left
                "reach",  # DONE is raised within this of the trail's end
                "spot_x",  # where it stands, or escapes to
                "spot_y",
                "facing",  # radians while standing; NaN for any
                "want_x",  # unit direction
                "want_y",
                "want_speed",
                "turn_rate",  # radians a second
                "impatience",  # seconds for which it has been held up, fading
                "stuck",  # seconds for which it has hardly moved
                "rank",  # from 0 to 1; the lower of two who bar each other makes way
                "urge",  # the rank with which it asks for way in this step, or 0
                "yielding",  # seconds for which it still makes way
            )
        ],
    ]
)

# A trail is rows of float64: x, y, z, then these.
ALONG = 3  # metres from its start
LIMIT = 4  # m/s that bends and the end allow here
_SIDEWAYS = 1.6  # m/s² in a bend
BRAKING = 1.3  # m/s²


def new_walkers(agents: Sequence[Agent]) -> Array:
    walkers = np.zeros(len(agents), WALKER_RECORD)
    walkers["mode"] = STANDING
    walkers["id"] = [agent.id for agent in agents]
    walkers["pace"] = [agent.speed for agent in agents]
    walkers["facing"] = [agent.heading for agent in agents]
    return walkers


class Trails:
    """The polylines being walked, in one array."""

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
        if self._used + len(points) > len(self.rows):
            self._compact(len(points))
        rows = self.rows[self._used : self._used + len(points)]
        steps = np.diff(points[:, :2], axis=0)
        lengths = np.hypot(steps[:, 0], steps[:, 1])
        rows[:, :3], rows[0, ALONG], rows[1:, ALONG] = points, 0, np.cumsum(lengths)
        rows[:, LIMIT] = _limits(steps, rows[:, ALONG], stops)
        walker = self.walkers[agent]
        walker["mode"], walker["left"], walker["signal"] = WALKING, rows[-1, ALONG], QUIET
        walker["along"], walker["scanned"], walker["door_wait"] = 0, 0, 0
        walker["door_in"], walker["door_out"] = np.inf, np.inf
        walker["cursor"], walker["last"] = self._used, self._used + len(points) - 1
        self._used += len(points)

    def _compact(self, spare: int) -> None:
        walking = np.flatnonzero(self.walkers["mode"] == WALKING)
        kept = [self.ahead(agent) for agent in walking.tolist()]
        sizes = np.array([len(rows) for rows in kept], np.int64)
        self._used = int(sizes.sum())
        self.rows = np.concatenate([*kept, np.empty((self._used + spare + 1024, 5))])
        self.walkers["last"][walking] = np.cumsum(sizes) - 1
        self.walkers["cursor"][walking] = np.cumsum(sizes) - sizes


def _limits(steps: Array, along: Array, stops: bool) -> Array:
    """v = sqrt(a / curvature) in each bend, and what braking for the bends ahead allows."""
    squared = np.full(len(along), 1e4)
    if len(steps) > 1:
        headings = np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))
        # Measured over a metre, since an agent rounds off anything tighter.
        before, after = (np.searchsorted(along[1:-1], along[1:-1] + side) for side in (-0.5, 0.5))
        squared[1:-1] = _SIDEWAYS / np.maximum(np.abs(headings[after] - headings[before]), 1e-4)
    if stops:
        squared[-1] = 0
    braked = np.minimum.accumulate((squared + 2 * BRAKING * along)[::-1])[::-1]
    return np.sqrt(np.maximum(braked - 2 * BRAKING * along, 0))
