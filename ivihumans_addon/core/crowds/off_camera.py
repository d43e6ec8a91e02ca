"""Find ground that the camera cannot see, where people may appear and vanish."""

from functools import cached_property

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..geometry import length_of
from ..navigation.locating import on_ground
from ..perception.camera_view import Shot
from ..perception.caster import Caster, Hits
from ..perception.embree import EmbreeCaster
from .sites import Sites, ground_sites

_PITCH = 0.7  # metres between the places that are tried
_BATCH = 1500  # of them at a time
_NEIGHBOURHOOD = 4.0  # metres within which people share a search, and its results lie
_RIVALS = 4  # hiding places whose ways are compared


class Wings:
    """It is also the `Caster` for its own rays, so that the scenery is built only when needed."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._shot: Shot | None = None
        self._found: dict[tuple[int, ...], Array] = {}
        self._as_of = 0

    @property
    def shot(self) -> Shot | None:
        return self._shot

    @shot.setter
    def shot(self, shot: Shot) -> None:
        self._shot = shot
        self._found.clear()

    @cached_property
    def sites(self) -> Sites:
        return ground_sites(self._situation.obstacles.open.surface, _PITCH)

    @cached_property
    def _caster(self) -> Caster:
        return EmbreeCaster(self._situation.stage)

    def cast(self, origins: Array, directions: Array, lengths: Array) -> Hits:
        return self._caster.cast(origins, directions, lengths)

    def hide(self, points: Array, heights: Array | None = None) -> Array:
        """Whether someone at each point would be out of shot now."""
        if self._shot is None:
            return np.ones(len(points), bool)
        return ~self._shot.shows(points, heights, self._situation.time, self)

    def parts_of(self, points: Array) -> Array:
        surface = self._situation.obstacles.open.surface
        regions, _ = on_ground(surface, points, 0.5)
        return np.where(regions < 0, -1, surface.part[regions])

    def near(self, point: Array) -> Array:
        """(n, 3): the hidden ground that is the shortest walk from about here; perhaps none."""
        situation, shot = self._situation, self._shot
        changes = shot is not None and (situation.stage.movers or not shot.is_still)
        as_of = situation.step // 24 + 1 if changes else situation.time > -0.2
        if as_of != self._as_of:
            self._as_of, self._found = as_of, {}
        (part,) = self.parts_of(point[None])
        key = (int(part), *np.floor(point / (_NEIGHBOURHOOD / 2)).astype(int).tolist())
        if key not in self._found:
            self._found[key] = self._search(point, self.sites.points[self.sites.parts == part])
        return self._found[key]

    def _search(self, point: Array, sites: Array) -> Array:
        sites = sites[np.argsort(np.linalg.norm((sites - point) * (1, 1, 4), axis=1))]
        batches = (sites[first : first + _BATCH] for first in range(0, len(sites), _BATCH))
        hidden = next((h for batch in batches if len(h := batch[self.hide(batch)])), sites[:0])
        # The nearest may be behind a wall, and a long way round.
        router, rivals = self._situation.obstacles.open, []
        while len(hidden) and len(rivals) < _RIVALS:
            together = np.linalg.norm(hidden - hidden[0], axis=1) < _NEIGHBOURHOOD
            ends = router.ends(point, hidden[0])
            if ends is not None and (route := router.shortest(ends)):
                rivals.append((length_of(route.points), hidden[together]))
            hidden = hidden[~together]
        return min(rivals, key=lambda rival: rival[0], default=(0, sites[:0]))[1]
