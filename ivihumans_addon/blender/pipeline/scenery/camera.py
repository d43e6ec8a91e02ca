"""Read what the scene's camera sees through a run."""

from math import ceil
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.perception.camera_view import ALL_ROUND, Shot, view_planes
from ...base.restoring import frame_kept
from ...base.units import in_metres, timeline, unit_scale, world_matrix
from .animated import is_animated


def _camera(scene: bpy.types.Scene) -> Any:
    return _usable(scene.camera)


def _usable(camera: Any) -> Any:
    return camera if camera and camera.type == "CAMERA" and camera.users_collection else None


def camera_moves(scene: bpy.types.Scene) -> bool:
    """By its own animation, its lens's, or cuts to other cameras at markers."""
    camera, cuts = _camera(scene), any(marker.camera for marker in scene.timeline_markers)
    return cuts or bool(camera and (is_animated(camera) or camera.data.animation_data))


def read_shot(context: bpy.types.Context, seconds: float) -> Shot | None:
    """From the first frame on; None with no camera. The current frame is put back."""
    scene, fps = context.scene, timeline(context.scene).fps
    if not camera_moves(scene):
        views = [camera_view(context)]
    else:
        views = []
        with frame_kept(scene):
            for frame in range(ceil(seconds * fps) + 1):
                scene.frame_set(scene.frame_start + frame)
                views.append(camera_view(context))
    seen = [view for view in views if view]
    return Shot(fps, *map(np.array, zip(*seen, strict=True))) if len(seen) == len(views) else None


def camera_view(
    context: bpy.types.Context, camera: Any = None
) -> tuple[Array, Array, Array] | None:
    """A row of a `Shot`, at the current frame."""
    scene, camera, scale = (
        context.scene,
        _usable(camera or context.scene.camera),
        unit_scale(context.scene),
    )
    if camera is None:
        return None
    depsgraph, render = context.evaluated_depsgraph_get(), scene.render
    # A render takes no notice of a camera's scale.
    placed = in_metres(world_matrix(camera).normalized(), scale)
    if camera.data.type not in ("PERSP", "ORTHO"):
        return placed[:3, 3], ALL_ROUND, np.zeros(3)
    projection = camera.calc_matrix_camera(
        depsgraph,
        x=render.resolution_x,
        y=render.resolution_y,
        scale_x=render.pixel_aspect_x,
        scale_y=render.pixel_aspect_y,
    )
    planes = view_planes(in_metres(projection, 1.0) @ np.linalg.pinv(placed))
    return placed[:3, 3], planes, placed[:3, 2] / scale * (camera.data.type == "ORTHO")
