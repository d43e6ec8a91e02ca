"""Which of the set's objects lies under a point or a ray, for paint to follow it."""

import bpy
import numpy as np
from mathutils import Vector

from ..core.arrays import Array
from ..core.navigation.underfoot import pieces_under
from .ground import scene_ground
from .units import unit_scale

_RETRIES = 32


def objects_under(context: bpy.types.Context, points: Array) -> list[bpy.types.Object | None]:
    """For (n, 3) points in Blender units: the object with the nearest surface just over or under."""
    kept = scene_ground(context.scene)
    reading = kept.reading(context)
    pieces = reading.scenery.pieces
    matrices = [kept.matrix(index) for index in range(len(pieces))]
    found = pieces_under(pieces, matrices, points * reading.unit_scale)
    objects = {obj.session_uid: obj for obj in context.scene.objects}
    return [objects.get(reading.origins[i].owner) if i >= 0 else None for i in found.tolist()]


def pick_surface(
    context: bpy.types.Context, origin: Vector, direction: Vector
) -> tuple[Array, bool] | None:
    """Where a ray from the view meets the visible set, and whether one could stand there."""
    depsgraph, nudge = context.evaluated_depsgraph_get(), 1e-3 / unit_scale(context.scene)
    for _ in range(_RETRIES):
        hit, point, normal, _index, obj, _matrix = context.scene.ray_cast(
            depsgraph, origin, direction
        )
        if not hit:
            return None
        seen = obj.display_type not in ("WIRE", "BOUNDS") and not obj.hide_render
        if seen and "ivihumans_baked" not in obj:
            return np.array(point, np.float64), abs(normal.z) > 0.25
        origin = point + direction * max(nudge, 2e-6 * point.length)
    return None
