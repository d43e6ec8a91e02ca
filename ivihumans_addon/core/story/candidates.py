"""Candidate positions for scene, interpersonal and reference locations, and their activation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import angle_between, level_distance
from .activation import Band, Planning, orientation, view_angle
from .setting import Setting, rings
from .viewing import EYE_HEIGHT, Viewpoint, clearance, eyes_at, feet_under, staging
from .walks import Walks

MARGIN = 0.15  # metres by which a chosen position keeps clear of the view area
_TALKING = Band(0.7, 1.1, 2.4, 5.0)  # metres between two people who talk
_FILMED = Band(1.4, 2.2, 3.5, 7.0)  # and from a camera
_PERSONAL = 0.8  # metres kept from a viewer or a bystander
_NEAR_ENOUGH = 0.5  # the activation at which a speaker does not go up to anyone
_FARTHEST = 30.0
_IN_SIGHT = np.array(
    [[0, 0, 1.6], [0.12, -0.12, 1.3], [0.12, 0.12, 1.0]]
)  # what a viewer should see


class Shown(NamedTuple):
    name: str
    detail: bool = False


@dataclass(frozen=True)
class Stop:
    """A key location of the plan. With no `place` or `shown`, it is an interpersonal one."""

    speaker: int
    place: str = ""
    shown: tuple[Shown, ...] = ()
    partner: int = -1  # the agent that is approached; -1 for the viewer
    camera: str = ""  # the one that watches it; empty for the scene's

    @property
    def waits(self) -> bool:
        """An interpersonal location is talked towards. Any other must be reached first."""
        return bool(self.place or self.shown)


class Candidates(NamedTuple):
    points: Array  # (n, 3) metres
    activation: Array  # (n,) from -1 to 1

    def where(self, kept: Array) -> "Candidates":
        return Candidates(self.points[kept], self.activation[kept])


class Surveyor:
    def __init__(self, setting: Setting, planning: Planning, walks: Walks) -> None:
        self.setting, self.planning, self.walks = setting, planning, walks

    def candidates(self, stop: Stop, before: Array, viewer: Viewpoint | None) -> Candidates:
        """The N best. `before` is (n, 3): where the speaker may be coming from."""
        setting = self.setting
        shown = [each for each in stop.shown if setting.sphere(each.name)]
        if stop.place:
            found = self._at_place(stop.place, shown)
        elif shown:
            found = self._round_object(shown, before)
        else:
            found = self._near_partner(stop, before[0], viewer)
        if not self.planning.enabled:
            return found
        if viewer and shown:
            found = self._for_viewer(found, shown, viewer, before[0])
        points = found.points
        if self.planning.stages and found.activation.max() > 0:
            # The best that can be had counts in full, and is not worth a shuffle of the feet.
            stays = 1 + 0.15 * (level_distance(points, before[0]) < 0.01)
            best = found.activation.max()
            found = Candidates(points, np.clip(found.activation * stays / best, -1, 1))
        shunned = self.walks.crosses(points, points) | setting.is_avoided(points)
        found = Candidates(points, np.where(shunned, -1.0, found.activation))
        return _best(found, self.planning.candidates, before[0])

    def step_aside(
        self, spot: Array, coming_from: Array, is_clear: Callable[[Array], Array]
    ) -> Array:
        """The local adjustment: the nearest ground at the view area's edge, or else the spot."""
        points = self.setting.walkable_from(spot, rings(spot, np.arange(0.2, 3.1, 0.2)))
        points = points[is_clear(points) & ~self.walks.crosses(points, points)]
        points = points[self.setting.sees(eyes_at(spot), eyes_at(points))]
        if not len(points):
            return spot
        return points[
            np.argmin(level_distance(points, spot) + 0.3 * level_distance(points, coming_from))
        ]

    def apparent_size(self, shown: Shown, points: Array) -> Array:
        """A of Equation 1, within the object's orientation constraint; 0 where it is hidden."""
        setting, planning = self.setting, self.planning
        sphere, target = setting.sphere(shown.name), setting.targets[shown.name]
        assert sphere
        eyes, band = eyes_at(points), planning.detail if shown.detail else planning.introduction
        distance = np.linalg.norm(eyes - sphere.centre, axis=1)
        activation = band(view_angle(max(sphere.radius, planning.least_radius), distance))
        if planning.stages:  # Where the band is out of reach, as under a ceiling, near beats far.
            activation = np.maximum(activation, 0.05 / (1 + distance))
        if target.front is not None:
            activation *= orientation(points - sphere.centre, target.front, target.spread)
        seen = setting.sees(eyes, sphere.centre, shown.name)
        return activation * seen if seen.any() else activation

    def _size_of_all(self, shown: list[Shown], points: Array) -> Array:
        return np.mean([self.apparent_size(each, points) for each in shown], axis=0)

    def _at_place(self, name: str, shown: list[Shown]) -> Candidates:
        place = self.setting.place(name)
        points, activation = place.spots, np.ones(len(place.spots))
        if not place.location.candidates and self.planning.enabled:
            around = self.setting.on_ground(rings(points[0], (place.location.radius,), 8))
            points, activation = np.vstack([points, around]), np.append(1, [0.8] * len(around))
        if shown and self.planning.enabled:
            sizes = self._size_of_all(shown, points)
            activation = activation * sizes if sizes.any() else activation
        return Candidates(points, activation)

    def _round_object(self, shown: list[Shown], before: Array) -> Candidates:
        setting, planning, first = self.setting, self.planning, shown[0]
        sphere = setting.sphere(first.name)
        assert sphere
        band = planning.detail if first.detail else planning.introduction
        angles = np.interp((0.3, 0.65, 1.03, 1.3, 1.7, 2.3), range(4), band)
        far = np.minimum(max(sphere.radius, planning.least_radius) / np.sin(angles / 2), _FARTHEST)
        under = setting.on_ground((sphere.centre - (0, 0, 1))[None], float(far[0]) ** 0.5 + 1, 1e3)
        samples = [before]
        # Its own storey, and the speaker's, from which a ceiling or a balcony is seen.
        for level in {round(float(z), 0): z for z in (before[0, 2], *under[:, 2])}.values():
            rise = sphere.centre[2] - level - EYE_HEIGHT
            nearest = planning.stand_off + 0.7 * sphere.radius
            radii = np.maximum(np.sqrt(np.maximum(far**2 - rise**2, 0)), nearest)
            radii = np.unique(np.append(radii, planning.stand_off + sphere.radius).round(2))
            samples.append(
                setting.on_ground(rings(np.append(sphere.centre[:2], level), radii), 0.2)
            )
        nodes = self.walks.nodes[
            self.walks.near(sphere.centre - far[0], sphere.centre + far[0]), :3
        ]
        samples.append(nodes[:: len(nodes) // 60 + 1])
        points = np.vstack(samples)
        points = points[setting.gap_to(first.name, points) >= planning.stand_off - 1e-6]
        found = Candidates(points, self._size_of_all(shown, points))
        if (found.activation > 0).any():
            return found.where(found.activation > 0)
        return Candidates(before[:1], np.zeros(1))

    def _near_partner(self, stop: Stop, here: Array, viewer: Viewpoint | None) -> Candidates:
        if stop.partner >= 0:
            viewer = Viewpoint(self.setting.situation.bodies.eyes_of(stop.partner))
        if viewer is None or not np.isfinite(viewer.eye).all():
            return Candidates(here[None], np.ones(1))
        band = _TALKING if viewer.forward is None else _FILMED
        around = rings(feet_under(viewer.eye), (band.low + 0.2, band.high - 0.3), 16)
        points = np.vstack([here, self.setting.on_ground(around, 0.3, 2.0)])
        activation = band(np.linalg.norm(eyes_at(points) - viewer.eye, axis=1))
        if viewer.forward is not None:
            aside = angle_between(points - viewer.eye, viewer.forward)
            activation *= np.interp(aside, (0.3, 0.6), (1, 0))
        activation *= self.setting.sees(eyes_at(points), viewer.eye)
        kept = (activation > 0) & (activation[0] < _NEAR_ENOUGH)
        kept[0] = True
        return Candidates(points, activation).where(kept)

    def _for_viewer(
        self, found: Candidates, shown: list[Shown], viewer: Viewpoint, coming_from: Array
    ) -> Candidates:
        spheres = [sphere for each in shown if (sphere := self.setting.sphere(each.name))]

        def is_clear(points: Array) -> Array:
            gaps = np.min([clearance(points, viewer.eye, each, True) for each in spheres], axis=0)
            return (gaps >= MARGIN) & (
                np.linalg.norm(eyes_at(points) - viewer.eye, axis=1) > _PERSONAL
            )

        points, activation = found
        if self.planning.stages:
            seen = self.setting.sees(viewer.eye, points + _IN_SIGHT[:, None])
            seen = seen.reshape(len(_IN_SIGHT), -1).mean(axis=0) ** 2
            activation = activation * staging(points, viewer.eye, spheres[0]) * (0.2 + 0.8 * seen)
        clear = is_clear(points)
        if clear.any():
            return Candidates(points, np.where(clear, activation, -1.0))
        aside = self.step_aside(points[np.argmax(activation)], coming_from, is_clear)
        return Candidates(
            np.vstack([aside, points]), np.append(activation.max(), -np.ones(len(points)))
        )


def _best(found: Candidates, count: int, here: Array) -> Candidates:
    """The most active, but spread out, or they would all lie on one side of the object.

    Those of negative activation come last, and staying put, if it will do, comes first.
    """
    points, activation = found
    if len(points) <= count:
        return found
    good = points[activation >= np.median(activation)]
    spacing = max(0.12 * float(np.ptp(good, axis=0).max()), 0.2)
    scores = activation + 2.0 * ((level_distance(points, here) < 0.01) & (activation > 0))
    x, y, kept = points[:, 0] / spacing, points[:, 1] / spacing, []
    crowding = 0.6 * max(float(activation.max()), 0.01)
    for _ in range(count):
        kept.append(pick := int(scores.argmax()))
        scores = scores - crowding / (1 + ((x - x[pick]) ** 2 + (y - y[pick]) ** 2) ** 2)
        scores[pick] = -np.inf
    return found.where(np.array(kept))
