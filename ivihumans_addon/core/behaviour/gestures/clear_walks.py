"""Choose a late gesture's walk so that it keeps clear of the other people in a take."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import ahead, bearing, level_distance
from ...navigation.locating import on_ground
from ...navigation.routes import Router
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.tracks import Tracks

_APART = 0.55  # metres between the middles of two people who pass
_BERTHS = (0.7, 1.0, 1.4)  # metres at which someone is gone round
_ARC = np.radians([-40, 0, 40])
_MOST_PASSED = 3  # people whom one walk goes round
_NO_DETOUR = np.empty((0, 3))


class TimedWalk(NamedTuple):
    start: float  # seconds
    rows: Array  # (n, 4) positions and headings for the steps after that

    @property
    def end(self) -> float:
        return self.start + STEP * len(self.rows)


Attempt = Callable[[Array, float], TimedWalk | None]  # by (k, 3) points, and so many seconds later


def clearest(
    tracks: Tracks, agent: int, router: Router, attempt: Attempt, delays: Sequence[float]
) -> TimedWalk | None:
    """The first that touches nobody, by the least detour or delay; or else the nearest to that."""
    via = _NO_DETOUR
    if (best := attempt(via, 0.0)) is None or not len(best.rows):
        return best
    start, goal = best.rows[[0, -1], :3]
    worst, person = _intrusion(tracks, agent, best)
    for _ in range(_MOST_PASSED):
        if worst <= 0:
            break
        detours = [via, *_detours(router, start, goal, person, via)]
        for delay, points in ((d, points) for d in (0.0, *delays) for points in detours):
            if walk := attempt(points, delay):
                depth, other = _intrusion(tracks, agent, walk)
                if depth < worst - 0.01 or depth <= 0:
                    best, via, worst, person = walk, points, depth, other
                if depth <= 0:
                    break
    return best


def _intrusion(tracks: Tracks, agent: int, walk: TimedWalk) -> tuple[float, Array]:
    """The metres by which it comes too near to people, in all, and where the worst of them is.

    Whoever stays nearer than that to one of its ends, as a neighbour at a table, may be as near.
    """
    rows = tracks.rows(walk.start + STEP * np.arange(1, len(walk.rows) + 1))
    others, own = tracks.root[rows] + tracks.origin, walk.rows[:, None, :3]
    there = (tracks.posture[rows] != Posture.ABSENT) & (np.abs(others - own)[..., 2] < 1.0)
    there[:, agent] = False
    at_ends = (level_distance(others, end).max(axis=0) for end in own[[0, -1]])
    allowed = np.minimum(np.minimum(*at_ends) - 0.02, _APART)
    depths = np.where(there, allowed - level_distance(others, own), 0.0)
    row, other = np.unravel_index(depths.argmax(), depths.shape)
    return float(np.maximum(depths.max(axis=0), 0).sum()), others[row, other]


def _detours(
    router: Router, start: Array, goal: Array, person: Array, via: Array
) -> Iterator[Array]:
    """With an arc round the person added to the points that it goes by, nearer side first."""
    heading = bearing(start, goal)
    onward, far = ahead(heading), level_distance(start, goal)
    nearer = 1 if (start - person) @ ahead(heading + np.pi / 2) > 0 else -1
    for berth, side in ((berth, side) for berth in _BERTHS for side in (nearer, -nearer)):
        arc = person + berth * ahead(heading + side * np.pi / 2 + _ARC)
        arc = arc[((arc - start) @ onward > 0.1) & ((arc - start) @ onward < far - 0.1)]
        regions, arc = on_ground(router.surface, arc, 0.3)
        if len(arc) and ((regions >= 0).all() or router.ends(start, start) is None):
            points = np.vstack([via, arc])
            yield points[np.argsort(points @ onward)]
