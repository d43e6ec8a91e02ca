"""The points that an author's cues aim at: on an agent, a seat, a table or something that moves."""

from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ....core.actions.smart_objects.seat_finding import find_perches
from ....core.arrays import Array
from ....core.geometry import level_distance, unit
from ....core.take import Take, Timeline
from ....core.world.bodies import EYE_LEVEL
from ....core.world.scenery import transformed
from ...base.animation_data import baked_action
from ...base.restoring import frame_kept, go_to_frame
from ..rigs.resting import resting_matrix
from ..rigs.settings import AIMED, Act
from ..scenery.animated import is_animated
from ..scenery.reading import read_scenery
from ..smart_objects.forms import Forms
from ..smart_objects.gesture_chairs import gesture_chairs

TARGETED = AIMED | {Act.SIT, Act.CARRY, Act.WAVE, Act.NOD}

_SAMPLES_A_SECOND = 8  # of a moving target

_SEAT_INSET, _TABLE_INSET = 0.22, 0.14  # metres from an edge


class Targets:
    """Points are in metres from the origin of the take's tracks."""

    def __init__(
        self, scene: bpy.types.Scene, take: Take, timeline: Timeline, columns: dict[Any, int]
    ) -> None:
        """`columns` has the take's column for each agent's object."""
        self.scene, self.take, self.timeline, self.columns = scene, take, timeline, columns
        self._set_down: dict[Any, Array] = {}  # where things have been moved to so far

    def set_down(self, thing: Any, surface: Array) -> Array:
        """Where its middle comes to be, on these points of a surface. Later cues find it there."""
        middle = surface + np.array([0, 0, np.ptp(self._corners(thing)[:, 2]) / 2])
        self._set_down[thing] = middle[:1]
        return middle

    def _metres(self, points: Any) -> Array:
        return np.array(points, np.float64) * self.timeline.unit_scale - self.take.tracks.origin

    def _corners(self, obj: Any) -> Array:
        return self._metres(transformed(np.array(obj.bound_box), resting_matrix(obj)))

    def of(
        self, column: int, act: Act, stored: Any, obj: Any, start: float
    ) -> tuple[Array | None, float | None]:
        """(n, 3) points through the cue, and for a seat the way that it faces."""
        tracks = self.take.tracks
        if not obj:
            given = stored.use_point and act in TARGETED
            return (self._metres([stored.point]) if given else None), None
        shown = min(stored.duration, max(self.take.seconds - start, 0))
        times = start + np.linspace(
            0, stored.duration, int(stored.duration * _SAMPLES_A_SECOND) + 2
        )
        if obj in self.columns:
            other = self.columns[obj]
            level = (EYE_LEVEL if act in (Act.LOOK, Act.WAVE, Act.NOD) else 0.72) * np.eye(3)[2]
            return tracks.sample(tracks.root[:, other], times) + level * self.take.heights[
                other
            ], None
        if obj in self._set_down:
            return self._set_down[obj], None
        agent = tracks.sample(tracks.root[:, column], np.array([start + shown / 2]))[0]
        if act == Act.SIT:
            return self._seat(obj, agent)
        if act == Act.PUT_DOWN:
            point = self._nearest_inside(obj, agent, _TABLE_INSET)
            return np.array([[*point[:2], self._corners(obj)[:, 2].max()]]), None
        if is_animated(obj) and not baked_action(obj):
            return self._followed(obj, times, start + shown), None
        return self._corners(obj).mean(axis=0, keepdims=True), None

    def _nearest_inside(self, obj: Any, point: Array, inset: float) -> Array:
        """The nearest point of the object's box that is `inset` from its sides."""
        corners = self._corners(obj)
        centre = corners.mean(axis=0)
        edges = corners[[4, 3, 1]] - corners[0]
        room = np.maximum(np.linalg.norm(edges, axis=1) / 2 - inset, 0)
        return centre + np.clip(unit(edges) @ (point - centre), -room, room) @ unit(edges)

    @cached_property
    def _forms(self) -> Forms:
        return Forms(read_scenery(bpy.context))

    @cached_property
    def _pulled(self) -> dict[Any, Array]:
        return gesture_chairs(self.scene, self.take)

    def _seat(self, obj: Any, agent: Array) -> tuple[Array, float | None]:
        """The nearest seat, facing away from its back rest. A marker faces along its X axis."""
        if not (form := self._forms.of([obj])):
            matrix = resting_matrix(obj)
            return self._corners(obj)[:1], float(np.arctan2(matrix[1, 0], matrix[0, 0]))
        agent = agent + self.take.tracks.origin
        perches = find_perches(form, many=True)
        if backed := [perch for perch in perches if perch.backed]:
            point, facing, *_ = min(backed, key=lambda perch: level_distance(perch.point, agent))
            point = point + self._pulled.get(obj, 0.0)
        else:
            room = np.maximum(form.size[:2] / 2 - _SEAT_INSET, 0)
            near = np.clip(form.axes @ (agent - form.foot), -room, room) @ form.axes
            facing = max(form.sides, key=lambda side: side @ (agent - form.foot - near))
            point = form.foot + np.clip(form.axes @ (near + 100 * facing), -room, room) @ form.axes
            point[2] = perches[0].point[2] if perches else form.foot[2] + form.level
        return point[None] - self.take.tracks.origin, float(np.arctan2(facing[1], facing[0]))

    def _followed(self, obj: Any, times: Array, until: float) -> Array:
        scene, centre = self.scene, np.array(obj.bound_box).mean(axis=0)
        points = []
        with frame_kept(scene):
            for time in times[: np.searchsorted(times, until) + 1]:
                go_to_frame(scene, self.timeline.frame(time))
                points.append(transformed(centre, np.array(obj.matrix_world)))
        return self._metres(points + points[-1:] * (len(times) - len(points)))
