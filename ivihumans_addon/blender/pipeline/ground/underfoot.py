"""Find the object under a point or under the mouse."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

from ....core.arrays import Array
from ....core.navigation.underfoot import pieces_under
from ...base.stamps import BAKED, POSED
from ...base.units import unit_scale
from .building import scene_ground

_MOST_HITS = 24
_LEAST_UPWARD = 0.25  # of a normal, for its face to be taken for a floor


def objects_under(context: bpy.types.Context, points: Array) -> list[bpy.types.Object | None]:
    """For (n, 3) points in Blender units: the object that each lies on, if any."""
    kept = scene_ground(context.scene)
    reading = kept.reading(context)
    pieces = reading.scenery.pieces
    matrices = [kept.matrix(index) for index in range(len(pieces))]
    found = pieces_under(pieces, matrices, points * reading.unit_scale)
    objects = {obj.session_uid: obj for obj in context.scene.objects}
    return [objects.get(reading.origins[i].owner) if i >= 0 else None for i in found.tolist()]


def floors_under_pixel(context: Any, area: Any, pixel: tuple[float, float]) -> Iterator[Array]:
    """Points on level faces that show under a pixel of the window, nearest first."""
    region = next(region for region in area.regions if region.type == "WINDOW")
    at, space = (pixel[0] - region.x, pixel[1] - region.y), area.spaces.active
    origin = region_2d_to_origin_3d(region, region.data, at, clamp=space.clip_end)
    direction = region_2d_to_vector_3d(region, region.data, at)
    depsgraph, nudge = context.evaluated_depsgraph_get(), 1e-3 / unit_scale(context.scene)
    entered, entering = None, 0.0
    for _ in range(_MOST_HITS):
        hit, point, normal, _, obj, _ = context.scene.ray_cast(depsgraph, origin, direction)
        if not hit:
            return
        ghost = obj.display_type in ("WIRE", "BOUNDS") or obj.hide_render
        ghost = ghost or BAKED in obj or POSED in obj
        elsewhere = space.local_view and obj.visible_get() and not obj.local_view_get(space)
        level = abs(normal.z) > _LEAST_UPWARD
        # Having entered a slab by its edge, the ray leaves by its underside.
        underside = obj == entered and normal.dot(direction) * entering < 0
        if level and not (ghost or elsewhere or underside):
            yield np.array(point, np.float64)
        entered, entering = obj, normal.dot(direction)
        origin = point + direction * max(nudge, 2e-6 * point.length)
