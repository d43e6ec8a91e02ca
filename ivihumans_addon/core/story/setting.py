"""The set for a story: its named objects, the ground, and lines of sight."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import pi

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..journeys.places import Place
from ..navigation.locating import on_ground
from ..world.scenery import transformed
from .viewing import Sphere


@dataclass(frozen=True, eq=False)
class Target:
    """An object that a story names. Metres and radians."""

    centre: Array  # (3,); with `radius`, it stands for an object that has no pieces
    radius: float = 0.25
    pieces: tuple[int, ...] = ()  # of the scenery: its own and its children's
    subject: int = -1  # as agents perceive it
    front: Array | None = None  # (2,) unit: the side from which it is shown
    spread: float = pi / 2  # of that side
    curve: Array | None = None  # (n, 3) points along it, if it is one


class Setting:
    def __init__(self, situation: Situation, targets: Mapping[str, Target]) -> None:
        self.situation, self.targets = situation, targets
        scenario = situation.scenario
        self.agents = situation.agents
        self._locations = {location.name: location for location in scenario.key_locations}
        self._places: dict[str, Place] = {}
        self._boxes: dict[str, Array] = {}

    def place(self, name: str) -> Place:
        if name not in self._places:
            self._places[name] = Place(self._locations[name], self.situation.obstacles.open.surface)
        return self._places[name]

    def facing_at(self, place: str) -> float | None:
        return self._locations[place].facing if place in self._locations else None

    def box(self, name: str) -> Array:
        """(2, 3): its least and greatest corner now; NaN when it is gone."""
        target, stage = self.targets[name], self.situation.stage
        if name in self.agents:
            agent = self.agents[name]
            eyes, height = self.situation.bodies.eyes_of(agent), self.situation.bodies.height[agent]
            return eyes + np.array([[-0.2, -0.2, -0.35 * height], [0.2, 0.2, 0.1]])
        if not target.pieces:
            centre = target.centre if target.subject < 0 else stage.centres[target.subject]
            return centre + np.array([[-1], [1]]) * target.radius / np.sqrt(3)
        if name not in self._boxes or not stage.movers.keys().isdisjoint(target.pieces):
            corners = [
                transformed(stage.shape(piece).box, matrix)
                for piece in target.pieces
                if (matrix := stage.matrix(piece)) is not None
            ]
            points = np.concatenate(corners or [np.full((1, 3), np.nan)])
            self._boxes[name] = np.array([points.min(axis=0), points.max(axis=0)])
        return self._boxes[name]

    def sphere(self, name: str) -> Sphere | None:
        low, high = self.box(name)
        radius = float(np.linalg.norm(high - low)) / 2
        return Sphere((low + high) / 2, radius) if np.isfinite(radius) else None

    def gap_to(self, name: str, feet: Array) -> Array:
        """Metres to its box from a body standing at each of (n, 3) points."""
        low, high = self.box(name)
        outside = np.maximum(low - feet - (0, 0, 1.8), feet - high).clip(min=0)
        return np.linalg.norm(outside, axis=-1)

    def on_ground(self, points: Array, reach: float = 0.0, rise: float = 1.1) -> Array:
        """Those of (n, 3) points that have ground to stand on, put down on it."""
        surface = self.situation.obstacles.true.surface
        regions, snapped = on_ground(surface, points, reach, rise)
        return snapped[regions >= 0]

    def walkable_from(self, start: Array, points: Array) -> Array:
        """Those of (n, 3) points that have ground which connects with the start's, put on it."""
        surface, points = self.situation.obstacles.open.surface, self.on_ground(points)
        regions, _ = on_ground(surface, np.vstack([start, points]), 0.3)
        return points[surface.part[regions[1:]] == surface.part[regions[0]]]

    def is_avoided(self, feet: Array) -> Array:
        """Whether each of (n, 3) points has Avoid paint."""
        surface = self.situation.obstacles.open.surface
        regions, _ = on_ground(surface, feet, 0.1)
        return (regions >= 0) & (surface.regions["cost"][regions] > 1)

    def sees(self, eyes: Array, points: Array, name: str = "") -> Array:
        """Whether the set leaves each line of sight open. The object `name` is not in the way."""
        eyes, points = (
            np.array(e, np.float64).reshape(-1, 3) for e in np.broadcast_arrays(eyes, points)
        )
        if not len(eyes):
            return np.zeros(0, bool)
        lengths = np.maximum(np.linalg.norm(points - eyes, axis=1), 1e-6)
        directions = (points - eyes) / lengths[:, None]
        hits = self.situation.minds.sensors.caster.cast(eyes, directions, lengths)
        if not name:
            return hits.thing < 0
        low, high = self.box(name)
        met = eyes + directions * hits.distance[:, None]
        return (hits.thing < 0) | ((met >= low - 0.01) & (met <= high + 0.01)).all(axis=1)


def rings(centre: Array, radii: Array | tuple[float, ...], count: int = 24) -> Array:
    """(n, 3) points on level circles; those of every other circle lie between its neighbours'."""
    turns = np.arange(count) + np.arange(len(radii))[:, None] % 2 / 2
    around = np.asarray(radii)[:, None] * np.exp(2j * np.pi * turns / count)
    return centre + np.stack([around.real, around.imag, 0 * around.real], axis=-1).reshape(-1, 3)
