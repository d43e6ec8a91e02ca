"""Key locations on the ground, and who stands where at them."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..navigation.locating import on_ground
from ..navigation.narrows import CLEAR_OF_DOORS, doorways
from ..navigation.queries import line_cost
from ..navigation.surface import Standing, Surface
from ..problems import AuthoringError
from ..world.layout import KeyLocation

SNAP_RISE = 1.1  # metres over or under the ground that a marker may be
_SNAP_REACH = 0.9  # so that a key location on a table means the floor beside it
_ELBOW_ROOM = 0.7  # metres between people who stand at one key location
_SPREAD = 0.63 * _ELBOW_ROOM  # the radius of such a gathering, over the root of its number
_WIDEST_SPREAD = 0.8
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


class Place:
    def __init__(self, location: KeyLocation, surface: Surface) -> None:
        self.location, self._surface = location, surface
        points = np.array([location.position, *location.candidates])
        reach = max(location.radius, _SNAP_REACH)
        regions, snapped = on_ground(surface, points, reach, SNAP_RISE)
        # With candidate positions, the marker itself may be on the exhibit that they surround.
        if (regions[1:] < 0).any() or (regions[0] < 0 and not location.candidates):
            what = "A candidate position of key location" if location.candidates else "Key location"
            raise AuthoringError(
                f"{what} '{location.name}' is off the ground. "
                "Move it onto the ground, or paint ground under it.",
                location,
            )
        first = 1 if location.candidates else 0
        self.spots: Array = snapped[first:]
        self.regions: Array = regions[first:]
        self._preferred = len(self.spots)
        self._holders: dict[int, int] = {}
        self._tried, self._exhausted = 0, False
        # Those who wait at a wide place use its width.
        self._spread = float(np.clip(location.radius / 4, _SPREAD, _WIDEST_SPREAD))
        self._in_doorway = np.zeros(len(self.spots), bool)

    @property
    def crowd_radius(self) -> float:
        """How far from its middle those who stand here reach."""
        return self._spread * len(self._holders) ** 0.5

    def leeway(self, agent: int) -> float:
        """How far short of its spot it may stop. The author's own positions are kept exactly."""
        return (
            0.0 if self._holders[agent] < self._preferred else _SPREAD * len(self._holders) ** 0.5
        )

    @property
    def entries(self) -> Array:
        """(n, 3): the author's positions."""
        return self.spots[: self._preferred]

    def holds(self, agent: int) -> bool:
        return agent in self._holders

    def connects(self, position: Array) -> Array:
        """For each spot, whether ground joins it to this point."""
        (region,), _ = on_ground(self._surface, position[None], 0.3, least=Standing.STRAY)
        return self._surface.part[self.regions] == self._surface.part[region]

    def entry(self, position: Array) -> Array:
        """Where to head for from afar: the nearest of the author's positions that connects."""
        spots = self.entries
        if len(spots) == 1:
            return spots[0]
        apart = ~self.connects(position)[: self._preferred]
        return spots[np.argmin(np.linalg.norm(spots - position, axis=1) + 1e9 * apart)]

    def claim(self, agent: int, position: Array) -> Array:
        """A free spot: one of the author's if there is any, or else one close by."""
        while 1.5 * len(self._holders) + 4 > len(self.spots) and not self._exhausted:
            self._exhausted = not self._add_spots()
        costs = 0.5 * np.linalg.norm(self.spots - position, axis=1)
        extra = self.spots[self._preferred :]
        costs[self._preferred :] += 1e3 + np.linalg.norm(extra - self.spots[0], axis=1)
        costs += 1e4 * self._in_doorway
        costs[np.fromiter(self._holders.values(), np.int64)] += 1e6
        costs[~self.connects(position)] += 1e9
        self._holders[agent] = int(np.argmin(costs))
        return self.spots[self._holders[agent]]

    def release(self, agent: int) -> None:
        self._holders.pop(agent, None)

    def _add_spots(self) -> bool:
        """As many points again of a sunflower's spiral, where they are in sight of the middle."""
        middle, numbers = self.spots[0], np.arange(self._tried, 2 * self._tried + 64)
        self._tried = int(numbers[-1]) + 1
        offsets = self._spread * np.sqrt(numbers) * np.exp(1j * _GOLDEN_ANGLE * numbers)
        points = middle + np.column_stack([offsets.real, offsets.imag, 0 * numbers])
        regions, spots = on_ground(self._surface, points)
        roomy = np.linalg.norm(spots[:, None] - self.entries, axis=2).min(axis=1) >= _ELBOW_ROOM
        start = (self._surface, int(self.regions[0]), *middle[:2])
        usable = np.flatnonzero(roomy & (regions >= 0))
        usable = [k for k in usable if line_cost(*start, *spots[k]) < np.inf]
        self.spots = np.vstack([self.spots, spots[usable]])
        doors = doorways(self._surface, spots[usable])
        gaps = np.linalg.norm(spots[usable, None] - doors, axis=2).min(axis=1, initial=np.inf)
        self._in_doorway = np.append(self._in_doorway, gaps < 0.8 * CLEAR_OF_DOORS)
        self.regions = np.append(self.regions, regions[usable])
        return bool(usable)


class Places:
    """The key locations by index. Each is put on the ground when it is first asked for.

    `low` is the ground of the shortest person, for a place where only such people fit.
    """

    def __init__(self, locations: Sequence[KeyLocation], surface: Surface, low: Surface) -> None:
        self.locations, self._surface, self._low = locations, surface, low
        self._places: dict[int, Place] = {}

    def __getitem__(self, index: int) -> Place:
        if index not in self._places:
            try:
                self._places[index] = Place(self.locations[index], self._surface)
            except AuthoringError:
                self._places[index] = Place(self.locations[index], self._low)
        return self._places[index]

    @cached_property
    def exits(self) -> list[int]:
        """Those that are exits, and on the ground."""
        exits = []
        for index, location in enumerate(self.locations):
            with suppress(AuthoringError):
                if location.exit and len(self[index].entries):
                    exits.append(index)
        return exits
