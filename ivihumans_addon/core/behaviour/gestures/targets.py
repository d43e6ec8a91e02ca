"""What a gesture is aimed at."""

from dataclasses import dataclass

import numpy as np

from ...actions.smart_objects.furniture_shapes import Form
from ...arrays import Array
from ...geometry import interpolated, unit

SAMPLES_A_SECOND, _MOST_SAMPLES = 8, 5000
_TABLE_INSET = 0.14  # metres from an edge


@dataclass(frozen=True, eq=False)
class GestureTarget:
    """An agent, an object, a point or nothing. The world's metres."""

    agent: int = -1
    name: str = ""  # of an object
    thing: int = -1  # that object, if it is a part of the set
    points: Array | None = None  # (n, 3) its middle, at `times` if it moves
    times: Array | None = None
    corners: Array | None = None  # (8, 3) of its box
    heading: float | None = None  # of an object's X axis
    form: Form | None = None  # of a seat
    pulls_out: bool = False  # it is a seat that may be moved back from a table

    def at(self, times: Array) -> Array | None:
        """(n, 3), or (1, 3) if it keeps still."""
        if self.points is None or self.times is None:
            return self.points
        return interpolated(times, self.times, self.points)

    @property
    def half_height(self) -> float:
        return 0.0 if self.corners is None else float(np.ptp(self.corners[:, 2])) / 2

    def top_near(self, point: Array) -> Array | None:
        """(3,) the nearest place on it to put something."""
        if (corners := self.corners) is None:
            return None if self.points is None else self.points[0]
        centre, edges = corners.mean(axis=0), corners[[4, 3, 1]] - corners[0]
        room = np.maximum(np.linalg.norm(edges, axis=1) / 2 - _TABLE_INSET, 0)
        inside = centre + np.clip(unit(edges) @ (point - centre), -room, room) @ unit(edges)
        return np.append(inside[:2], corners[:, 2].max())


def sample_times(start: float, seconds: float) -> Array:
    """At which the target of a gesture is given, if it moves."""
    return start + np.linspace(0, seconds, min(int(seconds * SAMPLES_A_SECOND) + 2, _MOST_SAMPLES))
