"""Finding what the mouse is over: a viewport, a floor, a level plane or one of some points."""

from typing import Any

import numpy as np
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d

from ..ivihumans_addon.blender.base.drawing import ui_scale
from ..ivihumans_addon.blender.pipeline.ground.underfoot import floors_under_pixel
from ..ivihumans_addon.core.arrays import Array


def main_region(area: Any) -> Any:
    return next(region for region in area.regions if region.type == "WINDOW")


def nearest_to_mouse(context: Any, event: Any, points: Array, within: float) -> int | None:
    """The index of the point, in Blender units or NaN, that shows nearest, and `within` pixels."""
    if (area := viewport_under(context, event)) is None:
        return None
    region = main_region(area)
    projection = np.array(region.data.perspective_matrix)
    clip = points @ projection[:, :3].T + projection[:, 3]
    flat = clip[:, :2] / np.where(clip[:, 3:] > 0, clip[:, 3:], np.nan)
    pixels = (flat + 1) / 2 * (region.width, region.height) + (region.x, region.y)
    gaps = np.linalg.norm(pixels - (event.mouse_x, event.mouse_y), axis=1)
    gaps = np.nan_to_num(gaps, nan=np.inf)
    return int(gaps.argmin()) if gaps.min() < within * ui_scale() else None


def level_under_mouse(area: Any, event: Any, height: float) -> Array:
    """(2,) where the mouse is on a level plane; NaN above its horizon."""
    region = main_region(area)
    at = (event.mouse_x - region.x, event.mouse_y - region.y)
    origin = np.array(region_2d_to_origin_3d(region, region.data, at))
    way = np.array(region_2d_to_vector_3d(region, region.data, at))
    rise = height - origin[2]
    meets = abs(way[2]) > 0.02 and (rise * way[2] > 0 or not region.data.is_perspective)
    return (origin + way * rise / way[2])[:2] if meets else np.full(2, np.nan)


def viewport_under(context: Any, event: Any) -> Any:
    """The 3D viewport that the mouse is over, unless it is over a sidebar or a header."""

    def holds(box: Any) -> bool:
        return 0 <= event.mouse_x - box.x < box.width and 0 <= event.mouse_y - box.y < box.height

    for area in context.window.screen.areas:
        if area.type == "VIEW_3D" and holds(area):
            return None if any(r.type != "WINDOW" and holds(r) for r in area.regions) else area
    return None


def floor_under_mouse(context: Any, event: Any) -> Array | None:
    area = viewport_under(context, event)
    pixel = (event.mouse_x, event.mouse_y)
    return next(floors_under_pixel(context, area, pixel), None) if area else None
