"""Pick a baked person with a ray."""

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.take import Take
from ....core.world.bodies import Posture
from ...base.units import take_time
from ..agents.roster import members
from .records import baked_ids
from .settings import edits_of

_GIRTH = 0.16  # of the height: the radius within which a ray meets someone
_SEATED = (0.76, 0.12)  # of the height: how tall a sitter is, and how far behind their feet


class Picker:
    """People are columns of the take."""

    def __init__(self, scene: bpy.types.Scene, take: Take) -> None:
        self.scene, self.take = scene, take
        self._names = {member.agent.id: member.agent.name for member in members(scene)}
        ids, edits = np.array(take.ids, np.int64), edits_of(scene)
        there = np.isin(ids, baked_ids(scene)) & np.isin(ids, np.array(list(self._names), np.int64))
        self._offsets = np.where(there[:, None], take.tracks.origin, np.nan)
        for column in np.flatnonzero(np.isin(ids, np.array(list(edits), np.int64))):
            edit = edits[take.ids[column]]
            self._offsets[column] += np.nan if edit.hidden else edit.offset

    def name(self, column: int) -> str:
        return self._names[self.take.ids[column]]

    def _time(self) -> Array:
        return np.array([take_time(self.scene, self.take)])

    def places(self) -> Array:
        """(a, 3) metres at the current frame; NaN for those who do not show."""
        tracks, time = self.take.tracks, self._time()
        places = tracks.sample(tracks.root, time)[0] + self._offsets
        places[tracks.posture[tracks.rows(time)[0]] == Posture.ABSENT] = np.nan
        return places

    def on_ray(self, origin: Array, way: Array) -> int | None:
        """From a point in metres, along a unit vector."""
        tracks, heights = self.take.tracks, np.array(self.take.heights)
        row, axis, radius = tracks.rows(self._time())[0], self.places() - origin, _GIRTH * heights
        seated, heading = tracks.posture[row] == Posture.SEATED, tracks.heading[row]
        axis[:, :2] -= (seated * heights * _SEATED[1] * [np.cos(heading), np.sin(heading)]).T
        heights *= np.where(seated, _SEATED[0], 1)
        # The point of each upright axis that is nearest to the ray.
        level = ((axis @ way) * way[2] - axis[:, 2]) / max(1 - way[2] ** 2, 1e-9)
        axis[:, 2] += level.clip(0.5 * radius, heights - 0.5 * radius)
        along = axis @ way
        misses = np.linalg.norm(axis - along[:, None] * way, axis=1) / radius
        met = np.flatnonzero((misses < 1) & (along > 0))
        # One who is grazed does not hide one who is met squarely just behind.
        return int(met[(along[met] + 3 * misses[met] ** 2).argmin()]) if len(met) else None
