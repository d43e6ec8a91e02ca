"""Strokes in the scene. They are stored on a child of the painted object, and so follow it.

Blender keeps a child in place when its parent's scale is applied or its origin is moved.
"""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.world.layout import Paint, Stroke, Timer
from ....core.world.scenery import transformed
from ...base.arguments import check_ranges, finite
from ...base.changes import note_layout_change
from ...base.listing import (
    Field,
)
from ...base.markers import attach_to, markers, new_marker
from ...base.properties import settings_of
from ...base.properties.scenes import BrushProperties
from ...base.units import in_metres, unit_scale, world_matrix
from ...base.versions import claim

OPTIONS = ("cost", "open", "closed", "offset")


def check_stroke(points: Any, radius: float, kind: str, options: Mapping[str, Any]) -> Array:
    """Returns the points as an array."""
    points = finite(points, (-1, 3), "A stroke's points")
    if kind not in Paint.__members__:
        raise AuthoringError(f"Paint is one of {', '.join(Paint.__members__)}, not {kind!r}.")
    if not len(points) or not finite(radius, (), "A stroke's radius") > 0:
        raise AuthoringError("A stroke needs at least one point, and a radius above 0.")
    if kind == "ONE_WAY" and not np.ptp(points[:, :2], axis=0).any():
        raise AuthoringError("One-way paint takes its direction from the stroke. Drag a line.")
    check_ranges(BrushProperties, "Paint", **options)
    return points


def store_stroke(
    scene: bpy.types.Scene,
    points: Array,
    under: list[bpy.types.Object | None],
    radius: float,
    kind: str,
    options: Mapping[str, Any],
) -> None:
    """`points` are in world space, and `under` has the object that each lies on."""
    claim(scene)
    holders = markers(scene, "PAINT")
    order = 1 + max((s.order for obj in holders for s in settings_of(obj).strokes), default=0)
    by_parent = {holder.parent: holder for holder in holders if not holder.library}
    starts = [i for i, obj in enumerate(under) if i == 0 or obj != under[i - 1]]
    # A last point alone would have no direction, and the stretch before it reaches it anyway.
    starts = [i for i in starts if i == 0 or i < len(points) - 1]
    for start, end in zip(starts, [*starts[1:], len(points)], strict=True):
        parent = under[start]
        if parent not in by_parent:
            by_parent[parent] = _new_holder(scene, parent, points[start])
        stroke = add_stroke(by_parent[parent], points[start : end + 1], radius, kind)
        for name, value in {"order": order, **options}.items():
            setattr(stroke, name, value)
    note_layout_change()


def add_stroke(holder: bpy.types.Object, points: Array, radius: float, kind: str) -> Any:
    """Store a stroke, given in world space, in the holder's own."""
    stroke = settings_of(holder).strokes.add()
    stroke.kind, stroke.radius = kind, radius / _spread_of(stroke)
    _fill(stroke, points)
    return stroke


def _fill(stroke: Any, points: Array) -> None:
    local = transformed(points, np.linalg.pinv(in_metres(world_matrix(stroke.id_data), 1.0)))
    stroke.points.clear()
    for _ in local:
        stroke.points.add()
    stroke.points.foreach_set("co", local.astype(np.float32).ravel())


def _new_holder(
    scene: bpy.types.Scene, parent: bpy.types.Object | None, at: Array
) -> bpy.types.Object:
    name = f"Paint on {parent.name}" if parent else "Paint"
    # On the parent's origin, so that Blender draws no relationship line across the floor.
    at = np.array(world_matrix(parent).translation) if parent else at
    holder = new_marker(scene, "PAINT", name, at, display=("PLAIN_AXES", 0.01))
    if parent:
        attach_to(holder, parent)
    return holder


def _spread(matrix: Array) -> float:
    """How much a matrix scales lengths on the ground."""
    return float(np.sqrt(np.linalg.norm(matrix[:3, :2], axis=0).prod())) or 1.0


def strokes_on(holder: bpy.types.Object, scale: float) -> list[tuple[int, Stroke]]:
    """Each with its order among all the scene's."""
    matrix, found = in_metres(world_matrix(holder), scale), []
    spread = _spread(matrix) / scale
    for stored in settings_of(holder).strokes:
        local = np.empty((len(stored.points), 3), np.float32)
        stored.points.foreach_get("co", local.ravel())
        timer = Timer(stored.open, stored.closed, stored.offset)
        points, radius = transformed(local, matrix), stored.radius * spread
        found.append((stored.order, Stroke(Paint[stored.kind], points, radius, stored.cost, timer)))
    return found


def read_strokes(scene: bpy.types.Scene) -> tuple[Stroke, ...]:
    scale = unit_scale(scene)
    found = [each for holder in markers(scene, "PAINT") for each in strokes_on(holder, scale)]
    return tuple(stroke for _, stroke in sorted(found, key=lambda each: each[0]))


def remove_paint(scene: bpy.types.Scene) -> None:
    for holder in markers(scene, "PAINT"):
        if not holder.library:
            bpy.data.objects.remove(holder)
    note_layout_change()


def _points_of(stroke: Any) -> list[tuple[float, ...]]:
    matrix = world_matrix(stroke.id_data)
    return [tuple(matrix @ Vector(point.co)) for point in stroke.points]


def _store_points(stroke: Any, points: Any) -> None:
    _fill(stroke, check_stroke(list(points), 1.0, "WALK", {}))


def _store_radius(stroke: Any, radius: float) -> None:
    check_stroke(_points_of(stroke), radius, "WALK", {})
    stroke.radius = radius / _spread_of(stroke)


def _spread_of(stroke: Any) -> float:
    return _spread(in_metres(world_matrix(stroke.id_data), 1.0))


POINTS = Field(_points_of, _store_points)
RADIUS = Field(lambda stroke: stroke.radius * _spread_of(stroke), _store_radius)
